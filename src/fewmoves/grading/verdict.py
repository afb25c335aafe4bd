"""Judges anyone's solution."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any, Literal

from fewmoves.cards.autoplay import fit_numbered, write_out
from fewmoves.cards.board import Board
from fewmoves.cards.errors import InputError, InternalError
from fewmoves.cards.moves import Move, spell_plan
from fewmoves.cards.position import board_after
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import autoplay_for, choose_autoplay
from fewmoves.choices import AUTOPLAY_RULES
from fewmoves.formats.solutions.conventions import GUESSED, Convention, Conventions, Play, describe
from fewmoves.formats.solutions.interpreter import (
    MOVES_PER_POLL,
    best_play,
    play_with_counts,
    with_counts_implied,
)
from fewmoves.formats.solutions.pddl_plans import why_misstated
from fewmoves.formats.solutions.solution import ANY_CELL, IMPLIED, LISTED, Written
from fewmoves.formats.words import plural
from fewmoves.verify.replay import Fault, find_fault, is_plain_win, play_through, referee_plan

Outcome = Literal["won", "illegal", "unfinished", "no_solution", "unreadable", "unchecked"]
# The outcomes that are the solver's fault. Giving up is none.
FAULTS: tuple[Outcome, ...] = ("illegal", "unfinished", "unreadable")
# Called during a long replay. It raises to stop that.
Poll = Callable[[], None]


class JudgingStoppedError(Exception):
    """`should_stop` returned true before `judge` had reached a verdict."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Verdict:
    """What replaying a solution showed.

    Attributes:
        outcome: "won", "illegal", "unfinished", "no_solution", "unreadable", or "unchecked" if a
            limit stopped the replay.
        moves_written: How many moves the author wrote.
        failed_move: The written move that is illegal, from 1.
        reason: Why the solution does not win.
        error: For an unreadable solution, the error that `reason` words.
        claims_unsolvable: The solver did not just give up, but wrote that no solution exists.
        winning_move: The written move that wins. Any after it are left out of `moves`.
        moves: The legal moves, with automatic ones filled in, and under `cards` with the runs
            that need room expanded. Under `player` it has only the player's own.
        written_numbers: For each of `moves`, the written move that it is part of or follows: from
            1, or 0 for none.
        written_moves: Each written move, as its author spelt it.
        single_card_moves: The length with every run moved card by card. A run that needs no room,
            as in Relaxed FreeCell, still counts as one move.
        metric: How `moves` counts a run.
        format: The notation that was read.
        autoplay: The autoplay rule under which it was read.
        empty_column: How many cards went to an empty column when no count was given.
        notes: Remarks on the reading.
        plan: `moves` again, each as its source, its target and its number of cards.
    """

    outcome: Outcome
    moves_written: int
    failed_move: int | None = None
    reason: str | None = None
    error: InputError | None = field(default=None, repr=False, compare=False)
    claims_unsolvable: bool = False
    winning_move: int | None = None
    moves: tuple[str, ...] = ()
    written_numbers: tuple[int, ...] = ()
    written_moves: tuple[str, ...] = ()
    single_card_moves: int = 0
    metric: str = "cards"
    format: str
    autoplay: str = "none"
    empty_column: str = "one"
    notes: tuple[str, ...] = ()
    plan: tuple[Move, ...] = field(default=(), repr=False)
    _start: Board = field(repr=False)

    @property
    def valid(self) -> bool:
        """Whether the solution wins."""
        return self.outcome == "won"

    @property
    def all_moves(self) -> tuple[str, ...]:
        """The legal moves, with the automatic ones under any metric."""
        return spell_plan(write_out(self.problem, self.plan), self._start.rules)

    @property
    def position(self) -> Board:
        """The position after the legal moves."""
        board = board_after(self._start, write_out(self.problem, self.plan))
        return replace(board, name=self._start.name)

    @property
    def problem(self) -> Problem:
        # The problem under which `plan` replays. A docstring would put this in the API's reference.
        if self.metric != "player":
            return Problem(self._start, "runs")
        return Problem(self._start, "player", autoplay=choose_autoplay(self.autoplay, "player"))

    def to_dict(self) -> dict[str, Any]:
        """Returns the object that `fewmoves verify --json` prints."""
        return {
            "valid": self.valid,
            "outcome": self.outcome,
            "moves_written": self.moves_written,
            "single_card_moves": self.single_card_moves,
            "failed_move": self.failed_move,
            "reason": self.reason,
            "metric": self.metric,
            "format": self.format,
            "board": self._start.name or None,
            **self._start.rules.options(),
            "claims_unsolvable": self.claims_unsolvable,
            "winning_move": self.winning_move,
            "autoplay": self.autoplay,
            "empty_column": self.empty_column,
            "notes": list(self.notes),
            "length": len(self.moves),
            "moves": list(self.moves),
        }


