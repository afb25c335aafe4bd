"""Writes and reads a certificate's board. Only the exact text that we write is accepted."""

from collections import Counter
from itertools import pairwise

from fewmoves.cards.board import Board
from fewmoves.cards.card import RANKS, SUITS, card_name, card_named, card_names, make_card
from fewmoves.cards.deals import deck_of
from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import Rules

_HEIGHTS = "0" + RANKS


def write_board(board: Board) -> str:
    cells = ["Freecells:", *("-" if card is None else card_name(card) for card in board.cells)]
    hidden = board.face_down or (0,) * len(board.columns)
    columns = [
        [":", *(f"<{name}>" for name in card_names(pile[:count])), *card_names(pile[count:])]
        for pile, count in zip(board.columns, hidden, strict=True)
    ]
    if board.hole is not None:
        header = [["Foundations:", card_name(board.hole)]]
        if any(card is not None for card in board.cells):
            header.append(cells)
        columns = [column[1:] for column in columns] if all(board.columns) else columns
    elif board.rules.stock == "rows":
        runs = [f"{suit}-{count}" for suit, count in zip(SUITS, board.foundations, strict=True)]
        header = [["Foundations:", *runs], ["Stock:", *card_names(board.stock)]]
    else:
        heights = [count * _cards_a_count(board.rules) for count in board.foundations]
        tops = [f"{SUITS[suit]}-{_HEIGHTS[heights[suit]]}" for suit in (2, 0, 1, 3)]
        header = [["Foundations:", *tops], *[cells] * (board.rules.kind == "open")]
        if board.rules.kind == "klondike":
            header += [["Stock:", *card_names(board.stock)], ["Waste:", *card_names(board.waste)]]
    return "".join(" ".join(words) + "\n" for words in header + columns)


def _cards_a_count(rules: Rules) -> int:
    """Simple Simon's foundations count whole suits, but are written by their top cards."""
    return rules.ranks if rules.kind == "spider" and rules.stock == "none" else 1


def read_board(text: str, rules: Rules) -> Board:
    """Reads a board. Writing it must give the same text, so the parse itself need not be strict."""
    lines = [line.split() for line in text.splitlines()]
    header = {label: words for label, *words in lines[: -rules.columns]}
    piles = [[word for word in line if word != ":"] for line in lines[-rules.columns :]]
    cells, home = header.get("Freecells:", ["-"] * rules.cells), header["Foundations:"]
    is_hole, has_stock = rules.foundations == "hole", rules.stock != "none"
    heights = {} if is_hole else {word[0]: word[2:].replace("1", "A") for word in home}
    board = Board(
        rules,
        tuple(tuple(card_named(word.strip("<>")) for word in pile) for pile in piles),
        tuple(None if word == "-" else card_named(word) for word in cells),
        tuple(_HEIGHTS.index(heights.get(suit, "0")) // _cards_a_count(rules) for suit in SUITS),
        card_named(home[0]) if is_hole else None,
        tuple(map(card_named, header["Stock:"])) if has_stock else (),
        tuple(sum("<" in word for word in pile) for pile in piles) if has_stock else (),
        tuple(map(card_named, header["Waste:"])) if rules.stock == "waste" else (),
    )
    if write_board(board) != text or not _is_position(board):
        raise InputError(f"the board is not a position of {rules.game}, as fewmoves writes one")
    return board


def _is_position(board: Board) -> bool:
    rules, cards = board.rules, Counter(board.cards_in_play())
    if (len(board.columns), len(board.cells)) != (rules.columns, rules.cells):
        return False
    if board.hole is not None:
        # The cards that are not listed lie in the hole.
        return cards + Counter([board.hole]) <= Counter(range(4 * rules.ranks))
    for suit, height in enumerate(board.foundations):
        is_of_runs = rules.foundations == "runs"
        home = [*range(1, rules.ranks + 1)] * height if is_of_runs else range(1, height + 1)
        cards.update(make_card(rank, suit) for rank in home)
    if not board.face_down:
        return cards == Counter(range(4 * rules.ranks))
    piles = list(zip(board.columns, board.face_down, strict=True))
    ends_face_up = all(count < len(pile) for pile, count in piles if pile)
    if rules.kind == "klondike":
        pairs = (pair for pile, count in piles for pair in pairwise(pile[count:]))
        are_runs = all(rules.builds_on(card, below) for below, card in pairs)
        return ends_face_up and are_runs and cards == Counter(range(4 * rules.ranks))
    is_deck = cards == Counter(deck_of(rules, cards.elements()))
    return ends_face_up and not len(board.stock) % rules.columns and is_deck
