"""What differs between the families of games in a board's text, and the check of its cards."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import Protocol

from fewmoves.cards.board import Board
from fewmoves.cards.card import (
    RANKS,
    SUITS,
    Card,
    card_name,
    card_names,
    make_card,
    rank_of,
    suit_of,
)
from fewmoves.cards.deals import FIRST_IN_HOLE, deck_of, lay_out
from fewmoves.cards.errors import InputError, Remedy
from fewmoves.cards.rules import Foundations, Rules
from fewmoves.formats.boards.sheet import Place, Sheet, Slots, Token, cards_of
from fewmoves.formats.words import plural

_FOUNDATIONS = Place(detail="the foundations")
# The search packs the height of every pile into one word.
MAX_HEIGHT_BITS = 50


class BoardText(Protocol):
    """How one family's boards are read and written."""

    def read_deck(self, rules: Rules, order: list[Token]) -> Board:
        """Returns the deal of cards that are in dealing order."""

    def read(self, rules: Rules, sheet: Sheet) -> Board:
        """Returns the board of a sheet whose columns are filled in."""

    def builds_on(self, rules: Rules, card: Card, below: Card) -> bool:
        """Whether a move can put the one card on the other."""

    def header(self, board: Board) -> list[str]:
        """Returns the lines above the columns."""

    def ranks(self, sheet: Sheet, cards: list[Card]) -> int | None:
        """Returns the highest rank, if these cards and those at home make a whole deck."""


class _FreeCellText:
    def read_deck(self, rules: Rules, order: list[Token]) -> Board:
        _check_cards(order, range(4 * rules.ranks))
        return lay_out(rules, cards_of(order))

    def read(self, rules: Rules, sheet: Sheet) -> Board:
        if sheet.stock:
            raise sheet.stock[0].place.error(f"{rules.game} has no stock", Remedy("game"))
        deck, columns, cells = range(4 * rules.ranks), sheet.columns, _checked_cells(sheet, rules)
        heights = _checked_heights(sheet, rules.ranks)
        home = [
            Token(make_card(rank, suit), _FOUNDATIONS)
            for suit, height in enumerate(heights)
            for rank in range(1, height + 1)
        ]
        held = [token for token in cells if token]
        _check_cards([*home, *held, *(token for column in columns for token in column)], deck)
        return Board(
            rules,
            tuple(map(cards_of, columns)),
            tuple(token.card if token else None for token in cells),
            heights,
        )

    def builds_on(self, rules: Rules, card: Card, below: Card) -> bool:
        return rules.builds_on(card, below)

    def header(self, board: Board) -> list[str]:
        heights = [
            f"{SUITS[suit]}-{('0' + RANKS)[board.foundations[suit]]}" for suit in (2, 0, 1, 3)
        ]
        return ["Foundations: " + " ".join(heights), _cells_line(board)]

    def ranks(self, sheet: Sheet, cards: list[Card]) -> int | None:
        heights = _heights(sheet).values()
        ranks = max([*map(rank_of, cards), *heights], default=0)
        return ranks if 0 < ranks < 13 and len(cards) + sum(heights) == 4 * ranks else None


class _HoleText:
    def read_deck(self, rules: Rules, order: list[Token]) -> Board:
        listed, deck = cards_of(order), range(4 * rules.ranks)
        _check_cards(order, [card for card in deck if card != FIRST_IN_HOLE or card in listed])
        return lay_out(rules, listed)

    def read(self, rules: Rules, sheet: Sheet) -> Board:
        if sheet.heights or sheet.stock or len(sheet.home or []) > 1:
            raise InputError(f"{rules.game} has one foundation, written as 'Foundations: AS'")
        deck, columns, cells = range(4 * rules.ranks), sheet.columns, _checked_cells(sheet, rules)
        top = sheet.home[0].card if sheet.home else FIRST_IN_HOLE
        in_play = [token for pile in columns for token in pile] + [
            token for token in cells if token
        ]
        # Once play has begun, the cards that are not listed lie in the hole.
        _check_cards(
            in_play + (sheet.home or []),
            [card for card in deck if sheet.home or card != FIRST_IN_HOLE],
            may_be_missing=top != FIRST_IN_HOLE,
        )
        if sum(len(column).bit_length() for column in columns) > MAX_HEIGHT_BITS:
            raise InputError("the piles are too tall for this game")
        held = tuple(token.card if token else None for token in cells)
        return Board(rules, tuple(map(cards_of, columns)), held, hole=top)

    def builds_on(self, rules: Rules, card: Card, below: Card) -> bool:
        return False

    def header(self, board: Board) -> list[str]:
        assert board.hole is not None
        cells = [_cells_line(board)] if any(c is not None for c in board.cells) else []
        return [f"Foundations: {card_name(board.hole)}", *cells]

    def ranks(self, sheet: Sheet, cards: list[Card]) -> int | None:
        ranks = max(map(rank_of, cards), default=0)
        # Later in the game, the highest cards may simply have been played.
        is_fresh = cards_of(sheet.home or []) in ((), (FIRST_IN_HOLE,))
        return (
            ranks if is_fresh and ranks > 2 and len({*cards, FIRST_IN_HOLE}) == 4 * ranks else None
        )