def judge(
    problem: Problem,
    written: Written,
    conventions: Conventions = GUESSED,
    should_stop: Callable[[], object] | None = None,
) -> Verdict:
    """Replays a solution under each convention that it may follow, until one wins.

    Args:
        problem: The board, the metric and the side constraints. Its autoplay must be "none".
        written: The solution, as it was read for that board.
        conventions: The user's choice among the conventions.
        should_stop: Asked after every few hundred moves.

    Raises:
        JudgingStoppedError: `should_stop` returned true.
    """

    def poll() -> None:
        if should_stop and should_stop():
            raise JudgingStoppedError

    rules = problem.board.rules
    # This refuses an autoplay rule in a game that has none.
    autoplay_for(rules, "cards", conventions.autoplay)
    if written.unreadable:
        error = written.unreadable
        return _verdict(problem, written, outcome="unreadable", reason=str(error), error=error)
    if written.gave_up:
        reason = "the solver reports no solution, which does not prove that there is none"
        if written.claims_unsolvable:
            reason = "the solver calls the deal unsolvable, which is no proof"
        # The verdict keeps the solver's autoplay rule, since its claim is only about that game.
        is_stated = conventions.autoplay == "auto" and written.autoplay[0] != "none"
        rule = choose_autoplay(
            written.autoplay[0] if is_stated else conventions.autoplay, problem.metric
        )
        # Neither solver of Klondike prints its draw, and a deal may be lost with only one of them.
        has_draw = written.claims_unsolvable and rules.kind == "klondike"
        notes = [f"the claim is taken to be for a draw of {rules.draw}"] if has_draw else []
        return _verdict(
            problem, written, outcome="no_solution", reason=reason, autoplay=rule, notes=notes
        )
    if rules.kind != "open":
        try:
            play = play_with_counts(problem.board, written, conventions, poll)
        except InputError as error:
            return _verdict(problem, written, outcome="unreadable", reason=str(error), error=error)
        return _with_draw_noted(_checked(problem, written, play, [], poll), written, poll)
    if problem.metric == "player":
        conventions = replace(conventions, likeliest=choose_autoplay(None, "player"))
    tried = conventions.to_try(problem.board, written)
    if problem.metric == "player":
        # A first move that comes before the greedy rule's may not be playable under that rule.
        tried = [each for each in tried if not (each.waits and each.autoplay == "greedy")]
    is_guessing = conventions.autoplay == "auto"
    # The user may say that counts are left out, but moves that win as they stand need none.
    is_longest = conventions.empty_column == "longest" and written.format == "golf"
    lacks_counts = is_longest and written.counts() == {1}
    if lacks_counts and not best_play(problem.board, written, tried, poll).is_won:
        written = with_counts_implied(written)
    verdict = _judge_literally(problem, written, tried, poll)
    if verdict and not (verdict.failed_move and written.may_omit_autoplay and is_guessing):
        if verdict.failed_move and written.format == "golf" and is_guessing:
            return _with_autoplay_noted(verdict, problem.board, written, poll)
        return verdict
    play = best_play(problem.board, written, tried, poll)
    if play.error and conventions.autoplay not in ("auto", "none"):
        play = _written_out(problem.board, written, conventions, poll, play)
    if play.error and not play.is_won and written.may_omit_autoplay and is_guessing:
        play = _win_with_autoplay(problem.board, written, poll) or play
    if written.format == "pddl":
        play = _as_far_as_stated(problem.board, play, written, poll)
    return _checked(problem, written, play, tried, poll)


def game_of(problem: Problem, verdict: Verdict, conventions: Conventions) -> Problem:
    """Returns the problem under the autoplay rule that the solution is to be graded under.

    For the `player` metric that is the rule that it was written for. For the others, only the
    greedy rule changes an optimum. It counts if the user names it, and the moves keep to it.
    """
    if problem.metric == "player":
        return replace(problem, autoplay=verdict.problem.autoplay)
    rule = verdict.autoplay if verdict.outcome == "no_solution" else conventions.autoplay
    if rule != "greedy" or problem.constraints:
        return problem
    greedy = replace(problem, autoplay="greedy")
    fault = find_fault(greedy, verdict.plan)
    return problem if fault and fault.move else greedy


