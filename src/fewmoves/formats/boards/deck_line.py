"""A whole deal as one list of cards: in dealing order, or as columns that lost their line ends."""

import warnings
from dataclasses import replace
from itertools import islice

from fewmoves.cards.board import Board
from fewmoves.cards.deals import identify
from fewmoves.cards.rules import GAMES, Rules
from fewmoves.formats.boards.arrange import FOUNDATIONS
from fewmoves.formats.boards.games import BOARD_TEXTS
from fewmoves.formats.boards.sheet import Sheet, cards_of

_MAX_COLUMNS = max(rules.columns for rules in GAMES.values())


def is_deck_line(sheet: Sheet, rules: Rules) -> bool:
    """All on one line, or a card to a line."""
    if sheet.has_header or sheet.stock is not None or rules.columns == 1:
        return False
    lines = [line for line in sheet.lines if not line.is_blank]
    is_list = len(lines) > _MAX_COLUMNS and all(len(line.entries) <= 1 for line in lines)
    # With every column empty, a screen's top row is all that is left.
    is_top_row = len(lines[0].entries) <= rules.cells + FOUNDATIONS < 4 * rules.ranks
    return is_list or (len(lines) == 1 and not is_top_row)


def read_deck_line(sheet: Sheet, rules: Rules, layout: str) -> Board:
    order = [entry for line in sheet.lines for entry in line.entries]
    dealt = BOARD_TEXTS[rules.family].read_deck(rules, order)
    if layout == "deck" or any("deck" in line.label for line in sheet.lines):
        return dealt
    cards = (card for card in cards_of(order) if card != dealt.hole)
    joined = replace(dealt, columns=tuple(tuple(islice(cards, len(c))) for c in dealt.columns))
    if layout == "columns":
        return joined
    # Only the Microsoft deals give any evidence.
    if rules.family != "freecell" or identify(dealt).name:
        return dealt
    if name := identify(joined).name:
        warnings.warn(
            f"the cards were read column after column, which makes {name}; "
            "for dealing order give --board-format golf",
            stacklevel=2,
        )
        return joined
    warnings.warn(
        "the cards were read in dealing order (--board-format golf); "
        "if they are listed column after column, give --board-format columns",
        stacklevel=2,
    )
    return dealt
