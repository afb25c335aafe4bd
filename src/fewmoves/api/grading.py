"""Grading a whole solver."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any, TypeVar, Unpack

from fewmoves.api.problems import BoardLike, Deals, as_board, as_deal_list, rules_of
from fewmoves.arguments import checks_arguments
from fewmoves.cards.constraints import Constraints, read_constraints
from fewmoves.cards.errors import InputError, Remedy, errors_at
from fewmoves.files import keeping_result, replacing_text
from fewmoves.formats.card_names import parse_card
from fewmoves.formats.deal_lists import read_deal_list
from fewmoves.formats.text import read_text, source_name
from fewmoves.grading.comparison import EarlierRun
from fewmoves.grading.gradebook import Demands, Gradebook, GradeRowMaker
from fewmoves.grading.grader import Grader
from fewmoves.grading.grades import Grade
from fewmoves.grading.pairing import (
    Pair,
    Pairing,
    is_pattern,
    pair_with_board,
    pair_with_deals,
    pair_with_files,
)
from fewmoves.limits import Limits
from fewmoves.options import GradeOptions
from fewmoves.paths import InputPath, OutputPath
from fewmoves.planner.budget import Budget
from fewmoves.planner.parallel import NoItem, run_on_threads, without_blocking
from fewmoves.stopping import StopToken, interruptible

Answer = TypeVar("Answer")

_MAX_EARLIER_RUN_BYTES = 1 << 30


@checks_arguments
def grade(
    solutions: InputPath,
    *,
    board: BoardLike | None = None,
    deals: Deals | None = None,
    gap: bool = False,
    table: bool = False,
    max_gap: int | None = None,
    max_mean_gap: float | None = None,
    min_solved: float | None = None,
    max_worse: int | None = None,
    against: InputPath | None = None,
    csv: OutputPath | None = None,
    on_grade: Callable[[Grade], None] | None = None,
    keep_grades: bool = True,
    **options: Unpack[GradeOptions],
) -> Gradebook:
    """Replays many solutions, and grades them against the optimum.

    The boards that are solved at once share the memory limit, and the other limits hold for each.
    `on_progress` is called only if there is just one board.

    Args:
        solutions: Their text, the `Path` of a file, or a pattern of files such as `out/{}.sol`.
        board: The board that they are all for.
        deals: Or their deals, as `run_batch` takes them. With neither,
            each solution names its own deal.
        gap: Solve each board too, and the position that an unfinished game has reached.
        table: Take the optima of Microsoft's deals from the published table, and solve the rest.
        max_gap: Fail if a solution exceeds the optimum by more, or a winnable deal has none.
            Without `gap`, a board is solved only until that is decided.
        max_mean_gap: Fail if the mean gap is wider. It implies `gap`.
        min_solved: Fail if a smaller share of the deals, from 0 to 1, is solved.
        max_worse: Fail if more deals are worse than in the run of `against`.
        against: A file with an earlier run's JSON, to compare with.
        csv: A file to write a row for each deal to.
        on_grade: Gets each `Grade`, in order, as soon as it is known.
        keep_grades: With False the gradebook keeps only their rows, which need far less memory.

    Returns:
        A `Grade` for each solution, with the totals and whether the gates are `passed`.

    Raises:
        InputError: An argument is not valid, or no solution can be read.
        OutputError: The CSV file could not be written.
        Interrupted: Ctrl-C stopped the work. It carries the `Gradebook` so far.
    """
    wants_gaps = gap or max_mean_gap is not None
    solves = wants_gaps or table or max_gap is not None
    decides_gap = None if wants_gaps else max_gap
    grader = Grader.of(options, solves=solves, uses_table=table, decides_gap=decides_gap)
    request, demands = grader.request, Demands(max_gap, max_mean_gap, min_solved, max_worse)
    if max_worse is not None and against is None:
        raise InputError("there is no earlier run to be worse than", Remedy("against"))
    stated_constraints = _as_json(request.constraints)
    earlier = None
    if against is not None:
        with errors_at(source=source_name(against)):
            text = read_text(against, _MAX_EARLIER_RUN_BYTES)
            earlier = EarlierRun.read(text, request.metric, stated_constraints)
    pairing = pair_solutions(solutions, board, deals, options)

    def grade_one(pair: Pair, budget: Budget) -> Grade:
        return grader.grade(*pair, budget, options["on_progress"] if pairing.is_single else None)

    def grade_unsolved(pair: Pair, budget: Budget) -> Grade | None:
        return grader.grade_without_solving(*pair, budget)

    def work(stop: StopToken) -> Gradebook:
        grades, rows, maker = [], [], GradeRowMaker()
        at_once = grade_unsolved if table or not solves else None
        for item in work_on_each(grade_one, pairing, request.limits, stop, at_once):
            rows.append(row := maker.row_of(item))
            if earlier and against:
                with errors_at(source=source_name(against)):
                    earlier.require_same_rules(item, row.deal, row["board_id"])
            if keep_grades:
                grades.append(item)
            if on_grade:
                stop.catching_interrupts(on_grade, item)
        book = Gradebook(
            tuple(grades),
            tuple(rows),
            pairing.missing,
            pairing.missing_deals,
            demands,
            earlier,
            stated_constraints,
            is_complete=pairing.is_single or not stop.is_set(),
        )
        if csv is not None:
            with keeping_result(book), replacing_text(Path(csv)) as file:
                book.write_csv(file)
        return book

    return interruptible(work)


def pair_solutions(
    solutions: str | os.PathLike[str],
    board: BoardLike | None,
    deals: Deals | None,
    options: Mapping[str, Any],
) -> Pairing:
    """Pairs the solutions with `board`, with `deals`, or else with the deals that they name."""
    (rules, given), notation = rules_of(options), options["format"]
    listed = None if deals is None else read_deal_list(as_deal_list(deals), rules, keep_order=True)
    if listed is not None and is_pattern(solutions):
        pairing = pair_with_files(listed, os.fspath(solutions), notation)
    elif board is not None:
        pairing = Pairing(pair_with_board(as_board(board), solutions, notation))
    else:
        pairing = pair_with_deals(rules, listed, solutions, notation, given)
    first = list(islice(pairing.pairs, 2))
    pairing.pairs, pairing.is_single = chain(first, pairing.pairs), len(first) == 1
    return pairing


def work_on_each(
    work: Callable[[Pair, Budget], Answer],
    pairing: Pairing,
    limits: Limits,
    stop: StopToken,
    at_once: Callable[[Pair, Budget], Answer | None] | None = None,
) -> Iterator[Answer]:
    """Yields the answer for each pair, in order. A single one gets every job, and many one each.

    `at_once` answers in place of `work` until it returns None. That spares the trips to a thread,
    which take longer than a replay.
    """
    if pairing.is_single:
        yield work(next(pairing.pairs), Budget(limits, stop))
        return
    limits_of_each = limits.for_each_job()
    # The input may be a pipe, and waiting for it must not keep Ctrl-C from ending the run.
    waiting = takewhile(lambda _: not stop.is_set(), without_blocking(pairing.pairs))
    first = []
    if at_once:
        for pair in (item for item in waiting if not isinstance(item, NoItem)):
            if (answer := at_once(pair, Budget(limits_of_each, stop))) is None:
                first.append(pair)
                break
            yield answer
    answers = run_on_threads(
        lambda pair, token: work(pair, Budget(limits_of_each, token)),
        chain(first, waiting),
        limits.jobs,
        stop,
    )
    with closing(answers):
        yield from answers


def _as_json(constraints: Constraints | None) -> dict[str, Any] | None:
    """Spells side constraints in one way, so that two runs' can be compared."""
    checked = read_constraints(constraints, parse_card).in_order()
    return checked.to_dict() if checked else None