def _judge_literally(
    problem: Problem, written: Written, tried: list[Convention], poll: Poll
) -> Verdict | None:
    """Returns the verdict if the moves imply nothing more, which spares the interpreter's time."""
    moves = written.moves
    if written.format == "macroxue" or written.cards:
        return None
    counts = written.counts()
    has_implied = IMPLIED in counts
    if max(counts, default=1) > 1 or tried[0].autoplay != "none":
        return None
    if has_implied and tried[0].empty_column != "one":
        return None
    plan = [*map(_single, moves)] if has_implied else list(moves)
    has_other_readings = has_implied or any(each.autoplay != "none" for each in tried)
    convention = tried[0] if has_other_readings else Convention()
    if plan and is_plain_win(problem, plan):
        # The first convention moves single cards. Since that wins, no other need be tried.
        return _verdict(
            problem,
            written,
            outcome="won",
            winning_move=len(plan),
            plan=tuple(plan),
            written_numbers=_shared(tuple(range(1, len(plan) + 1))),
            single_card_moves=len(plan),
            empty_column=convention.empty_column,
            notes=_notes(written, Play(convention), [], len(plan)),
        )
    if has_other_readings or any(move.target == ANY_CELL for move in moves):
        return None
    numbered = list(enumerate(plan, 1))
    return _checked(problem, written, Play(convention, numbered, numbered, len(plan)), [], poll)


def _written_out(
    board: Board, written: Written, conventions: Conventions, poll: Poll, failed: Play
) -> Play:
    """Tries the reading in which the rule's moves are all written, each where the rule makes it."""
    plainly = replace(conventions, autoplay="none").to_try(board, written)
    play = best_play(board, written, plainly, poll)
    problem = Problem(board, "runs", autoplay=choose_autoplay(conventions.autoplay, "runs"))
    fault = _find_fault_polling(problem, play.whole, poll)
    # Where the notation usually omits automatic moves, an unfinished game does not show that they
    # were written out. So this reading is then taken only if it wins.
    may_be_partial = tuple(written.autoplay) == ("none",)
    if play.error or (fault and (fault.move or not may_be_partial)):
        return failed
    return replace(play, convention=play.convention._replace(autoplay=conventions.autoplay))


def _win_with_autoplay(board: Board, written: Written, poll: Poll) -> Play | None:
    """Returns the play under the first autoplay rule with which the moves win, if there is one."""
    tried = [Convention(rule) for rule in AUTOPLAY_RULES if rule != "none"]
    play = best_play(board, written, tried, poll)
    return play if play.is_exact_win else None


def _with_autoplay_noted(verdict: Verdict, board: Board, written: Written, poll: Poll) -> Verdict:
    """Adds a note to an illegal verdict if the same moves would win under an autoplay rule."""
    win = _win_with_autoplay(board, written, poll)
    if not win:
        return verdict
    note = f"these moves win with {win.convention.autoplay} autoplay; name that rule to allow it"
    return replace(verdict, notes=(*verdict.notes, note))


def _with_draw_noted(verdict: Verdict, written: Written, poll: Poll) -> Verdict:
    """Adds a note to an illegal verdict if the same moves would win with another draw."""
    board = verdict.problem.board
    for draw in {*board.rules.choices("draw")} - {board.rules.draw} if verdict.failed_move else ():
        other = replace(board, rules=replace(board.rules, draw=draw))
        if play_with_counts(other, written, GUESSED, poll).is_won:
            note = f"these moves win with a draw of {draw}; name that draw to allow it"
            return replace(verdict, notes=(*verdict.notes, note))
    return verdict


@lru_cache(maxsize=4096)
def _single(move: Move) -> Move:
    return move._replace(cards=1)


def _as_far_as_stated(board: Board, play: Play, written: Written, poll: Poll) -> Play:
    """Ends the play at the first action whose other parameters are not those of its move."""
    moves = play_through(board, _polling(play.whole, poll))
    for done, (played, spelling) in enumerate(zip(moves, written.spellings, strict=False)):
        if error := why_misstated(spelling, played):
            whole = play.whole[:done]
            return replace(play, singles=[*whole], whole=whole, done=done, error=error)
    return play


def _polling(numbered: list[tuple[int, Move]], poll: Poll) -> Iterator[Move]:
    for start in range(0, len(numbered), MOVES_PER_POLL):
        if start:
            poll()
        yield from [move for _, move in numbered[start : start + MOVES_PER_POLL]]


