"""Boards of Spider as text."""

from itertools import takewhile

from fewmoves.cards.board import Board
from fewmoves.cards.card import SUITS, card_names, make_card, suit_of
from fewmoves.cards.errors import InputError
from fewmoves.cards.games.spider import deck_of, lay_out, order_of
from fewmoves.cards.rules import Rules
from fewmoves.formats.boards import arrange
from fewmoves.formats.boards.sheet import Entry, Sheet


def read(rules: Rules, sheet: Sheet, layout: str, cells_given: bool) -> Board:
    if sheet.stock is None and (order := arrange.deck_line(sheet, layout)) is not None:
        arrange.check_cards(order, deck_of(rules))
        return lay_out(rules, arrange.cards_of(order))
    arrange.find_cells(sheet, rules, cells_given)
    columns = arrange.find_columns(sheet, rules, "columns" if layout == "auto" else layout, 0)
    stock = sheet.stock or []
    in_play = [entry for pile in [*columns, stock] for entry in pile]
    found = len({suit_of(entry.card) for entry in in_play})
    if len(in_play) == 8 * rules.ranks and found != rules.suits:
        raise InputError(f"the board has {found} suits, not {rules.suits}; give --suits")
    removed = _removed_runs(sheet)
    home = [
        Entry(make_card(rank, suit), "the foundations")
        for suit, runs in enumerate(removed)
        for rank in [*range(1, rules.ranks + 1)] * runs
    ]
    arrange.check_cards(home + in_play, deck_of(rules))
    if len(stock) % rules.columns:
        raise InputError(f"the stock has {len(stock)} cards, which is not a whole number of rows")
    hidden = [_count_face_down(column) for column in columns]
    board = Board(
        rules,
        tuple(map(arrange.cards_of, columns)),
        foundations=removed,
        stock=arrange.cards_of(stock),
        face_down=tuple(hidden),
    )
    # A fresh deal needs no marks: only its last row lies face up.
    fresh = lay_out(rules, order_of(board))
    is_unmarked = not any(hidden) and not sheet.has_header
    return fresh if is_unmarked and fresh.columns == board.columns else board


def _removed_runs(sheet: Sheet) -> tuple[int, ...]:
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


def header(board: Board) -> list[str]:
    removed = [f"{suit}-{runs}" for suit, runs in zip(SUITS, board.foundations, strict=True)]
    return [" ".join(["Foundations:", *removed]), " ".join(["Stock:", *card_names(board.stock)])]