class _SpiderText:
    def read_deck(self, rules: Rules, order: list[Token]) -> Board:
        _check_spider_deck(order, rules)
        return lay_out(rules, cards_of(order))

    def read(self, rules: Rules, sheet: Sheet) -> Board:
        _checked_cells(sheet, rules)
        columns, stock = sheet.columns, sheet.stock or []
        in_play = [token for pile in [*columns, stock] for token in pile]
        removed = _removed_runs(sheet, rules, in_play)
        home = [
            Token(make_card(rank, suit), _FOUNDATIONS)
            for suit, runs in enumerate(removed)
            for rank in [*range(1, rules.ranks + 1)] * runs
        ]
        _check_spider_deck(home + in_play, rules)
        if len(stock) % rules.columns:
            raise InputError(
                f"the stock has {len(stock)} cards, which is not a whole number of rows"
            )
        hidden = [_count_face_down(column) for column in columns]
        board = Board(
            rules,
            tuple(map(cards_of, columns)),
            foundations=removed,
            stock=cards_of(stock),
            face_down=tuple(hidden),
        )
        if any(hidden) or sheet.counts_face_down:
            return board
        return unmarked_spider(board, has_header=sheet.has_header)

    def builds_on(self, rules: Rules, card: Card, below: Card) -> bool:
        return rank_of(card) + 1 == rank_of(below)

    def header(self, board: Board) -> list[str]:
        removed = [f"{suit}-{runs}" for suit, runs in zip(SUITS, board.foundations, strict=True)]
        return [
            " ".join(["Foundations:", *removed]),
            " ".join(["Stock:", *card_names(board.stock)]),
        ]

    def ranks(self, sheet: Sheet, cards: list[Card]) -> int | None:
        ranks = max(map(rank_of, cards), default=0)
        removed = sheet.removed or sum((sheet.heights or {}).values())
        return ranks if ranks > 1 and len(cards) == (8 - removed) * ranks else None


BOARD_TEXTS: Mapping[Foundations, BoardText] = {
    "suits": _FreeCellText(),
    "hole": _HoleText(),
    "runs": _SpiderText(),
}


def _heights(sheet: Sheet) -> dict[int, int]:
    """Returns the foundations by suit. Listed cards may be all that are home, or just the tops."""
    heights = dict(sheet.heights or {})
    for token in sheet.home or []:
        suit = suit_of(token.card)
        heights[suit] = max(heights.get(suit, 0), rank_of(token.card))
    return heights


def _checked_heights(sheet: Sheet, most: int) -> tuple[int, ...]:
    heights = _heights(sheet)
    for suit, height in heights.items():
        if not 0 <= height <= most:
            raise InputError(f"the foundation of {SUITS[suit]} cannot stand at {height}")
    return tuple(heights.get(suit, 0) for suit in range(4))


def _cells_line(board: Board) -> str:
    return " ".join(["Freecells:", *("-" if c is None else card_name(c) for c in board.cells)])


