"""`fewmoves verify`: one solution, or a whole solver's."""

import os
import re
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import fewmoves
from fewmoves import Grade, Gradebook
from fewmoves.cli import options
from fewmoves.cli.output import Exit, draw, even_if_cut_short, print_json, say
from fewmoves.cli.progress import grading_progress
from fewmoves.cli.results import hit_default_limit, stop_notes
from fewmoves.formats.words import EMPTY_COLUMN_PHRASES, plural, title

_LISTED = 10
_OUTCOMES = {
    "won": "valid",
    "illegal": "illegal",
    "unfinished": "unfinished",
    "no_solution": "no solution",
    "unreadable": "unreadable",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "board",
        metavar="BOARD",
        help="a board; or several deals (1-100); or, alone, solutions that name their boards",
    )
    parser.add_argument(
        "solution",
        nargs="?",
        metavar="SOLUTION",
        help=options.SOLUTION_HELP + "; 'out/{}.sol' is a file for each deal",
    )
    parser.add_argument(
        "--steps", action="store_true", help="list the moves, with runs and autoplay written out"
    )
    parser.add_argument(
        "--decks", action="store_true", help="BOARD is a file of deck lines, one for each solution"
    )
    options.add_json(parser)
    group = parser.add_argument_group("grading")
    group.add_argument("--gap", action="store_true", help="say how far above the optimum it is")
    group.add_argument(
        "--table", action="store_true", help="take Microsoft deals' optima from the published table"
    )
    group.add_argument(
        "--max-gap",
        type=int,
        metavar="N",
        help="fail if a gap is wider, or a winnable deal has no solution",
    )
    group.add_argument(
        "--against", type=Path, metavar="FILE", help="compare with an earlier --json output"
    )
    group.add_argument("--csv", type=Path, metavar="FILE", help="write a row for each deal")
    options.add_rules(parser)
    options.add_limits(parser)
    options.add_constraints(parser)
    options.add_reading(parser)


def run(args: Namespace) -> Exit:
    source, solution = args.board, args.solution
    options.require_one_standard_input(source, solution)
    is_pattern = "{" in (solution or "") and not os.path.exists(solution)
    is_list = args.decks or is_pattern or _names_several_deals(source)
    board = options.load_board(args) if solution and not is_list else None

    def grade() -> Gradebook:
        with grading_progress() as (on_progress, on_graded):
            return fewmoves.grade(
                options.FileName(solution or source),
                board=board,
                deals=source if solution and is_list else None,
                gap=args.gap,
                table=args.table,
                max_gap=args.max_gap,
                against=args.against,
                csv=args.csv,
                metric=args.metric,
                constraints=options.constraints(args),
                on_progress=on_progress,
                on_graded=on_graded,
                **options.rules(args),
                **options.notation(args),
                **options.limits(args),
            )

    with even_if_cut_short(grade) as book:
        is_single = len(book.grades) == 1 and not book.missing
        if is_single and not is_list:
            _print_one(book, args.json, args.steps)
        else:
            _print_many(book, args.json)
    if book.max_gap is not None:
        return {True: Exit.DONE, False: Exit.NOT_VALID, None: Exit.LIMIT}[book.is_within_max_gap]
    is_valid = book.grades[0].verdict.valid if is_single else book.valid
    return Exit.DONE if is_valid else Exit.NOT_VALID


def _names_several_deals(source: str) -> bool:
    """A file's name and a number with thousands separators each name one board."""
    is_one_board = os.path.exists(source) or re.fullmatch(r"\d{1,3}(,000)+", source)
    return not is_one_board and bool(re.fullmatch(r"\w*\d[-,][-,\w]+", source))


def _print_one(book: Gradebook, as_json: bool, with_steps: bool) -> None:
    [grade] = book.grades
    verdict = grade.verdict
    if as_json:
        print_json(grade.to_dict() | book.marks())
        return
    say(title(grade.board), "bold")
    if with_steps:
        print(fewmoves.format_solution(grade.board, verdict.moves))
    if verdict.valid:
        runs = f", {len(verdict.moves)} counting a run as one" if verdict.metric == "runs" else ""
        say(
            f"Valid: {plural(verdict.moves_written, 'move')} written, "
            f"{plural(verdict.single_card_moves, 'single-card move')}{runs}.",
            "bold green",
        )
    else:
        if verdict.failed_move or verdict.outcome == "unfinished":
            draw(verdict.position)
        say(f"{_OUTCOMES[verdict.outcome].capitalize()}: {verdict.reason}.", "bold red")
    if verdict.moves_written:
        say(
            f"Read as: {verdict.format} notation; autoplay: {verdict.autoplay}; "
            "to an empty column, if no count is given: "
            f"{EMPTY_COLUMN_PHRASES[verdict.empty_column]}."
        )
    for note in verdict.notes:
        say(f"Note: {note}.")
    if grade.result:
        say(_gap_text(grade), "bold")
    if grade.position_result:
        say(_position_text(grade), "bold")
    _print_marks(book, with_gaps=False)


