"""The result store: one SQLite file, whose records are verified and only ever improve."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, fields
from pathlib import Path
from types import TracebackType
from typing import Any

from fewmoves.batch.records import Record, Variant
from fewmoves.cards.errors import InputError, InternalError, quote
from fewmoves.cards.problem import STATUSES
from fewmoves.files import OutputError
from fewmoves.formats.deal_lists import DealKey

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"FewM")
_WAIT_FOR_OTHERS_S = 120
_PAGE = 2000

_SCHEMA = """
CREATE TABLE results (
    game TEXT NOT NULL, rules TEXT NOT NULL, deal NOT NULL,
    status TEXT NOT NULL, lower_bound INTEGER, length INTEGER, moves TEXT, proved_by TEXT,
    cause TEXT, limits TEXT, cpu_seconds REAL NOT NULL, proof_seconds REAL, audited TEXT,
    PRIMARY KEY (game, rules, deal)
) WITHOUT ROWID
"""
_SELECT = "SELECT * FROM results WHERE game = ? AND rules = ?"
_REPLACE = f"INSERT OR REPLACE INTO results VALUES (?, ?{', ?' * len(fields(Record))})"


class Store:
    def __init__(self, path: Path, *, may_create: bool = False) -> None:
        self._path = path
        is_new = self._check_header(may_create)
        with self._explaining():
            self._database = sqlite3.connect(path, timeout=_WAIT_FOR_OTHERS_S, isolation_level=None)
        if is_new:
            with self._transaction():
                # Another batch may have got here first.
                if not self._version():
                    self._database.execute(_SCHEMA)
                    self._database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    self._database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def __enter__(self) -> "Store":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self._database.close()

    def get(self, variant: Variant, deal: DealKey) -> Record | None:
        with self._explaining():
            rows = self._database.execute(_SELECT + " AND deal = ?", (*variant.key(), deal))
            return next((self._record(row) for row in rows.fetchall()), None)

    def records(self, variant: Variant) -> Iterator[Record]:
        """In order of deal. It reads a page at a time, so as not to lock a running batch out."""
        last: DealKey = -1
        while True:
            with self._explaining():
                query = f"{_SELECT} AND deal > ? ORDER BY deal LIMIT {_PAGE}"
                rows = self._database.execute(query, (*variant.key(), last)).fetchall()
            if not rows:
                return
            yield from map(self._record, rows)
            last = rows[-1][2]

    def variants(self) -> list[Variant]:
        with self._explaining():
            rows = self._database.execute("SELECT DISTINCT game, rules FROM results").fetchall()
        try:
            return [Variant.from_key(*row) for row in rows]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{self._path}: the store's rules cannot be read: {error}") from None

    def save(self, variant: Variant, records: Iterable[Record]) -> list[Record]:
        """Stores all of the records or none, and returns them as they now stand."""
        records = list(records)
        for record in records:
            if fault := record.fault(variant):
                raise InternalError(f"deal {record.deal} was not stored: {fault}")
        stored = []
        with self._transaction():
            self._migrate()
            for record in records:
                known = self.get(variant, record.deal)
                stored.append(known.improved_by(record) if known else record)
                self._database.execute(_REPLACE, (*variant.key(), *astuple(stored[-1])))
        return stored

    def _version(self) -> int:
        version: int = self._database.execute("PRAGMA user_version").fetchone()[0]
        return version

    def _migrate(self) -> None:
        """Only a write does this, so a store that is merely read stays as it was."""
        if self._version() == 1:
            self._database.execute("ALTER TABLE results ADD COLUMN audited TEXT")
            self._database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _record(self, row: Sequence[Any]) -> Record:
        """A store may come from anyone, and its words go on to terminals and spreadsheets."""
        record = Record(*row[2:])
        words = (record.deal, record.moves, record.proved_by, record.cause, record.audited)
        counts = (record.lower_bound or 0, record.length or 0)
        if not (
            record.status in STATUSES
            and all(re.fullmatch(r"[\w ]*", str(word)) for word in words)
            and all(isinstance(count, int) for count in counts)
            and isinstance(record.cpu_seconds, float)
        ):
            raise InputError(f"{self._path}: the row of deal {quote(str(record.deal))} is damaged")
        return record

    def _check_header(self, may_create: bool) -> bool:
        """Reads the raw bytes, so that SQLite never touches a file that is not ours."""
        try:
            with self._path.open("rb") as file:
                header = file.read(100)
        except OSError as error:
            if may_create and isinstance(error, FileNotFoundError):
                return True
            raise InputError(f"{self._path}: {error.strerror}") from None
        if not header and may_create:
            return True
        is_ours = int.from_bytes(header[68:72]) == _APPLICATION_ID
        if not header.startswith(b"SQLite format 3\0") or not is_ours:
            raise InputError(f"{self._path}: this is not a fewmoves store; it was left untouched")
        version = int.from_bytes(header[60:64])
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self._path}: the store has format {version}, and this fewmoves reads up to "
                f"{FORMAT_VERSION}; it was left untouched"
            )
        # A crash while the store was being made can leave it to be rolled back to nothing.
        return may_create

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explaining(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise OutputError(
                f"{self._path}: {error}; the results stored so far are unchanged"
            ) from None
