"""A gradebook as a CSV file."""

import csv
import io

from fewmoves.grading.comparison import deal_label
from fewmoves.grading.grades import Gradebook

_COLUMNS = (
    *("deal", "outcome", "moves_written", "length"),
    *("status", "lower_bound", "upper_bound", "gap", "failed_move", "reason"),
)


def csv_text(book: Gradebook) -> str:
    """A row for each deal, the missing ones last."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for index, grade in enumerate(book.grades, 1):
        reason = grade.verdict.reason or ""
        row = {
            "deal": deal_label(grade.board.name, index),
            "length": len(grade.verdict.moves) if grade.verdict.valid else None,
            # It may open with a file's name, which a spreadsheet must not run as a formula.
            "reason": reason if reason[:1].isalnum() or not reason else f"'{reason}",
        }
        writer.writerow(grade.to_dict() | row)
    writer.writerows({"deal": deal, "outcome": "missing"} for deal in book.missing_deals)
    return text.getvalue()