def unmarked_spider(board: Board, *, has_header: bool = True) -> Board:
    """Returns the position that is meant by a Spider board with no card marked as face down.

    Raises:
        InputError: Some cards must be face down, and it is unknown which.
    """
    rules = board.rules
    deal = lay_out(rules, deck_of(rules))
    # For each column, whether each card after the first lies on one that no move could put it on.
    breaks = [[rank_of(a) != rank_of(b) + 1 for a, b in pairwise(pile)] for pile in board.columns]
    # Among face-up cards only the stock makes such a break, and each row at most one in a column.
    rows_dealt = (len(deal.stock) - len(board.stock)) // rules.columns
    hiding = [number for number, pile in enumerate(breaks, 1) if sum(pile) > rows_dealt]
    heights, dealt = [*map(len, board.columns)], [*map(len, deal.columns)]
    if not rows_dealt and sorted(heights) == sorted(dealt) and (hiding or not has_header):
        # Programs deal the long columns as PySolFC does, or first. One elsewhere may have grown by
        # a move, unless it ends in a break.
        is_usual = heights in (dealt, sorted(dealt, reverse=True))
        if is_usual or all(pile[-1] for pile in breaks if len(pile) >= max(1, min(dealt))):
            return replace(board, face_down=tuple(max(0, height - 1) for height in heights))
    # A small deck or an endgame may be a composed puzzle, which need not come from a deal.
    if hiding and not rules.departures() and (board.stock or not any(board.foundations)):
        raise InputError(
            f"no card is marked as face down, but no play turns up all of column {hiding[0]}; "
            "write each face-down card as in <7H>"
        )
    return board


def _check_spider_deck(tokens: list[Token], rules: Rules) -> None:
    cards = sorted(cards_of(tokens))
    for suits in {1, 2, 4} - {rules.suits}:
        if cards == sorted(deck_of(replace(rules, suits=suits), cards)):
            reason = f"the board has {plural(suits, 'suit')}, not {rules.suits}"
            raise InputError(reason, Remedy("suits", (suits,)))
    _check_cards(tokens, deck_of(rules, cards))


def _removed_runs(sheet: Sheet, rules: Rules, in_play: list[Token]) -> tuple[int, ...]:
    if sheet.removed:
        # Our drawing only counts them, and the missing aces tell their suits.
        finished = [make_card(1, suit) for suit in sheet.finished_suits]
        deck = deck_of(rules, [*cards_of(in_play), *finished])
        gone = Counter(deck) - Counter(cards_of(in_play))
        runs = tuple(gone[make_card(1, suit)] for suit in range(4))
        if sum(runs) == sheet.removed:
            return runs
    if sheet.home:
        kings = [token.card for token in sheet.home if rank_of(token.card) == rules.ranks]
        return tuple(sum(suit_of(king) == suit for king in kings) for suit in range(4))
    removed = tuple((sheet.heights or {}).get(suit, 0) for suit in range(4))
    if not all(0 <= runs <= 8 for runs in removed):
        raise InputError("Spider's foundations count the runs removed in each suit, as in C-2")
    return removed


def _count_face_down(column: list[Token]) -> int:
    hidden = len(list(takewhile(lambda token: token.is_face_down, column)))
    for token in column[min(hidden, len(column) - 1) :]:
        if token.is_face_down:
            raise token.place.error("a face-down card must lie under a face-up one")
    return hidden


def _checked_cells(sheet: Sheet, rules: Rules) -> Slots:
    slots = sheet.cells or []
    if len(slots) > rules.cells:
        raise sheet.cells_place.error(
            f"{len(slots)} cells, but the game has {rules.cells}", Remedy("cells"), Remedy("game")
        )
    return slots + [None] * (rules.cells - len(slots))


def _check_cards(
    tokens: Iterable[Token], deck: Iterable[Card], *, may_be_missing: bool = False
) -> None:
    """Refuses a board whose cards are not those of the deck."""
    places = defaultdict(list)
    for token in tokens:
        places[token.card].append(str(token.place))
    wanted = Counter(deck)
    faults = []
    for card, found in places.items():
        if not wanted[card]:
            faults.append(f"{card_name(card)} ({found[0]}) is not in this deck")
        elif len(found) > wanted[card]:
            times = "is doubled" if wanted[card] == 1 and len(found) == 2 else "appears too often"
            faults.append(f"{card_name(card)} {times} ({' and '.join(found[:3])})")
    faults = faults[:3]
    missing = [card for card in sorted(wanted) if len(places[card]) < wanted[card]]
    if missing and (faults or not may_be_missing):
        more = f" and {len(missing) - 8} more" if len(missing) > 8 else ""
        verb = "is" if len(missing) == 1 else "are"
        faults.append(f"{', '.join(card_names(missing[:8]))}{more} {verb} missing")
    if faults:
        raise InputError("; ".join(faults))