def _print_many(book: Gradebook, as_json: bool) -> None:
    if as_json:
        print_json(book.to_dict())
        return
    names = [grade.board.name or f"solution {n}" for n, grade in enumerate(book.grades, 1)]
    width = max([21, *map(len, names)])
    say(f"{'deal':<{width}} {'result':<13}{'written':>7}{'single':>8}  read as", "bold")
    for name, grade in zip(names, book.grades, strict=True):
        verdict = grade.verdict
        reading = f"{verdict.format}, autoplay {verdict.autoplay}" if verdict.moves_written else ""
        remarks = [reading, verdict.reason, *verdict.notes, _gap_text(grade), _position_text(grade)]
        say(
            f"{name:<{width}} {_OUTCOMES[verdict.outcome]:<13}"
            f"{verdict.moves_written:>7}{verdict.single_card_moves:>8}  "
            + "; ".join(filter(None, remarks))
        )
    tally = ", ".join(f"{count:,} {_OUTCOMES[outcome]}" for outcome, count in book.counts.items())
    if book.absence:
        say(f"Missing: {book.absence}.", "bold red")
    say(
        f"{plural(len(book.grades), 'solution')}: {tally or 'none'}. The valid ones have "
        f"{book.moves_written:,} moves written and {book.single_card_moves:,} single-card moves.",
        "bold green" if book.valid else "bold red",
    )
    _print_marks(book, with_gaps=True)


def _gap_text(grade: Grade) -> str:
    result, gap = grade.result, grade.gap
    if result is None:
        return ""
    if result.status in ("unsolvable", "unknown"):
        is_lost = result.status == "unsolvable"
        return "The deal is proved unsolvable." if is_lost else "It is unknown if it can be won."
    span = f"between {result.lower_bound} and {result.upper_bound}"
    optimum = str(result.upper_bound) if result.status == "optimal" else span
    if gap is None:
        return f"The deal can be won; the optimum is {optimum}."
    if result.status == "optimal":
        return f"{plural(gap, 'move')} above the optimum of {optimum}." if gap else "Optimal."
    least = len(grade.verdict.moves) - (result.upper_bound or 0)
    return f"{least} to {gap} moves above the optimum, which is {span}."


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


def _print_marks(book: Gradebook, *, with_gaps: bool) -> None:
    marks = book.marks()
    results = (r for grade in book.grades for r in (grade.result, grade.position_result) if r)
    if stopped := next(filter(hit_default_limit, results), None):
        say(" ".join(stop_notes(stopped)))
    if with_gaps:
        say(
            f"Solved: {book.solved_share:.1%} of {plural(len(book.grades) + book.missing, 'deal')}."
        )
        if marks.get("mean_gap") is not None:
            _print_gaps(marks)
    if marks.get("from_table"):
        say(f"Optima from the published table, not proved here: {marks['from_table']:,}.")
    if "against" in marks:
        _print_comparison(marks["against"])
    if book.max_gap is not None:
        demand = (
            f"every winnable deal is solved within {plural(book.max_gap, 'move')} of its optimum"
        )
        verdicts = {
            True: (f"Passed: {demand}.", "bold green"),
            False: (f"Failed: not {demand}.", "bold red"),
            None: (f"Unknown: a limit left it open whether {demand}.", "bold"),
        }
        say(*verdicts[book.is_within_max_gap])


def _print_gaps(marks: dict[str, Any]) -> None:
    say("Gap: mean {mean_gap:.2f}, worst {worst_gap}, total {total_gap:,}.".format_map(marks))
    if marks["open"]:
        say(f"A limit left {plural(marks['open'], 'deal')} open, so the true gaps may be smaller.")
    if worst := [f"{item['deal']} (+{item['gap']})" for item in marks["worst_deals"]]:
        say(f"Worst deals: {', '.join(worst)}.")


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
            more = ", ..." if len(changes) > _LISTED else ""
            say(f"{name.capitalize()}: {', '.join(changes[:_LISTED])}{more}")
    if against["unmatched"]:
        say(f"In only one of the runs: {plural(against['unmatched'], 'deal')}.")
