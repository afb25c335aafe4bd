"""The result store: one SQLite file, whose records are verified and only ever improve."""

import re
import sqlite3
import stat
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from typing import Any

from fewmoves.batch.records import Record, Variant
from fewmoves.cards.errors import InputError, InputWarning, InternalError, quote
from fewmoves.cards.problem import STATUSES
from fewmoves.files import OutputError, holds_rows_of_a_store
from fewmoves.formats.deal_lists import DealKey

FORMAT_VERSION = 4
APPLICATION_ID = int.from_bytes(b"FewM")
_WAIT_FOR_OTHERS_S = 120
_ROWS_AT_ONCE = 2000
# Older versions of SQLite take only 999 values in a statement.
_DEALS_IN_A_QUERY = 500

_SCHEMA = """
CREATE TABLE results (
    game TEXT NOT NULL, rules TEXT NOT NULL, deal NOT NULL,
    status TEXT NOT NULL, lower_bound INTEGER, length INTEGER, moves TEXT, proved_by TEXT,
    cause TEXT, limits TEXT, cpu_seconds REAL NOT NULL, proof_seconds REAL, audited TEXT,
    states INTEGER, conflicts INTEGER, lattice_bound INTEGER, history TEXT,
    PRIMARY KEY (game, rules, deal)
) WITHOUT ROWID
"""
_COLUMNS_ADDED = {
    2: ["audited TEXT"],
    3: ["states INTEGER", "conflicts INTEGER", "lattice_bound INTEGER", "history TEXT"],
    # From format 4 on, a new key holds the whole rules. Rows keep the keys that they have.
    4: [],
}
_SELECT = "SELECT * FROM results WHERE game = ? AND rules = ?"
_REPLACE = f"INSERT OR REPLACE INTO results VALUES (?, ?{', ?' * len(fields(Record))})"
_columns_of = attrgetter(*(field.name for field in fields(Record)))
# What a row of the wrong shape raises. `InputError` is a `ValueError`.
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError)


class UnreadableStoreError(InputError):
    """The file is damaged, or is no database at all. Its pages may still hold rows."""


