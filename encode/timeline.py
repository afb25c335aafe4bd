"""The literals that describe one position of open columns, and one step to the next."""

from dataclasses import dataclass

from fewmoves.cards.card import Card


@dataclass
class State:
    # The card lies on a card, on a floor or in a cell.
    at: dict[Card, dict[int, int]]
    home: dict[Card, int]
    # The card makes no detour from now on. A run may still carry it.
    settled: dict[Card, int]
    # Another card lies on it.
    covered: dict[Card, int]


@dataclass
class Step:
    # The card goes into a cell, before anything else happens.
    dug: dict[Card, int]
    # The card makes the step's column move, alone or at the head of a run.
    moves: dict[Card, int]
    # The card goes along in that run. This is false unless runs are unlimited.
    carried: dict[Card, int]
    # The column move lands on this card, or on a floor. Without one, this card goes home.
    aim: dict[int, int]
    # The card is dug, moves, is carried or is the aim, so what lies on it is dug or carried.
    bared: dict[Card, int]
    # The card is in a cell once the digging is done.
    held: dict[Card, int]
    # One of these literals is true if a card with a lower number makes the column move.
    lower: dict[Card, list[int]]
    has_column_move: int
    has_dig: int
    # The column move carries at least one card.
    has_run: int


@dataclass
class Transition:
    before: State
    step: Step
    after: State
    # Some card goes home in the step.
    sends_home: int
    # Every cell is in use once the digging is done. None where the cells are not counted exactly.
    fills_cells: int | None
