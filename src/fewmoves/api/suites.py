"""Suites of benchmark formulas, at and around the optima of many deals."""

import json
import operator
import re
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Unpack, get_args

from fewmoves.api.formulas import MAX_HORIZON, encodable, families_left_out, write_formula
from fewmoves.api.problems import Deals, as_deal_list, rules_of
from fewmoves.arguments import checks_arguments
from fewmoves.batch.suite import (
    MANIFEST,
    VERSION,
    Suite,
    SuiteFormula,
    answer_at,
    earlier_formulas,
    file_name,
    write_manifest,
)
from fewmoves.cards.constraints import read_constraints
from fewmoves.cards.errors import InputError, check_choice, errors_at
from fewmoves.cards.problem import Problem
from fewmoves.encode.export import length_at_no_cost
from fewmoves.files import FilePath, keeping_result, make_folder
from fewmoves.formats.boards.reading import board_from_text
from fewmoves.formats.card_names import parse_card
from fewmoves.formats.deal_lists import DealKey, DealList, read_deal_list
from fewmoves.formats.words import listing, why_stopped
from fewmoves.options import EncodeOptions, FormulaFormat, SuiteOptions
from fewmoves.paths import SUITE
from fewmoves.planner.budget import Budget
from fewmoves.planner.result import Result
from fewmoves.request import Request
from fewmoves.stopping import StopToken, interruptible

Compression = Literal["xz", "gz", "bz2"]

_SUFFIXES = {"dimacs": ".cnf", "wcnf": ".wcnf", "wcnf-2022": ".wcnf", "cpsat": ".pbtxt"}
_SECONDS_BETWEEN_MANIFESTS = 1.0


@checks_arguments
def write_suite(
    deals: Deals,
    folder: Annotated[FilePath, SUITE],
    *,
    below: str | int | Iterable[int] | None = None,
    format: FormulaFormat | None = None,
    compress: Compression | None = None,
    on_progress: Callable[[Suite], None] | None = None,
    **options: Unpack[SuiteOptions],
) -> Suite:
    """Proves each deal's optimum, and writes formulas around it with a manifest of their answers.

    A deal that is lost, or that a limit leaves open, gets no formula. The limits hold for each
    search, and the jobs share the memory. A rerun keeps what the folder has, and adds the rest.

    Args:
        deals: Deal numbers; or text such as "1-100"; or a file with a deck or a number on each
            line.
        folder: The folder for the formulas and manifest.csv. It is made if it is missing.
        below: How far each formula's horizon is below the optimum, by default 1,0: the last
            unsatisfiable formula and the first satisfiable one. A negative number is above it.
        format: As for `encode_formula`; by default "dimacs".
        compress: Compress each formula of a suite: "xz", "gz" or "bz2".
        on_progress: Gets the suite so far, after each deal.

    Returns:
        The manifest's rows, and what was left out.

    Raises:
        InputError: An argument is not valid, or the folder holds another suite.
        OutputError: A file could not be written. The manifest lists those before it.
        Interrupted: Ctrl-C stopped the work. The manifest lists the formulas so far.
    """
    listed = read_deal_list(as_deal_list(deals), rules_of(options)[0])
    format = format or "dimacs"
    suffix = _SUFFIXES[check_choice("format", format, get_args(FormulaFormat))]
    if compress is not None:
        suffix += "." + check_choice("compression", compress, get_args(Compression))
    # The names in `without` are the formula's, so the search keeps all its reductions.
    request = Request.of(options, autoplay="none", without=None)
    given: Any = options
    encoding: Any = {name: given[name] for name in EncodeOptions.__annotations__}
    maker = _SuiteMaker(listed, Path(folder), _offsets(below), format, suffix, encoding, request)
    return interruptible(lambda stop: maker.make(stop, on_progress))


def _offsets(below: str | int | Iterable[int] | None) -> list[int]:
    """Reads the option `below`, and returns its numbers in the order of rising horizons."""
    items: Iterable[Any] = [1, 0] if below is None else [below] if isinstance(below, int) else below
    try:
        if isinstance(below, str):
            items = map(int, re.findall(r"[^\s,]+", below))
        offsets = sorted(set(map(operator.index, items)), reverse=True)
    except (TypeError, ValueError):
        offsets = []
    if not offsets or max(map(abs, offsets)) > MAX_HORIZON:
        raise InputError(
            f"below takes whole numbers of up to {MAX_HORIZON}, such as 1,0, and not {below!r:.40}"
        )
    return offsets


class _Solved(NamedTuple):
    deal: DealKey
    problem: Problem
    result: Result
    # For each horizon that is to have a formula, the search's states.
    states: dict[int, int | None]