class Store:
    """An open store.

    Only SQLite may open the file: closing any other descriptor of it would drop this process's
    locks, and let two writers corrupt it.
    """

    def __init__(self, path: Path, *, may_create: bool = False) -> None:
        self._path = path
        self._keys: dict[Variant, tuple[str, str]] = {}
        self._require_file(may_create)
        # With a URI, no name has a special meaning, as ":memory:" otherwise would.
        uri = f"{path.absolute().as_uri()}?mode={'rwc' if may_create else 'rw'}"
        with self._explaining():
            self._database = sqlite3.connect(
                uri, timeout=_WAIT_FOR_OTHERS_S, isolation_level=None, uri=True
            )
        try:
            self._require_our_format(may_create)
            if self._pragma("quick_check(1)") != "ok":
                raise self._damaged("SQLite's check of it fails")
        except BaseException:
            self._database.close()
            raise

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def get(self, variant: Variant, deal: DealKey) -> Record | None:
        return self.get_many(variant, [deal]).get(deal)

    def get_many(self, variant: Variant, deals: Sequence[DealKey]) -> dict[DealKey, Record]:
        """Returns the records that it has of these deals."""
        key, rows = self._key(variant), []
        with self._explaining():
            for start in range(0, len(deals), _DEALS_IN_A_QUERY):
                some = deals[start : start + _DEALS_IN_A_QUERY]
                query = f"{_SELECT} AND deal IN ({','.join('?' * len(some))})"
                rows += self._database.execute(query, (*key, *some)).fetchall()
        return {record.deal: record for record in map(self._record, rows)}

    def records(self, variant: Variant) -> Iterator[Record]:
        """Yields the records in order of deal. A batch can write between its short queries."""
        last: DealKey = -1
        while True:
            with self._explaining():
                query = f"{_SELECT} AND deal > ? ORDER BY deal LIMIT {_ROWS_AT_ONCE}"
                rows = self._database.execute(query, (*self._key(variant), last)).fetchall()
            if not rows:
                return
            for record in map(self._record, rows):
                if _sort_key(record.deal) <= _sort_key(last):
                    raise self._damaged("its rows are out of order")
                last = record.deal
                yield record

    def content(self) -> bytes:
        """Returns the bytes of the file, as SQLite copies them between two writes."""
        with self._explaining(), tempfile.TemporaryDirectory(prefix="fewmoves-") as folder:
            with closing(sqlite3.connect(path := Path(folder, "copy"))) as copy:
                self._database.backup(copy)
            return path.read_bytes()

    def variants(self) -> list[Variant]:
        """Lists the rules that it has rows for, and warns of any that it cannot play."""
        for error in self._read_keys():
            reason = f"some rows are left out: they are damaged or need a newer fewmoves ({error})"
            warnings.warn(InputWarning(reason, source=str(self._path)), stacklevel=2)
        return list(self._keys)

    def _read_keys(self) -> list[InputError]:
        """Finds the key of each variant by one row of it. Returns why others could not be read."""
        query = "SELECT game, rules FROM results WHERE (game, rules) > (?, ?) ORDER BY 1, 2 LIMIT 1"
        key, refusals = ("", ""), []
        with self._explaining():
            while key := self._database.execute(query, key).fetchone():
                try:
                    self._keys[Variant.from_key(*key)] = key
                except InputError as error:
                    # A later version may store new games and rules in this format.
                    refusals.append(error)
                except UNREADABLE as error:
                    raise self._damaged(f"its rules cannot be read: {error}") from None
        return refusals

    def _key(self, variant: Variant) -> tuple[str, str]:
        """Returns the key that the variant's rows have, which earlier formats spelt otherwise."""
        if variant not in self._keys:
            self._read_keys()
        return self._keys.get(variant) or variant.key()

    def save(self, variant: Variant, records: Iterable[Record]) -> list[Record]:
        """Stores all of the records or none, and returns them as they now stand."""
        records = list(records)
        for record in records:
            if fault := record.fault(variant):
                raise InternalError(f"deal {record.deal} was not stored: {fault}")
        stored = []
        with self._transaction():
            self._migrate()
            key, latest = self._key(variant), self.get_many(variant, [r.deal for r in records])
            for record in records:
                known = latest.get(record.deal)
                latest[record.deal] = known.improved_by(record) if known else record
                stored.append(latest[record.deal])
            self._database.executemany(_REPLACE, [key + _columns_of(record) for record in stored])
        return stored

    def _migrate(self) -> None:
        """Upgrades an earlier format. Only a write does this, so reading changes nothing."""
        for version in range(self._pragma("user_version") + 1, FORMAT_VERSION + 1):
            for column in _COLUMNS_ADDED[version]:
                self._database.execute(f"ALTER TABLE results ADD COLUMN {column}")
            self._database.execute(f"PRAGMA user_version = {version}")

    def _record(self, row: Sequence[Any]) -> Record:
        try:
            return record_of_row(row)
        except UNREADABLE:
            raise self._damaged(f"the row of deal {quote(str(row[2]))} cannot be read") from None

    def _require_file(self, may_create: bool) -> None:
        try:
            if not stat.S_ISREG(self._path.stat().st_mode):
                raise self._foreign()
        except OSError as error:
            if not (may_create and isinstance(error, FileNotFoundError)):
                raise InputError(error.strerror or "cannot open", source=str(self._path)) from None

    def _require_our_format(self, may_create: bool) -> None:
        """Refuses a file that is not a store, or is a newer one. An empty file becomes a store."""
        if may_create and not self._pragma("page_count"):
            with self._transaction():
                # Another batch may have got here first, and SQLite calls a one-byte file empty.
                if not self._path.stat().st_size:
                    self._database.execute(_SCHEMA)
                    self._database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                    self._database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                elif self._pragma("application_id") != APPLICATION_ID:
                    raise self._foreign()
        if self._pragma("application_id") != APPLICATION_ID:
            raise self._foreign()
        if (version := self._pragma("user_version")) > FORMAT_VERSION:
            raise InputError(
                f"the store has format {version}, and this fewmoves reads up to {FORMAT_VERSION}; "
                "it was left untouched",
                source=str(self._path),
            )
        if version < 1:
            raise self._damaged("its header names no format")

    def _pragma(self, name: str) -> Any:
        with self._explaining():
            return self._database.execute(f"PRAGMA {name}").fetchone()[0]

    def _foreign(self, kind: type[InputError] = InputError) -> InputError:
        """Returns the error for a file that lacks a store's header, which damage may have taken."""
        if self._path.is_file() and holds_rows_of_a_store(self._path):
            return self._damaged("its header is lost")
        return kind("this is not a fewmoves store; it was left untouched", source=str(self._path))

    def _damaged(self, detail: str) -> InputError:
        advice = "`fewmoves salvage` copies the rows that can be saved to a new store"
        reason = f"the store is damaged ({detail}); {advice}"
        return UnreadableStoreError(reason, source=str(self._path))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explaining(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """Turns SQLite's errors into ours."""
        try:
            yield
        except UnicodeDecodeError:
            # SQLite's complaint quotes the damaged text, and Python fails to decode that.
            raise self._damaged("its schema is not text") from None
        except sqlite3.Error as error:
            # The low byte is the kind of error, and the rest its detail.
            kind = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if kind == sqlite3.SQLITE_NOTADB:
                raise self._foreign(UnreadableStoreError) from None
            # Our statements are sound, so one that SQLite cannot compile shows a damaged schema.
            if kind in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
                raise self._damaged(str(error)) from None
            reason = f"{error}; the results stored so far are unchanged"
            raise OutputError(reason, source=str(self._path)) from None


def record_of_row(row: Sequence[Any]) -> Record:
    """Makes a record of a row, and checks that its text is safe to print and to put in CSV."""
    record = Record(*row[2:])
    words = (record.deal, record.moves, record.proved_by, record.cause, record.audited)
    counts = (record.lower_bound, record.length, record.states, record.conflicts)
    if not (
        record.status in STATUSES
        and isinstance(record.deal, int | str)
        and all(re.fullmatch(r"[\w ]*(?:(?<=\d)-\d[\w ]*)*", str(word)) for word in words)
        and all(isinstance(count, int | None) for count in (*counts, record.lattice_bound))
        and re.fullmatch(r"[][\d.,e+nul-]*", str(record.history or ""))
        and re.fullmatch(r"(\{[ -~]*\})?", record.limits or "")
        and isinstance(record.cpu_seconds, float | int)
        and isinstance(record.proof_seconds, float | int | None)
    ):
        raise ValueError("not a row of a store")
    return record


def _sort_key(deal: DealKey) -> tuple[bool, DealKey]:
    """Orders deals as SQLite does: numbers before text."""
    return isinstance(deal, str), deal