def _find_fault_polling(
    problem: Problem, numbered: list[tuple[int, Move]], poll: Poll
) -> Fault | None:
    """As `find_fault`, but a time limit or Ctrl-C can stop the referee between moves."""
    if is_plain_win(problem, [move for _, move in numbered]):
        return None
    return referee_plan(problem, _polling(numbered, poll))


def _checked(
    problem: Problem, written: Written, play: Play, tried: list[Convention], poll: Poll
) -> Verdict:
    """Replays the interpreter's moves with the verifier, which has the last word."""
    numbered = play.singles if problem.metric == "cards" else play.whole
    done, error = play.done, play.error or written.broken
    fault = _find_fault_polling(problem, numbered, poll)
    if fault and fault.move:
        if play.singles is not play.whole and not problem.constraints:
            raise InternalError(f"an expanded solution does not replay: {fault}")
        done, error = max(0, numbered[fault.move - 1][0] - 1), fault.reason
        numbered = numbered[: fault.move - 1]
        fault = _find_fault_polling(problem, numbered, poll)
    is_won = not fault and bool(done or not error)
    if is_won:
        ending: dict[str, Any] = {"outcome": "won", "winning_move": done}
    elif error:
        reason = f"move {done + 1}: {error}"
        ending = {"outcome": "illegal", "failed_move": done + 1, "reason": reason}
    else:
        ending = {"outcome": "unfinished", "reason": fault and fault.reason}
    rule = play.convention.autoplay
    if problem.metric == "player" and rule != "none":
        rule = choose_autoplay(None if rule == LISTED else rule, "player")
        numbered = list(fit_numbered(replace(problem, autoplay=rule), numbered))
    return _verdict(
        problem,
        written,
        plan=tuple([move for _, move in numbered]),
        written_numbers=_shared(tuple([number for number, _ in numbered])),
        single_card_moves=len(numbered if problem.metric == "cards" else play.singles),
        autoplay=rule,
        empty_column=play.convention.empty_column,
        notes=_notes(written, play, tried, done if is_won else None),
        **ending,
    )


def _verdict(
    problem: Problem,
    written: Written,
    *,
    plan: tuple[Move, ...] = (),
    notes: Iterable[str] = (),
    **fields: Any,
) -> Verdict:
    """Returns a verdict that shares its strings and tuples with others, since a run has many."""
    rules = problem.board.rules
    moves = spell_plan(plan, rules)
    spellings = tuple(written.spellings or spell_plan(written.moves, rules))
    return Verdict(
        moves_written=len(written.moves),
        moves=moves,
        plan=plan,
        written_moves=moves if spellings == moves else tuple(map(sys.intern, spellings)),
        claims_unsolvable=written.claims_unsolvable,
        metric=problem.metric,
        format=written.format,
        notes=(*written.notes, *notes),
        _start=problem.board,
        **fields,
    )


def _shared(numbers: tuple[int, ...]) -> tuple[int, ...]:
    """Saves memory: most verdicts' numbers just count up from 1, and those share one tuple."""
    counting = _counting_to(len(numbers)) if len(numbers) < 1000 else None
    return counting if counting is not None and numbers == counting else numbers


@cache
def _counting_to(last: int) -> tuple[int, ...]:
    return tuple(range(1, last + 1))


def _notes(
    written: Written, play: Play, tried: list[Convention], winning_move: int | None
) -> Iterator[str]:
    if winning_move and (extra := len(written.moves) - winning_move):
        follow = "move follows" if extra == 1 else "moves follow"
        yield f"the game is won at move {winning_move}, and {extra} more {follow}"
    if play.unwritten_removals:
        yield f"the game removed {plural(len(play.unwritten_removals), 'finished run')} by itself"
    if [move for _, move in play.whole if move.cards > 1] and written.counts() <= {1}:
        yield "the moves give no counts, so those of the runs were worked out"
    if written.has_false_sequences and (sizes := play.false_sequences()):
        yield (
            f"{plural(len(sizes), 'written move')} carried mixed suits by way of empty columns, "
            f"which is counted as {sum(sizes)} moves of runs"
        )
    if play.convention.waits:
        yield "no card went home by itself until after the first move, as in FreeCell Pro"
    if play.convention.empty_column == "search":
        yield "the counts of cards moved to empty columns were inferred"
    if not play.is_complete:
        yield "not every reading of the counts could be tried"
    if winning_move is None and len(tried) > 1:
        yield f"no convention wins; tried {describe(tried)}"
