"""A folder of formulas with known answers, and its manifest."""

import csv
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from fewmoves.cards.errors import InputError, errors_at
from fewmoves.files import replacing_text
from fewmoves.formats.deal_lists import DealKey
from fewmoves.formats.text import read_text

MANIFEST = "manifest.csv"
# The version of the manifest's format. It stands in the settings of each row.
VERSION = 1
_MAX_MANIFEST_BYTES = 256 << 20
_ANOTHER_FOLDER = "give the suite another folder"


@dataclass(frozen=True)
class SuiteFormula:
    """One row of a manifest. `Suite` describes the fields."""

    file: str
    deal: DealKey
    horizon: int
    answer: str
    optimum: int
    states: int | None
    objective: int | None


_COLUMNS = [*(column.name for column in fields(SuiteFormula)), "settings"]


@dataclass
class Suite:
    """A folder of formulas whose answers are proved.

    Attributes:
        manifest: The path of manifest.csv.
        formulas: Its rows. Each has the formula's `file` within the folder, its `deal` and
            `horizon`, its `answer` ("sat" or "unsat") and the deal's `optimum`. `states` are those
            that the search needs for the same answer, or None if a limit stopped it. `objective` is
            the least cost of a satisfiable formula in a format that minimises.
        left_out: For each deal that lacks some formula: the `deal`, its `status`, and the `reason`.
        asked: How many deals the suite was given.
        deals: How many of those have been dealt with.
        kept: How many of those had all their formulas in the folder already.
    """

    manifest: Path
    asked: int
    formulas: list[SuiteFormula] = field(default_factory=list, repr=False)
    left_out: list[dict[str, Any]] = field(default_factory=list)
    deals: int = 0
    kept: int = 0

    @property
    def is_complete(self) -> bool:
        """Whether every deal was settled and measured, with no limit or signal in the way."""
        is_open = any(each["status"] in ("solved", "unknown") for each in self.left_out)
        is_measured = all(formula.states is not None for formula in self.formulas)
        return self.deals == self.asked and is_measured and not is_open

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves encode DEALS --json` prints."""
        return asdict(self) | {"manifest": str(self.manifest), "is_complete": self.is_complete}


def file_name(game: str, deal: DealKey, horizon: int, suffix: str) -> str:
    """Names a formula by its deal's number, or else by a digest of its deck."""
    # It loads OpenSSL, which would cost each `fewmoves encode` 4 MB.
    import hashlib

    text = str(deal)
    name = text if text.isalnum() else f"deck{hashlib.sha256(text.encode()).hexdigest()[:16]}"
    return f"{game}-{name}-h{horizon}{suffix}"


def write_manifest(path: Path, formulas: Iterable[SuiteFormula], settings: str) -> None:
    # Every field is a number or text that we spelled or checked, so none can act as a formula.
    with replacing_text(path) as file:
        writer = csv.DictWriter(file, _COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(vars(formula) | {"settings": settings} for formula in formulas)


def earlier_formulas(path: Path, settings: str, suffix: str) -> list[SuiteFormula]:
    """Returns the rows that an earlier run left in this manifest, if their files are still there.

    Raises:
        InputError: The folder holds formulas or a manifest that are not of this suite.
    """
    if not path.exists():
        if stranger := min(path.parent.glob(f"*{suffix}"), default=None):
            raise InputError(f"no manifest lists it; {_ANOTHER_FOLDER}", source=str(stranger))
        return []
    rows = csv.DictReader(read_text(path, _MAX_MANIFEST_BYTES).splitlines(), restval="")
    with errors_at(source=str(path)):
        try:
            if rows.fieldnames != _COLUMNS:
                raise InputError(f"this is not the manifest of a suite; {_ANOTHER_FOLDER}")
            formulas = [_formula_of(row, settings, rows.line_num) for row in rows]
        except csv.Error as error:
            raise InputError(f"{error}; {_ANOTHER_FOLDER}") from None
    return [formula for formula in formulas if (path.parent / formula.file).is_file()]


def _formula_of(row: dict[str, str], settings: str, line: int) -> SuiteFormula:
    if not (
        re.fullmatch(r"[a-z][\w.-]{,200}", row["file"], re.ASCII)
        and re.fullmatch(r"\w[\w ]{,400}", row["deal"], re.ASCII)
        and all(re.fullmatch(r"[0-9]{1,3}", row[name]) for name in ("horizon", "optimum"))
        and all(re.fullmatch(r"[0-9]{,20}", row[name]) for name in ("states", "objective"))
        # The file's name has the game, and then this deal and horizon.
        and file_name("", row["deal"], int(row["horizon"]), ".") in row["file"]
        and row["answer"] == answer_at(int(row["horizon"]), int(row["optimum"]))
    ):
        raise InputError(f"the row is damaged; remove it, or {_ANOTHER_FOLDER}", line=line)
    if row["settings"] != settings:
        reason = f"its formulas have other rules, options or formats; {_ANOTHER_FOLDER}"
        raise InputError(reason, line=line)
    deal = int(row["deal"]) if row["deal"].isdecimal() else row["deal"]
    states, objective = (int(row[name]) if row[name] else None for name in ("states", "objective"))
    return SuiteFormula(
        row["file"],
        deal,
        int(row["horizon"]),
        row["answer"],
        int(row["optimum"]),
        states,
        objective,
    )


def answer_at(horizon: int, optimum: int) -> str:
    return "sat" if horizon >= optimum else "unsat"
