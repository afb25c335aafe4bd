"""The moves that a position allows, and the positions that they lead to.

The verifier has rules of its own, and the tests compare the two.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import TypeVar, get_args

from fewmoves.cards.card import Card, card_name, rank_of, suit_of
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import CELL_NAMES, COLUMN_NAMES, DEAL, HOME, Move, find_move
from fewmoves.cards.rules import Autoplay, Family, Metric, check_choice, check_metric, make_rules
from fewmoves.cards.state import BoardState

Pile = tuple[Card, ...]
AnyBoard = TypeVar("AnyBoard", bound=BoardState)


def legal_moves(board: BoardState, metric: Metric, autoplay: Autoplay | None = None) -> list[Move]:
    """Lists the moves that a plan may start with. Each empty cell or column is a target of its own.

    Automatic moves come before any other. Under `player` they are taken as made, and not listed.
    """
    rule = _rule_for(board, metric, autoplay)
    if metric == "player":
        board = _after_autoplay(board, rule)
    return _waiting_moves(board, rule) or list(_MOVES[board.rules.family](board, metric))


def play(board: AnyBoard, word: str, metric: Metric, autoplay: Autoplay | None = None) -> AnyBoard:
    """Returns the board after the move that the word spells, or raises `InputError`."""
    move = find_move(word) if isinstance(word, str) else None
    if move is None:
        raise InputError(f"{quote(str(word))} is not a move, such as 1A, A3, 6F or 13x4")
    rule = _rule_for(board, metric, autoplay)
    if move in legal_moves(board, metric, rule):
        omitted: Autoplay = rule if metric == "player" else "none"
        return _after_autoplay(after(_after_autoplay(board, omitted), move), omitted)
    if waiting := _waiting_moves(board, rule):
        card = card_name((_columns(board) | _cells(board))[waiting[0].source][-1])
        raise InputError(f"{move} is not a legal move: {rule} autoplay sends {card} home first")
    if move in legal_moves(board, "runs"):
        raise InputError(f"{move} moves a run, which needs metric='runs'")
    raise InputError(f"{move} is not a legal move in this position")


def goes_home(card: Card, heights: Sequence[int], rule: Autoplay, builds_in_suit: bool) -> bool:
    """Whether the autoplay rule takes an uncovered card, with the foundations at these heights."""

    def is_home(other: Card) -> bool:
        return rank_of(other) <= heights[suit_of(other)]

    if rule == "none" or not is_home(card - 4):
        return False
    children = [(card - 4) ^ 1, (card - 4) ^ 2]
    # If columns build in suit, a due card's only child is home, so every rule takes it.
    if rule == "greedy" or builds_in_suit or rank_of(card) <= 2 or all(map(is_home, children)):
        return True
    # Raymond's rule is content if the children are due, and the cards that could lie on them.
    followers = [*children, (card - 8) ^ 3]
    return rule == "raymond" and all(is_home(other - 4) for other in followers)


def _rule_for(board: BoardState, metric: Metric, autoplay: Autoplay | None) -> Autoplay:
    """Checks the metric and the rule, and returns the rule. None stands for the metric's own."""
    check_metric(metric)
    has_autoplay = board.rules.family == "freecell"
    if autoplay is None:
        return "horne" if metric == "player" and has_autoplay else "none"
    if check_choice("autoplay rule", autoplay, get_args(Autoplay)) != "none" and not has_autoplay:
        raise InputError(f"autoplay is for the FreeCell family, not {board.rules.game}")
    return autoplay


def _waiting_moves(board: BoardState, rule: Autoplay) -> list[Move]:
    """Lists the automatic moves that can be made at once."""
    if rule == "none":
        return []
    return [
        Move(name, HOME)
        for name, pile in (_columns(board) | _cells(board)).items()
        if pile and goes_home(pile[-1], board.foundations, rule, board.rules.builds_in_suit)
    ]


def _after_autoplay(board: AnyBoard, rule: Autoplay) -> AnyBoard:
    while waiting := _waiting_moves(board, rule):
        board = after(board, waiting[0])
    return board


