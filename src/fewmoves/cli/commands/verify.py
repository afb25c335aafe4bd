"""`fewmoves verify`: one solution, or a whole solver's."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import fewmoves
from fewmoves import Board, Grade, Gradebook, Result
from fewmoves.cli import flags, inputs
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit, as_flag, draw, print_json, say, wrapped
from fewmoves.cli.progress import live_bounds, live_status
from fewmoves.cli.results import hit_default_limit, say_face_down_note, stop_notes
from fewmoves.formats.words import EMPTY_COLUMN_PHRASES, plural, title

_LISTED = 10
_OUTCOMES = {
    "won": "valid",
    "illegal": "illegal",
    "unfinished": "unfinished",
    "no_solution": "no solution",
    "unreadable": "unreadable",
    "unchecked": "not checked",
}


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_boards_and_solutions(parser)
    flags.add(parser, fewmoves.grade, "board", "deals", "keep_grades")
    parser.add_argument(
        "--steps", action="store_true", help="List the moves, with runs and autoplay written out."
    )
    flags.add_json(parser)
    flags.add_verbose(parser)


def run(args: Namespace) -> Exit:
    deals = inputs.listed_deals(args)
    board = inputs.load_board(args) if args.solution and not deals else None
    if board is None:
        flags.refuse_unused(args, "without one board", "board_format")
    if deals or args.json:
        flags.refuse_unused(args, "on a list of deals, or with --json", "steps")
    if not (args.gap or args.table or args.max_gap is not None or args.max_mean_gap is not None):
        flags.refuse_unused(args, "without --gap", "state_limit", "verbose")
    printer = _GradePrinter(args, is_list=deals is not None)
    book = call_and_print(
        args,
        fewmoves.grade,
        inputs.solution_from(args.solution or args.board),
        as_text=printer.print_text,
        as_json=printer.print_json,
        progress=printer.progress(),
        board=board,
        deals=deals,
        on_grade=printer.add,
        keep_grades=False,
    )
    is_alone = len(book.rows) == 1 and not book.missing and not book.demands
    if is_alone and book.counts["no_solution"]:
        return Exit.NOT_VALID
    return {True: Exit.DONE, False: Exit.NOT_VALID, None: Exit.LIMIT}[book.passed]


class _GradePrinter:
    """Prints a row for each grade as it comes. A lone grade is held back, for a fuller report."""

    def __init__(self, args: Namespace, *, is_list: bool) -> None:
        self._args = args
        self._is_list = is_list
        self._count = 0
        self._only_grade: Grade | None = None
        # The last board whose rules were put in words, and those words.
        self._described: tuple[Board, str] | None = None
        # A result that the default time limit cut short, if there was one.
        self._stopped_by_default: Result | None = None

    @contextmanager
    def progress(self) -> Iterator[Callable[[Result], None]]:
        with live_bounds() as on_progress, live_status("{:,} graded".format) as self._show_count:
            yield on_progress

    def add(self, grade: Grade) -> None:
        self._count += 1
        for result in (grade.result, grade.position_result):
            if result and hit_default_limit(result):
                self._stopped_by_default = result
        held_back = self._only_grade
        self._only_grade = grade if self._count == 1 and not self._is_list else None
        if self._args.json:
            # Without JSON, the rows themselves show the progress.
            self._show_count(self._count)
        elif not self._only_grade:
            if held_back:
                self._print_row(held_back, 1)
            self._print_row(grade, self._count)

    def print_text(self, book: Gradebook) -> None:
        if self._only_grade:
            _print_one(self._only_grade, self._args.steps)
        else:
            _print_totals(book)
        say_face_down_note(*(row.rules for row in book.rows if row["status"]))
        if self._stopped_by_default:
            say(" ".join(stop_notes(self._stopped_by_default)))
        _print_marks(book)

    def print_json(self, book: Gradebook) -> None:
        if self._only_grade:
            print_json(self._only_grade.to_dict() | book.marks())
            return
        # This is `book.to_dict()` a row at a time, since all of it at once could fill the memory.
        print(json.dumps(book.totals())[:-1], end=', "rows": [')
        for index, row in enumerate(book.rows):
            print(", " if index else "", json.dumps(row.to_dict()), sep="", end="")
        print("]}")

    def _print_row(self, grade: Grade, number: int) -> None:
        if number == 1:
            say(f"{'deal':<21} {'result':<12}{'written':>7}{'single':>8}  remarks", "bold")
        board, verdict = grade.board, grade.verdict
        outcome = "false loss" if grade.is_false_loss else _OUTCOMES[verdict.outcome]
        if self._described is None or self._described[0].rules is not board.rules:
            self._described = board, _unusual_rules(board)
        remarks = [self._described[1]]
        if verdict.moves_written:
            remarks.append(f"{verdict.format}, autoplay {verdict.autoplay}")
        remarks += [_reason(grade), *verdict.notes, _gap_text(grade), _position_text(grade)]
        start = f"{board.name or f'solution {number}':<21} {outcome:<12}"
        start += f"{verdict.moves_written:>7}{verdict.single_card_moves:>8}  "
        line = start + "; ".join(filter(None, remarks))
        say(wrapped(line, indent=" " * 4))


def _unusual_rules(board: Board) -> str:
    """Names the rules, unless they are FreeCell's."""
    described = title(replace(board, name="")).removeprefix("Board (").removesuffix(")")
    return "" if described == "freecell, 4 cells" else described


def _reason(grade: Grade) -> str:
    verdict = grade.verdict
    return verdict.error.describe(as_flag) if verdict.error else verdict.reason or ""


