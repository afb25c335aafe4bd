"""Judges anyone's solution."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Literal

from fewmoves.cards.board import Board
from fewmoves.cards.errors import InternalError
from fewmoves.cards.moves import parse_moves
from fewmoves.cards.play import after
from fewmoves.cards.problem import Problem
from fewmoves.formats.pddl.plans import why_misstated
from fewmoves.formats.solutions.conventions import GUESSED, Convention, Conventions, Play, describe
from fewmoves.formats.solutions.interpreter import Interpreter
from fewmoves.formats.solutions.written import ANY_CELL, Written
from fewmoves.verify.replay import find_fault, play_through

Outcome = Literal["won", "illegal", "unfinished", "no_solution", "unreadable"]


@dataclass(frozen=True, kw_only=True)
class Verdict:
    outcome: Outcome
    moves_written: int
    # The written move that is illegal, from 1.
    failed_move: int | None = None
    reason: str | None = None
    # The written move that wins. Any after it are left out of `moves`.
    winning_move: int | None = None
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
        return replace(reduce(after, parse_moves(self.moves), self._start), name=self._start.name)

    def to_dict(self) -> dict[str, Any]:
        """The object that `fewmoves verify --json` prints."""
        names = "valid outcome moves_written single_card_moves failed_move reason metric format"
        record = {name: getattr(self, name) for name in names.split()}
        return record | {
            "winning_move": self.winning_move,
            "autoplay": self.autoplay,
            "empty_column": self.empty_column,
            "notes": list(self.notes),
            "length": len(self.moves),
            "moves": list(self.moves),
        }


def judge(problem: Problem, written: Written, conventions: Conventions = GUESSED) -> Verdict:
    unplayed = Verdict(
        outcome="illegal",
        moves_written=len(written.moves),
        written_moves=tuple(written.spellings or map(str, written.moves)),
        metric=problem.metric,
        format=written.format,
        notes=written.notes,
        _start=problem.board,
    )
    if written.unreadable:
        return replace(unplayed, outcome="unreadable", reason=written.unreadable)
    if written.gave_up:
        report = "the solver reports no solution, which does not prove that there is none"
        return replace(unplayed, outcome="no_solution", reason=report)
    if not may_start_from(problem.board, written):
        return replace(unplayed, reason="the solution starts from another position than this board")
    tried = conventions.to_try(problem.board, written)
    play = _best_play(problem, written, tried)
    if written.format == "pddl":
        play = _as_far_as_stated(problem.board, play, written)
    verdict = _checked(problem, play, written.broken, unplayed)
    return replace(verdict, notes=(*written.notes, *_notes(verdict, play, tried)))


def may_start_from(board: Board, written: Written) -> bool:
    if written.start is None:
        return True
    # Moves that name their cards mean the same in any order of the columns.
    if written.cards:
        return sorted(written.start.columns) == sorted(board.columns)
    return written.start.columns == board.columns


def _best_play(problem: Problem, written: Written, tried: list[Convention]) -> Play:
    is_literal = (
        all(convention.autoplay == "none" for convention in tried)
        and written.format != "macroxue"
        and not written.cards
        and all(move.cards == 1 and move.target != ANY_CELL for move in written.moves)
    )
    if is_literal or problem.board.rules.family != "freecell":
        numbered = list(enumerate(written.moves, 1))
        return Play(Convention(), numbered, numbered, len(numbered))
    plays = []
    for convention in tried:
        plays.append(Interpreter(problem.board, written, convention).read())
        if plays[-1].is_exact_win:
            break
    best = max(plays, key=lambda play: play.merit)
    return replace(best, is_complete=best.is_won or all(play.is_complete for play in plays))


def _as_far_as_stated(board: Board, play: Play, written: Written) -> Play:
    """Ends the play at the first action whose other parameters are not those of its move."""
    moves = play_through(board, [move for _, move in play.whole])
    for done, (played, spelling) in enumerate(zip(moves, written.spellings, strict=False)):
        if error := why_misstated(spelling, played):
            whole = play.whole[:done]
            return replace(play, singles=[*whole], whole=whole, done=done, error=error)
    return play


def _checked(problem: Problem, play: Play, broken: str | None, unplayed: Verdict) -> Verdict:
    """The interpreter only proposes. The plain replay has the last word on what it made."""
    numbered = play.whole if problem.metric == "runs" else play.singles
    done, error = play.done, play.error or broken
    fault = find_fault(problem, [move for _, move in numbered])
    if fault and fault.move:
        if play.singles is not play.whole and not problem.constraints:
            raise InternalError(f"an expanded solution does not replay: {fault}")
        done, error = max(0, numbered[fault.move - 1][0] - 1), fault.reason
        numbered = numbered[: fault.move - 1]
        fault = find_fault(problem, [move for _, move in numbered])
    verdict = replace(
        unplayed,
        moves=tuple(str(move) for _, move in numbered),
        written_numbers=tuple(number for number, _ in numbered),
        single_card_moves=len(play.singles if problem.metric == "runs" else numbered),
        autoplay=play.convention.autoplay,
        empty_column=play.convention.empty_column,
    )
    if not fault and (done or not error):
        return replace(verdict, outcome="won", winning_move=done)
    if error:
        return replace(verdict, failed_move=done + 1, reason=f"move {done + 1}: {error}")
    return replace(verdict, outcome="unfinished", reason=fault and fault.reason)


def _notes(verdict: Verdict, play: Play, tried: list[Convention]) -> Iterator[str]:
    if verdict.winning_move and (extra := verdict.moves_written - verdict.winning_move):
        follow = "move follows" if extra == 1 else "moves follow"
        yield f"the game is won at move {verdict.winning_move}, and {extra} more {follow}"
    if play.convention.waits:
        yield "no card went home by itself until after the first move, as in FreeCell Pro"
    if play.convention.empty_column == "search":
        yield "the counts of cards moved to empty columns were inferred"
    if not play.is_complete:
        yield "not every reading of the counts could be tried"
    if not verdict.valid and len(tried) > 1 and play.singles is not play.whole:
        yield f"no convention wins; tried {describe(tried)}"
