"""Lists of deals: `1-32768`, `1,5,10-20`, or a file with a deck or a number on each line."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from fewmoves.cards.deals import with_deal_name
from fewmoves.cards.errors import InputError, errors_at, quote
from fewmoves.cards.rules import GAMES, Rules
from fewmoves.cards.shuffles import LAST_SHARED_DEAL, DealNumber
from fewmoves.formats import remarks
from fewmoves.formats.boards.reading import board_from_text, check_rules
from fewmoves.formats.boards.writing import deck_line
from fewmoves.formats.deal_numbers import find_deal, is_deal_number, is_digit_deck
from fewmoves.formats.text import MAX_SOLUTION_BYTES, Passage, TextLine, naming, read_text

# What a deal is stored under: its number in the game's own numbering, or text that reads as it.
DealKey = int | str

_ITEM = r"\s*[a-z]*\d+(?:\s*-\s*\d+)?\s*"
# As in the title "PySolFC deals", which says whose the bare numbers below it are.
_NUMBERING = re.compile(r"\b(pysol|microsoft)", re.I)


@dataclass(frozen=True)
class DealList:
    """Deals of one game: ranges of numbers, each with whether it is PySolFC's, and single keys."""

    rules: Rules
    # Ranges stay ranges, so that a million deals take no more memory than one.
    ranges: Sequence[tuple[range, bool]] = ()
    listed: Sequence[DealKey] = ()

    def __len__(self) -> int:
        return sum(numbers.stop - numbers.start for numbers, _ in self.ranges) + len(self.listed)

    def __contains__(self, key: DealKey) -> bool:
        deal = find_deal(self.rules, str(key))
        return key in self._listed_set or any(
            deal.number in numbers
            and deal_key(self.rules, DealNumber(deal.number, is_pysol)) == key
            for numbers, is_pysol in self.ranges
            if deal
        )

    def __iter__(self) -> Iterator[DealKey]:
        for numbers, is_pysol in self.ranges:
            yield from (deal_key(self.rules, DealNumber(number, is_pysol)) for number in numbers)
        yield from self.listed

    @cached_property
    def _listed_set(self) -> frozenset[DealKey]:
        return frozenset(self.listed)

    def own_key(self, key: DealKey) -> DealKey:
        """Returns the key under which the list has the deal, by its number or by its cards."""
        if key in self:
            return key
        is_deck = not is_deal_number(str(key))
        if not is_deck and not self._has_decks:
            return key
        board = board_from_text(str(key), self.rules)
        if not is_deck:
            return deck_line(board)
        number = with_deal_name(board).name.rpartition(" ")[2]
        return deal_key(self.rules, DealNumber(int(number))) if number else key

    @cached_property
    def _has_decks(self) -> bool:
        return any(" " in str(key) for key in self.listed)

    def distinct(self) -> "DealList":
        return DealList(self.rules, _merged(self.ranges), list(dict.fromkeys(self.listed)))


def deal_key(rules: Rules, deal: DealNumber) -> DealKey:
    is_usual = deal.is_pysol == (rules.numbering == "pysol")
    if deal.number <= LAST_SHARED_DEAL or (is_usual and deal.number < 2**63):
        return deal.number
    return f"{'pysol' if deal.is_pysol else 'ms'}{deal.number}"


def key_of_text(rules: Rules, text: str, board_format: str = "golf") -> DealKey:
    """Returns the key of a deal that is given by its number or by its cards."""
    if deal := find_deal(rules, text):
        return deal_key(rules, deal)
    return deck_line(board_from_text(text, rules, board_format))


def read_deal_list(text: str, rules: Rules, *, keep_order: bool = False) -> DealList:
    """Reads a list, or the file that it names. Unless the order is kept, each deal counts once."""
    deals = _read_in_order(text, rules)
    return deals if keep_order else deals.distinct()


def _read_in_order(text: str, rules: Rules) -> DealList:
    if is_digit_deck(text):
        return DealList(rules, listed=[key_of_text(rules, text)])
    if re.fullmatch(rf"{_ITEM}(?:,{_ITEM})*,?", text, re.I | re.ASCII) and not (
        re.search("[a-z]", text, re.I) and os.path.exists(text)
    ):
        ranges = [_range(item, rules) for item in text.split(",") if item]
        return DealList(rules, ranges=ranges)
    keys: list[DealKey] = []
    lines = Passage(read_text(text, MAX_SOLUTION_BYTES)).lines()
    with naming(text):
        titles, prefix = 0, ""
        for number, line in lines:
            content = line.strip(' \t,;"')
            # `#617` is a deal, and no comment.
            if remarks.is_comment(content) and not is_deal_number(content):
                continue
            may_be_title = not keys and titles < remarks.MAX_TITLE_LINES
            if may_be_title and remarks.is_title(content) and not content[-1].isdigit():
                titles += 1
                _check_title(TextLine(number, content), rules)
                if len(named := {name.lower() for name in _NUMBERING.findall(content)}) == 1:
                    prefix = "pysol" if named == {"pysol"} else "ms"
                continue
            with errors_at(line=number):
                deal = prefix + content if content.isdecimal() else content
                keys.append(key_of_text(rules, deal, "line"))
        if not keys:
            raise InputError("no deals found")
    return DealList(rules, listed=keys)


def _check_title(title: TextLine, rules: Rules) -> None:
    """Refuses a title that states a rule which the user has left at another default.

    One list is often run under several rules, so a rule that the user has changed holds.
    """
    own = GAMES[rules.game]

    def is_binding(subject: str) -> bool:
        if subject == "game":
            return rules.game == "freecell" and "freecell" not in title.text.lower()
        is_default = getattr(rules, subject, None) == getattr(own, subject, None)
        return is_default and subject != "cells used"

    try:
        claims = remarks.claims_in(title)
        check_rules("the list", (claim for claim in claims if is_binding(claim.subject)), rules)
    except InputError as error:
        error.reason += ", unless its title is a comment, which starts with #"
        raise


def _range(item: str, rules: Rules) -> tuple[range, bool]:
    start, _, end = item.partition("-")
    first = find_deal(rules, start)
    if first is None or len(end) > 30:
        raise InputError(f"{quote(item)} is not a deal number or a range")
    last = DealNumber(int(end or first.number), first.is_pysol).checked()
    if not 0 <= last.number - first.number < 2**40:
        raise InputError(f"the range {quote(item.strip())} runs backwards, or is too long")
    return range(first.number, last.number + 1), first.is_pysol


def _merged(ranges: Sequence[tuple[range, bool]]) -> list[tuple[range, bool]]:
    merged: list[tuple[range, bool]] = []
    for numbers, is_pysol in sorted(ranges, key=lambda item: (item[1], item[0].start)):
        if merged and merged[-1][1] == is_pysol and numbers.start <= merged[-1][0].stop:
            earlier = merged.pop()[0]
            numbers = range(earlier.start, max(earlier.stop, numbers.stop))
        merged.append((numbers, is_pysol))
    return merged
