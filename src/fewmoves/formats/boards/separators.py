"""Gives each column a line of its own, where brackets or separators part them in the text."""

import re
from collections.abc import Iterator
from itertools import islice

from fewmoves.cards.errors import InputError, errors_at
from fewmoves.formats.boards.headers import HEADER
from fewmoves.formats.boards.tokens import GAP, LABEL, MAX_LINES, MAX_WORDS, card_names_in, words_in
from fewmoves.formats.card_names import Spelling
from fewmoves.formats.remarks import is_remark
from fewmoves.formats.text import Passage, TextLine

_NESTED_LIST = re.compile(r"^[ \t]*+\[\s*+\[(?s:.*)\][,;]?", re.MULTILINE)
_INNER_LIST = re.compile(r"\[([^\[\]]*+)\]")
_NO_CARD = re.compile(r"""\b(?:null|None)\b|""|''""")
_LONE_COLON = re.compile(r"(?<=\s)(?=:(?:\s|$))")
# What may stand between two columns. A colon after a number does not: it ends a label such as "3:".
_SEPARATORS = [*map(re.compile, (r"(?<!\d):", "/", r"\|", ";", r"[\])][\s,]*+[\[(]", ",", "\t"))]
_RULER = re.compile(r"\s*+1\s++2\s")
_CARD_WORD = re.compile(r"""[^\s,;:/|"'\[\]()>]+""")


def unnested_lines(passage: Passage, columns: int | None) -> Iterator[TextLine]:
    """Yields the lines of a text. In a list of lists, each inner list becomes one."""
    nested = _NESTED_LIST.search(passage.text)
    if nested is None:
        yield from passage.all_lines()
        return
    whole = passage.part(*nested.span())
    if re.sub(r"[\s,;]", "", _INNER_LIST.sub("", whole.text)) != "[]":
        reason = "expected one list, with a list of cards for each column"
        raise InputError(reason, line=whole.first_line)
    inner = list(islice(whole.matches(_INNER_LIST), MAX_LINES))
    groups = _labelled([_NO_CARD.sub("-", " ".join(m[1].split())) for m, _ in inner], columns)
    yield from passage.part(0, nested.start()).lines()
    yield from (TextLine(number, group) for (_, number), group in zip(inner, groups, strict=True))
    yield from passage.part(nested.end()).lines()


def unjoined_lines(
    lines: list[TextLine], spelling: Spelling, columns: int | None
) -> list[TextLine]:
    """Splits each line that holds several columns.

    Any line may have lost its ends but kept its colons, or have been joined by ` / `. Other
    separators count only if all the columns are on one line, since a table's rows have them too.
    """
    with_cards = [
        line
        for line in lines
        if not HEADER.match(line.text)
        and not is_remark(line.text)
        and _count_cards(line.text, spelling)
    ]
    # Under the columns' numbers, tabs may only align one row.
    has_ruler = any(_RULER.match(line.text) for line in lines)
    parts: list[TextLine] = []
    for line in lines:
        pieces = _LONE_COLON.split(line.text, MAX_WORDS)
        if len(pieces) < 5:
            pieces = line.text.split(" / ", MAX_WORDS)
        if len(pieces) > 1 and is_remark(line.text):
            pieces = [line.text]
        elif columns and with_cards == [line] and not (has_ruler and "\t" in line.text):
            with errors_at(line=line.number):
                pieces = _separated(line.text, spelling, columns) or pieces
        if len(pieces) > MAX_WORDS or len(parts) > MAX_LINES:
            raise InputError("too many columns", line=line.number)
        parts += [TextLine(line.number, piece) for piece in pieces]
    return parts


def _count_cards(text: str, spelling: Spelling) -> int:
    words = islice(_CARD_WORD.finditer(text), MAX_WORDS)
    return sum(len(card_names_in(word[0], spelling)) for word in words)


def _separated(text: str, spelling: Spelling, columns: int) -> list[str] | None:
    """Returns the groups of cards that a separator makes; None if the line is one plain list."""
    label = LABEL.match(text)
    if label and "deck" in label[0].lower():
        return None
    splits = []
    for separator in _SEPARATORS:
        pieces = separator.split(text, MAX_WORDS)
        sizes = [_count_cards(piece, spelling) for piece in pieces]
        if sum(map(bool, sizes)) < 2 or max(sizes) < 2:
            continue
        # A colon opens each column. Any other separator may close each, or enclose them all.
        if ":" in separator.pattern and label:
            if len(pieces) == columns:
                raise InputError("it is unclear whether the first column is empty, or the last")
            pieces = pieces[1:]
        elif len(pieces) == columns + 2 and not words_in(pieces[0] + pieces[-1]):
            pieces = pieces[1:-1]
        elif len(pieces) != columns and not words_in(pieces[-1]):
            pieces = pieces[:-1]
        splits.append([piece.strip(" ()") for piece in pieces])
    # A separator that also stands between the cards of a column makes more groups.
    return _labelled(min(splits, key=len), columns) if splits else None


def _labelled(groups: list[str], columns: int | None) -> list[str]:
    """Marks the groups as columns. Those that may be the game's rows get only a colon."""
    has_gaps = any(GAP.fullmatch(word[0]) for group in groups for word in words_in(group)[:-1])
    is_as_wide = len(groups) != columns and bool(groups) and len(words_in(groups[0])) == columns
    label = ":" if has_gaps or is_as_wide else "column:"
    return [group if LABEL.match(group) else f"{label} {group}" for group in groups]
