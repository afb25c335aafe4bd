"""Judges anyone's solution."""

from dataclasses import dataclass, field
from itertools import product
from typing import Any, Literal

from fewmoves.cards.board import Board
from fewmoves.cards.errors import InternalError
from fewmoves.cards.moves import Move, parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import check_choice
from fewmoves.formats.solutions.written import (
    ANY_CELL,
    AUTOPLAY_RULES,
    EMPTY_COLUMN_READINGS,
    Written,
)
from fewmoves.grading.conventions import Interpreter, Play
from fewmoves.verify.replay import find_fault, play_through

Outcome = Literal["won", "illegal", "unfinished", "no_solution"]


@dataclass(frozen=True, kw_only=True)
class Verdict:
    outcome: Outcome
    moves_written: int
    # The written move that is illegal, from 1.
    failed_move: int | None = None
    reason: str | None = None
    # The legal moves, with automatic ones filled in, and with runs expanded under `cards`.
    moves: tuple[str, ...] = ()
    # For each of `moves`, the written move that it is part of or follows: from 1, or 0 for none.
    written_numbers: tuple[int, ...] = ()
    # Each written move, as its author spelt it.
    written_moves: tuple[str, ...] = ()
    single_card_moves: int = 0
    metric: str = "cards"
    # How the solution was read.
    format: str
    autoplay: str = "none"
    empty_column: str = "one"
    notes: tuple[str, ...] = ()
    _start: Board = field(repr=False)

    @property
    def valid(self) -> bool:
        return self.outcome == "won"

    @property
    def position(self) -> Board:
        """The position after the legal moves."""
        plan = list(play_through(self._start, parse_moves(self.moves)))
        return plan[-1].after if plan else self._start

    def to_dict(self) -> dict[str, Any]:
        """The object that `fewmoves verify --json` prints."""
        names = "valid outcome moves_written single_card_moves failed_move reason metric format"
        record = {name: getattr(self, name) for name in names.split()}
        return record | {
            "autoplay": self.autoplay,
            "empty_column": self.empty_column,
            "notes": list(self.notes),
            "length": len(self.moves),
            "moves": list(self.moves),
        }


@dataclass(frozen=True)
class Conventions:
    """What overrides the guesses that the notation suggests."""

    autoplay: str = "auto"
    empty_column: str = "auto"

    def __post_init__(self) -> None:
        check_choice("autoplay rule", self.autoplay, ("auto", *AUTOPLAY_RULES))
        check_choice("reading", self.empty_column, ("auto", *EMPTY_COLUMN_READINGS))


GUESSED = Conventions()


def judge(problem: Problem, written: Written, conventions: Conventions = GUESSED) -> Verdict:
    board, metric = problem.board, problem.metric
    common: dict[str, Any] = {
        "moves_written": len(written.moves),
        "written_moves": tuple(written.spellings or map(str, written.moves)),
        "metric": metric,
        "format": written.format,
        "_start": board,
    }
    if written.gave_up:
        report = "the solver reports no solution, which does not prove that there is none"
        return Verdict(outcome="no_solution", reason=report, **common)
    if written.start not in (None, board.columns):
        mismatch = "the solution starts from another position than this board"
        return Verdict(outcome="illegal", reason=mismatch, **common)

    play, autoplay, empty_column = _best_play(board, written, conventions)
    numbered = play.whole if metric == "runs" else play.singles
    # The interpreter only proposes. The plain replay has the last word on what it made.
    fault = find_fault(problem, [move for _, move in numbered])
    failed_move, reason = play.done + 1, play.error or written.broken
    if fault and fault.move:
        if play.singles is not play.whole and not problem.constraints:
            raise InternalError(f"an expanded solution does not replay: {fault}")
        failed_move, reason = max(1, numbered[fault.move - 1][0]), fault.reason
        numbered = numbered[: fault.move - 1]
    notes = written.notes
    if empty_column == "search":
        notes += ("the counts of cards moved to empty columns were inferred",)
    if not play.is_complete:
        notes += ("not every reading of the counts could be tried",)
    return Verdict(
        outcome="illegal" if reason else "unfinished" if fault else "won",
        failed_move=failed_move if reason else None,
        reason=f"move {failed_move}: {reason}" if reason else fault and fault.reason,
        moves=tuple(str(move) for _, move in numbered),
        written_numbers=tuple(number for number, _ in numbered),
        single_card_moves=len(play.singles if metric == "runs" else numbered),
        autoplay=autoplay,
        empty_column=empty_column,
        notes=notes,
        **common,
    )


def _best_play(board: Board, written: Written, conventions: Conventions) -> tuple[Play, str, str]:
    autoplays = written.autoplay if conventions.autoplay == "auto" else [conventions.autoplay]
    readings = written.empty_column
    if conventions.empty_column != "auto":
        readings = [conventions.empty_column]
    is_literal = [*autoplays] == ["none"] and written.format != "macroxue"
    if board.rules.family != "freecell" or (is_literal and all(map(_is_plain, written.moves))):
        numbered = list(enumerate(written.moves, 1))
        return Play(numbered, numbered, len(numbered)), "none", "one"
    best: tuple[Play, str, str] | None = None
    for reading, autoplay in product(readings, autoplays):
        play = Interpreter(board, written, autoplay, reading).read()
        if best is None or play.merit > best[0].merit:
            best = play, autoplay, reading
        best[0].is_complete &= play.is_complete or best[0].merit[0]
        if play.merit[0]:
            break
    assert best is not None
    return best


def _is_plain(move: Move) -> bool:
    return move.cards == 1 and move.target != ANY_CELL
