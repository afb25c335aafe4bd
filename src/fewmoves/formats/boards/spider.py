"""Boards of Spider as text."""

from collections import Counter
from itertools import takewhile

from fewmoves.cards.board import Board
from fewmoves.cards.card import SUITS, Card, card_names, make_card, rank_of, suit_of
from fewmoves.cards.errors import InputError
from fewmoves.cards.games.spider import deck_of, lay_out, order_of
from fewmoves.cards.rules import Rules
from fewmoves.formats.boards.census import check_cards, checked_cells
from fewmoves.formats.boards.sheet import Entry, Sheet, cards_of


def read_deck(rules: Rules, order: list[Entry]) -> Board:
    check_cards(order, deck_of(rules))
    return lay_out(rules, cards_of(order))


def read(rules: Rules, sheet: Sheet) -> Board:
    checked_cells(sheet, rules)
    columns, stock = sheet.columns, sheet.stock or []
    in_play = [entry for pile in [*columns, stock] for entry in pile]
    found = len({suit_of(entry.card) for entry in in_play})
    if len(in_play) == 8 * rules.ranks and found != rules.suits:
        raise InputError(f"the board has {found} suits, not {rules.suits}; give --suits")
    removed = _removed_runs(sheet, rules, in_play)
    home = [
        Entry(make_card(rank, suit), "the foundations")
        for suit, runs in enumerate(removed)
        for rank in [*range(1, rules.ranks + 1)] * runs
    ]
    check_cards(home + in_play, deck_of(rules))
    if len(stock) % rules.columns:
        raise InputError(f"the stock has {len(stock)} cards, which is not a whole number of rows")
    hidden = [_count_face_down(column) for column in columns]
    board = Board(
        rules,
        tuple(map(cards_of, columns)),
        foundations=removed,
        stock=cards_of(stock),
        face_down=tuple(hidden),
    )
    # A fresh deal needs no marks: only its last row lies face up.
    fresh = lay_out(rules, order_of(board))
    is_unmarked = not any(hidden) and not sheet.has_header
    return fresh if is_unmarked and fresh.columns == board.columns else board


def _removed_runs(sheet: Sheet, rules: Rules, in_play: list[Entry]) -> tuple[int, ...]:
    if sheet.removed:
        # Our drawing only counts them, and the missing aces tell their suits.
        gone = Counter(deck_of(rules)) - Counter(cards_of(in_play))
        runs = tuple(gone[make_card(1, suit)] for suit in range(4))
        if sum(runs) == sheet.removed:
            return runs
    if sheet.home:
        kings = [entry.card for entry in sheet.home if entry.card >= make_card(13, 0)]
        return tuple(sum(suit_of(king) == suit for king in kings) for suit in range(4))
    removed = tuple((sheet.heights or {}).get(suit, 0) for suit in range(4))
    if not all(0 <= runs <= 8 for runs in removed):
        raise InputError("Spider's foundations count the runs removed in each suit, as in C-2")
    return removed


def _count_face_down(column: list[Entry]) -> int:
    hidden = len(list(takewhile(lambda entry: entry.is_face_down, column)))
    for entry in column[min(hidden, len(column) - 1) :]:
        if entry.is_face_down:
            raise InputError(f"{entry.place}: a face-down card must lie under a face-up one")
    return hidden


def builds_on(rules: Rules, card: Card, below: Card) -> bool:
    return rank_of(card) + 1 == rank_of(below)


def header(board: Board) -> list[str]:
    removed = [f"{suit}-{runs}" for suit, runs in zip(SUITS, board.foundations, strict=True)]
    return [" ".join(["Foundations:", *removed]), " ".join(["Stock:", *card_names(board.stock)])]