def _print_one(grade: Grade, with_steps: bool) -> None:
    verdict = grade.verdict
    say(title(grade.board), "bold")
    if with_steps:
        print(fewmoves.format_solution(grade.board, verdict.all_moves))
    if verdict.valid:
        counts = {"runs": "counting a run as one", "player": "by the player"}.get(verdict.metric)
        runs = f", {len(verdict.moves)} {counts}" if counts else ""
        length = f"{plural(verdict.single_card_moves, 'single-card move')}{runs}"
        if grade.board.rules.run_moves != "limited":
            length = f"{len(verdict.moves)} {counts or 'counting a run as one'}"
        say(f"Valid: {plural(verdict.moves_written, 'move')} written, {length}.", "bold green")
    else:
        if verdict.failed_move or verdict.outcome == "unfinished":
            draw(verdict.position)
        say(f"{_OUTCOMES[verdict.outcome].capitalize()}: {_reason(grade)}.", "bold red")
    if verdict.moves_written and verdict.outcome != "unchecked":
        conventions = (
            f"; autoplay: {verdict.autoplay}; to an empty column, if no count is given: "
            f"{EMPTY_COLUMN_PHRASES[verdict.empty_column]}"
        )
        is_klondike = grade.board.rules.kind == "klondike"
        say(f"Read as: {verdict.format} notation{'' if is_klondike else conventions}.")
    for note in verdict.notes:
        say(f"Note: {note}.")
    if grade.result:
        say(_gap_text(grade), "bold")
    if grade.position_result:
        say(_position_text(grade), "bold")


def _print_totals(book: Gradebook) -> None:
    tally = ", ".join(f"{count:,} {_OUTCOMES[outcome]}" for outcome, count in book.counts.items())
    has_runs = any(row.rules.run_moves == "unlimited" for row in book.rows)
    unit = "counting a run as one" if has_runs else "single-card moves"
    if book.absence:
        say(f"Missing: {book.absence}.", "bold red")
    say(
        f"{plural(len(book.rows), 'solution')}: {tally or 'none'}. The valid ones have "
        f"{book.moves_written:,} moves written and {book.single_card_moves:,} {unit}.",
        "bold green" if book.valid else "bold red",
    )
    say(f"Solved: {book.solved_share:.1%} of {plural(book.deals, 'deal')}.")
    marks = book.marks()
    if marks.get("mean_gap") is not None:
        say("Gap: mean {mean_gap:.2f}, worst {worst_gap}, total {total_gap:,}.".format_map(marks))
        if marks["open"]:
            left = plural(marks["open"], "deal")
            say(f"The optimum is left open on {left}, so the true gaps may be smaller.")
        if worst := [f"{item['deal']} (+{item['gap']})" for item in marks["worst_deals"]]:
            say(f"Worst deals: {', '.join(worst)}.")


def _print_marks(book: Gradebook) -> None:
    """Prints the comparison and the gates. The gates that passed are named only if all did."""
    marks = book.marks()
    if marks.get("from_table"):
        say(f"Optima from the published table, not proved here: {marks['from_table']:,}.")
    if "against" in marks:
        _print_comparison(marks["against"])
    for gate in book.gates:
        if gate.name == "valid" and not book.demands:
            continue
        deals = f" Deals: {_some_of(gate.deals)}." if gate.deals else ""
        if gate.passed is False:
            say(f"Failed the demand that {gate.demand}.{deals}", "bold red")
        elif gate.passed is None and (book.demands or deals):
            say(f"Unknown: a limit left it open whether {gate.demand}.{deals}", "bold")
        elif book.passed and gate.name not in ("valid", "no_false_loss"):
            say(f"Passed: {gate.demand}.", "bold green")


def _print_comparison(against: dict[str, Any]) -> None:
    saved = against["moves_saved"]
    say(
        f"Against the earlier run: {len(against['better']):,} better, {len(against['worse']):,} "
        f"worse, {against['same']:,} the same; {plural(abs(saved), 'move')} "
        f"{'more' if saved < 0 else 'fewer'} on the deals that both won.",
        "bold",
    )
    for name in ("better", "worse"):
        changes = [
            f"{change['deal']} ({change['before'] or 'none'} to {change['now'] or 'none'})"
            for change in against[name]
        ]
        if changes:
            say(f"{name.capitalize()}: {_some_of(changes)}")
    if against["unmatched"]:
        say(f"In only one of the runs: {plural(against['unmatched'], 'deal')}.")


def _some_of(items: Sequence[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more


def _gap_text(grade: Grade) -> str:
    result, gap = grade.result, grade.gap
    if result is None:
        return ""
    if result.status == "unknown":
        return "It is unknown if it can be won."
    rule = "" if result.autoplay == "none" else f" under {result.autoplay} autoplay"
    if result.status == "unsolvable":
        return f"The deal is proved unsolvable{rule}."
    span = f"between {result.lower_bound} and {result.upper_bound}"
    optimum = f"{result.upper_bound if result.status == 'optimal' else span}{rule}"
    if gap is None:
        bug = "The solver is wrong: the" if grade.is_false_loss else "The"
        return f"{bug} deal can be won; the optimum is {optimum}."
    if result.status == "optimal":
        return f"{plural(gap, 'move')} above the optimum of {optimum}." if gap else "Optimal."
    least = len(grade.verdict.moves) - (result.upper_bound or 0)
    return f"{least} to {gap} moves above the optimum, which is {optimum}."


def _position_text(grade: Grade) -> str:
    result = grade.position_result
    if result is None:
        return ""
    if result.upper_bound is None:
        if result.status == "unsolvable":
            return "The position reached is lost: it is proved unsolvable."
        return "It is unknown if the position reached can be won."
    least = "" if result.status == "optimal" else f"between {result.lower_bound} and "
    return f"The position reached can be won in {least}{plural(result.upper_bound, 'more move')}."
