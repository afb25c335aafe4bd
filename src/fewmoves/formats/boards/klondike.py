"""The boards of MinimalKlondike and Klondike-Solver: a deal as 156 digits, and a numbered diagram.

A card has three digits: its rank from 01, and its suit from 1 in the order C, D, H, S. The columns
are dealt in rows from the left, each row starting a column further on. The stock follows.
"""

import re

from fewmoves.cards.board import Board
from fewmoves.cards.card import make_card, rank_of, suit_of
from fewmoves.cards.deals import fresh_order
from fewmoves.cards.errors import InputError
from fewmoves.formats.boards.scanning import take_titles
from fewmoves.formats.boards.sheet import Place, Sheet, Token
from fewmoves.formats.card_names import NEEDS_EVERY_CARD
from fewmoves.formats.deal_numbers import DIGIT_DECK
from fewmoves.formats.text import Passage

DIGITS_LINE = re.compile(
    rf"""^[ \t,;"']*+(?:deal:[ \t]*+)?({DIGIT_DECK})[ \t,;"']*+$""", re.I | re.MULTILINE
)
# The piles are the waste, the columns, the stock and the foundations, each with its top card first.
DIAGRAM = re.compile(
    "".join(rf"^ *+{pile}:(.*)\n" for pile in range(13)) + r" *+Minimum Moves Needed: \d++",
    re.MULTILINE,
)
_CARDS = {
    f"{rank:02}{suit + 1}": make_card(rank, suit) for rank in range(1, 14) for suit in range(4)
}
# The depth and the column of each card that is dealt, in order.
_DEALT = [(depth, column) for depth in range(7) for column in range(depth, 7)]


def scan_digits(passage: Passage, line: re.Match[str]) -> Sheet:
    """Returns what a match of DIGITS_LINE holds. Only remarks may stand around it."""
    digits, number = line[1], passage.part(line.start()).first_line
    if len(digits) != 156:
        raise InputError(f"a deal of Klondike has 156 digits, and this has {len(digits)}")
    tokens = []
    for index, name in enumerate(re.findall("...", digits), 1):
        place = Place(number if number > 1 else None, f"card {index}")
        if name not in _CARDS:
            raise place.error(f"{name} is not a card from 011 to 134; {NEEDS_EVERY_CARD}")
        tokens.append(Token(_CARDS[name], place))
    sheet = Sheet(columns=[[] for _ in range(7)], stock=tokens[len(_DEALT) :], game="klondike")
    for token, (depth, column) in zip(tokens, _DEALT, strict=False):
        sheet.columns[column].append(token._replace(is_face_down=depth < column))
    around = [*passage.part(0, line.start()).lines(), *passage.part(line.end()).lines()]
    take_titles(sheet, around, "the deal's digits")
    return sheet


def digits_of(board: Board) -> str:
    """Returns the 156 digits of a deal."""
    rules = board.rules
    if (rules.kind, rules.ranks, rules.columns) != ("klondike", 13, 7) or not fresh_order(board):
        raise InputError("only a fresh, whole deal of Klondike can be written as 156 digits")
    cards = (*(board.columns[column][depth] for depth, column in _DEALT), *board.stock)
    return "".join(f"{rank_of(card):02}{suit_of(card) + 1}" for card in cards)


def diagram_as_columns(diagram: re.Match[str]) -> str:
    """Respells a match of DIAGRAM as a usual board, on as many lines. A dash is face down."""
    waste, *columns, stock = diagram.groups()[:9]
    piles = [" ".join(reversed(pile.replace("-", " -").split())) for pile in (waste, *columns)]
    lines = [f"Waste: {piles[0]}", *(re.sub(r"-(\S+)", r"<\1>", f": {pile}") for pile in piles[1:])]
    lines += [f"Stock: {stock}", f"Foundations: {' '.join(diagram.groups()[9:])}"]
    return "\n".join([*lines, *"####"])