def after(board: AnyBoard, move: Move) -> AnyBoard:
    """Returns the board after a legal move. That is no longer the deal, so it has no name."""
    if move == DEAL:
        row, stock = board.stock[: len(board.columns)], board.stock[len(board.columns) :]
        dealt = tuple((*column, card) for column, card in zip(board.columns, row, strict=True))
        return replace(board, columns=dealt, stock=stock, name="")
    piles = _columns(board) | _cells(board)
    is_removal = move.target == HOME and board.rules.family == "spider"
    count = board.rules.ranks if is_removal else move.cards
    piles[move.source], moved = piles[move.source][:-count], piles[move.source][-count:]
    foundations, hole = list(board.foundations), board.hole
    if move.target != HOME:
        piles[move.target] += moved
    elif hole is None:
        foundations[suit_of(moved[0])] += 1
    else:
        hole = moved[0]
    columns = tuple(piles.values())[: len(board.columns)]
    cells = tuple(cell[0] if cell else None for cell in tuple(piles.values())[len(columns) :])
    face_down = tuple(
        min(hidden, max(0, len(column) - 1))
        for hidden, column in zip(board.face_down, columns, strict=False)
    )
    rules = board.rules
    if rules.cell_uses == 1 and move.source in CELL_NAMES and any(columns):
        # An empty cell would pass for an unused one. With the cell spent, the rest is Black Hole.
        rules, cells = make_rules("black-hole", ranks=rules.ranks, columns=rules.columns), ()
    return type(board)(rules, columns, cells, tuple(foundations), hole, board.stock, face_down)


def _columns(board: BoardState) -> dict[str, Pile]:
    return dict(zip(COLUMN_NAMES, board.columns, strict=False))


def _cells(board: BoardState) -> dict[str, Pile]:
    cells = zip(CELL_NAMES, board.cells, strict=False)
    return {name: () if card is None else (card,) for name, card in cells}


def _runs(pile: Pile, builds_on: Callable[[Card, Card], bool]) -> Iterator[Pile]:
    """Yields the runs at the end of the pile, the shortest first."""
    for size in range(1, len(pile) + 1):
        if size > 1 and not builds_on(pile[1 - size], pile[-size]):
            return
        yield pile[-size:]


def _freecell_moves(board: BoardState, metric: Metric) -> Iterator[Move]:
    rules, columns, cells = board.rules, _columns(board), _cells(board)
    free_cells = [name for name, cell in cells.items() if not cell]

    def takes(column: Pile, run: Pile) -> bool:
        spare_columns = 0 if rules.kings_only else board.columns.count(()) - (not column)
        most = (len(free_cells) + 1) << spare_columns if metric != "cards" else 1
        if column:
            return len(run) <= most and rules.builds_on(run[0], column[-1])
        return len(run) <= most and (not rules.kings_only or rank_of(run[0]) == rules.ranks)

    for source, pile in (columns | cells).items():
        if not pile:
            continue
        if rank_of(pile[-1]) == board.foundations[suit_of(pile[-1])] + 1:
            yield Move(source, HOME)
        for run, (target, column) in product(_runs(pile, rules.builds_on), columns.items()):
            if takes(column, run):
                yield Move(source, target, len(run))
        yield from (Move(source, cell) for cell in free_cells)


def _hole_moves(board: BoardState, metric: Metric) -> Iterator[Move]:
    assert board.hole is not None
    rules, columns, cells = board.rules, _columns(board), _cells(board)
    is_cell_shut = rules.cell_plays_last and any(board.columns)
    for source, pile in (columns if is_cell_shut else columns | cells).items():
        if not pile:
            continue
        if (rank_of(pile[-1]) - rank_of(board.hole)) % rules.ranks in (1, rules.ranks - 1):
            yield Move(source, HOME)
        yield from (Move(source, name) for name, cell in cells.items() if not cell)


def _spider_moves(board: BoardState, metric: Metric) -> Iterator[Move]:
    def continues_suit(card: Card, below: Card) -> bool:
        return suit_of(card) == suit_of(below) and rank_of(card) + 1 == rank_of(below)

    columns = _columns(board)
    for (source, pile), hidden in zip(columns.items(), board.face_down, strict=True):
        for run in _runs(pile[hidden:], continues_suit):
            if len(run) == board.rules.ranks:
                yield Move(source, HOME)
            for target, column in columns.items():
                if not column or rank_of(column[-1]) == rank_of(run[0]) + 1:
                    yield Move(source, target, len(run))
    if board.stock and all(board.columns):
        yield DEAL


_MOVES: Mapping[Family, Callable[[BoardState, Metric], Iterator[Move]]] = {
    "freecell": _freecell_moves,
    "hole": _hole_moves,
    "spider": _spider_moves,
}