@dataclass(frozen=True)
class _SuiteMaker:
    deals: DealList
    folder: Path
    offsets: list[int]
    format: FormulaFormat
    suffix: str
    encoding: EncodeOptions
    request: Request

    def make(self, stop: StopToken, on_progress: Callable[[Suite], None] | None) -> Suite:
        # `fewmoves encode` loads this module for its flags, and for one formula needs no planner.
        from fewmoves.planner.parallel import run_on_threads

        suite, settings = Suite(self.folder / MANIFEST, len(self.deals)), self._settings()
        rows = {
            (row.deal, row.horizon): row
            for row in earlier_formulas(suite.manifest, settings, self.suffix)
        }
        finished = self._finished_deals(rows)
        suite.deals = suite.kept = len(finished)

        def save() -> None:
            suite.formulas = sorted(rows.values(), key=_place_in_manifest)
            write_manifest(suite.manifest, suite.formulas, settings)

        make_folder(self.folder)
        # From now on the folder is known as a suite's, even if this process is killed.
        save()
        saved_at, waiting = time.monotonic(), (d for d in self.deals if d not in finished)
        answers = run_on_threads(self._solve, waiting, self.request.limits.jobs, stop)
        with keeping_result(suite), closing(answers):
            try:
                for solved in answers:
                    for horizon in solved.states:
                        if not stop.is_set():
                            rows[solved.deal, horizon] = self._write(solved, horizon)
                    if stop.is_set():
                        break
                    suite.deals += 1
                    if reason := self._why_left_out(solved):
                        status = solved.result.status
                        suite.left_out += [
                            {"deal": solved.deal, "status": status, "reason": reason}
                        ]
                    if time.monotonic() - saved_at > _SECONDS_BETWEEN_MANIFESTS:
                        save()
                        saved_at = time.monotonic()
                    if on_progress:
                        stop.catching_interrupts(on_progress, suite)
            finally:
                save()
        return suite

    def _problem(self, deal: DealKey) -> Problem:
        board, options = board_from_text(str(deal), self.deals.rules), self.encoding
        return encodable(board, 0, options["metric"], options["constraints"], options["plain"])

    def _settings(self) -> str:
        """Checks the options on the first deal, and returns all that the formulas share as JSON."""
        options = self.encoding
        without = families_left_out(self._problem(next(iter(self.deals))), options)
        settings = {"version": VERSION, **self.deals.rules.to_dict(), "metric": options["metric"]}
        settings |= read_constraints(options["constraints"], parse_card).in_order().settings()
        settings |= {"format": self.format, "suffix": self.suffix, "plain": options["plain"]}
        return json.dumps(settings | {"without": sorted(without)}, separators=(",", ":"))

    def _finished_deals(self, rows: dict[tuple[DealKey, int], SuiteFormula]) -> set[DealKey]:
        """Returns the deals that have every formula that is asked for, each with its states."""
        measured = {key for key, row in rows.items() if row.states is not None}
        return {
            row.deal
            for row in rows.values()
            if all((row.deal, row.optimum - offset) in measured for offset in self.offsets)
            and row.deal in self.deals
        }

    def _solve(self, deal: DealKey, stop: StopToken) -> _Solved:
        from fewmoves.planner.hardness import states_to_decide
        from fewmoves.planner.run import run_planner

        with errors_at(source=f"deal {deal}"):
            problem = self._problem(deal)
        limits = self.request.limits.for_each_job()
        result = run_planner(problem, self.request.strategy, Budget(limits, stop)).result()
        states = {}
        if result.status == "optimal" and (optimum := result.upper_bound) is not None:
            for horizon in (optimum - offset for offset in self.offsets):
                if 0 <= horizon <= MAX_HORIZON:
                    budget = Budget(limits, stop)
                    states[horizon] = states_to_decide(problem, horizon, optimum, budget)
        return _Solved(deal, problem, result, states)

    def _write(self, solved: _Solved, horizon: int) -> SuiteFormula:
        deal, problem, result, states = solved
        optimum = len(result.moves)
        name = file_name(problem.board.rules.game, deal, horizon, self.suffix)
        write_formula(
            self.folder / name, problem.board, horizon, format=self.format, **self.encoding
        )
        answer = answer_at(horizon, optimum)
        row = SuiteFormula(name, deal, horizon, answer, optimum, states[horizon], None)
        if answer == "unsat" or self.format == "dimacs":
            return row
        counts_moves = self.format == "cpsat" or self.encoding["plain"]
        return replace(row, objective=optimum - (0 if counts_moves else length_at_no_cost(problem)))

    def _why_left_out(self, solved: _Solved) -> str | None:
        result = solved.result
        if result.status == "unsolvable":
            return "it is unsolvable, so it has no optimum"
        if result.status != "optimal":
            cause = why_stopped(result.stop_reason, result.default_time_limit_s) or "It was stopped"
            return f"{cause[0].lower()}{cause[1:]} before its optimum was proved"
        horizons = (len(result.moves) - offset for offset in self.offsets)
        if missing := [str(horizon) for horizon in horizons if horizon not in solved.states]:
            return f"a horizon must be 0 to {MAX_HORIZON}, and not {listing(missing)}"
        return None


def _place_in_manifest(row: SuiteFormula) -> tuple[bool, DealKey, int]:
    return isinstance(row.deal, str), row.deal, row.horizon
