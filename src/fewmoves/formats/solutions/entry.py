"""One entry of a file of solutions, and the accounting for each of its lines."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fewmoves.cards.errors import InputError, quote
from fewmoves.formats import remarks
from fewmoves.formats.remarks import TextClaim
from fewmoves.formats.text import SEPARATOR_CHARACTERS, Passage, TextLine

LineTest = Callable[[str], object]


class Entry(NamedTuple):
    """One solution's part of a file, not yet read.

    Attributes:
        passage: Its text.
        claims: What its header, its label or its other fields say about it.
        format: The notation, where the shape of the entry tells it.
        is_one_line: The text is a field, so its own line breaks are not the file's.
        error: Why this part of the file is no entry.
    """

    passage: Passage
    claims: list[TextClaim]
    format: str | None = None
    is_one_line: bool = False
    error: InputError | None = None

    @classmethod
    def refused(cls, reason: str, line: int) -> "Entry":
        return cls(Passage("", line), [], error=InputError(reason, line=line))

    @property
    def deal(self) -> TextClaim | None:
        """The first claim that names its deal."""
        return next((claim for claim in self.claims if claim.subject == "deal"), None)


@dataclass
class Body:
    """The text of an entry while it is read: titles, then moves, then closing statements."""

    passage: Passage
    claims: list[TextClaim] = field(default_factory=list)
    # The first line that was taken for a title. If no moves follow, it may be an unknown notation.
    title: TextLine | None = None

    def move_lines(
        self, is_move: LineTest, complaint: str, is_log: LineTest | None = None
    ) -> Iterator[TextLine]:
        """Yields the lines of moves, without their comments, and collects the other lines' claims.

        Args:
            is_move: Whether a line holds moves of the notation.
            complaint: Completes the error for a line that fits nowhere, as in "is not a step".
            is_log: Whether a line above or below the moves is part of a known program's log.

        Raises:
            InputError: A line is none of those, nor a comment, a title or a statement.
        """
        titles, has_moves, is_closed = 0, False, False
        first_below: TextLine | None = None
        for line in self.passage.lines():
            text = remarks.without_comment(line.text)
            if not text.strip(SEPARATOR_CHARACTERS):
                continue
            if is_move(text):
                if first_below:
                    reason = f"{quote(first_below.text)} stands among the moves, and {complaint}"
                    raise InputError(reason, line=first_below.number)
                has_moves = True
                yield TextLine(line.number, text)
                continue
            if has_moves:
                first_below = first_below or line
            if is_log and is_log(text):
                continue
            # A title keeps its "#617".
            remark = line.text if remarks.is_title(line.text) else text
            if remarks.is_statement(remark):
                is_closed |= has_moves and remarks.outcome_in(remark) is not None
            elif remarks.is_title(remark) and (is_closed or not has_moves):
                titles += 1
                self.title = self.title or line
                if titles > remarks.MAX_TITLE_LINES * (2 if is_closed else 1):
                    raise unknown_notation(self.title)
            else:
                raise InputError(f"{quote(text)} {complaint}", line=line.number)
            self.claims += remarks.claims_in(TextLine(line.number, remark))


UNKNOWN_NOTATION = "is not in a notation that can be read"


def unknown_notation(line: TextLine) -> InputError:
    return InputError(f"{quote(line.text)} {UNKNOWN_NOTATION}", line=line.number)
