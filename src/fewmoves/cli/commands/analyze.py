"""`fewmoves analyze`: one game, or the waste in many."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves import Analysis, InputError, WasteReport
from fewmoves.cli import flags, inputs
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit, print_table, say, say_headed
from fewmoves.cli.progress import live_status
from fewmoves.cli.results import LIFTING_THE_DEFAULT, hit_default_limit, say_face_down_note
from fewmoves.formats.words import plural, title, why_stopped


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_boards_and_solutions(parser)
    flags.add(parser, fewmoves.analyze)
    flags.add_json(parser)
    flags.add_verbose(parser)


def run(args: Namespace) -> Exit:
    deals = inputs.listed_deals(args)
    return _analyze_many(args, deals) if deals or not args.solution else _analyze_one(args)


def _analyze_many(args: Namespace, deals: str | None) -> Exit:
    flags.refuse_unused(args, "on many games", "board_format")
    if args.html:
        raise InputError("--html is for one game: give its board and its solution")

    rules = []

    def print_headline(analysis: Analysis) -> None:
        rules.append(analysis.board.rules)
        say(f"{analysis.board.name or 'Board'}: {analysis.summary()[0]}")

    report = call_and_print(
        args,
        fewmoves.analyze_many,
        inputs.solution_from(args.solution or args.board),
        as_text=_print_waste,
        deals=deals,
        on_analysis=None if args.json else print_headline,
    )
    say_face_down_note(*rules)
    if not report.valid:
        return Exit.NOT_VALID
    return Exit.LIMIT if report.open else Exit.DONE


def _print_waste(report: WasteReport) -> None:
    columns = report.moves, report.mistakes, report.losing_moves
    rows = [
        [f"{waste:,}", kind, *(f"{counts[kind]:,}" for counts in columns)]
        for kind, waste in report.waste.most_common()
    ]
    say()
    print_table(["Wasted", "Kind of move", "Played", "Wasteful", "Losing"], rows)
    waste = ("at least " if report.open else "") + plural(report.waste.total(), "move")
    say(f"{plural(len(report.rows), 'game')} wasted {waste}.", "bold")
    if report.missing:
        say(f"Missing: {plural(report.missing, 'deal')}.", "bold red")
    if report.open:
        say(f"A limit left costs open in {plural(report.open, 'game')}.")
    for row in report.rows:
        if row["stop_reason"] == "time_limit" and row["default_time_limit_s"]:
            say(f"{why_stopped('time_limit', row['default_time_limit_s'])}. {LIFTING_THE_DEFAULT}")
            break


def _analyze_one(args: Namespace) -> Exit:
    game = inputs.load_board(args, args.solution), inputs.solution_from(args.solution)
    analysis = call_and_print(
        args, fewmoves.analyze, *game, as_text=_print_analysis, progress=live_status(_progress_line)
    )
    if args.html and not args.json:
        say(f"Wrote {args.html}.")
    if analysis.verdict.outcome not in ("won", "unchecked"):
        return Exit.NOT_VALID
    return Exit.DONE if analysis.stop_reason == "proved" else Exit.LIMIT


def _progress_line(analysis: Analysis) -> str:
    settled = sum(step.status in ("optimal", "unsolvable") for step in analysis.steps)
    return f"{settled} of {len(analysis.steps)} positions settled | {analysis.seconds:.1f} s"


def _print_analysis(analysis: Analysis) -> None:
    say(title(analysis.board), "bold")
    _print_mistakes(analysis)
    say_headed(analysis.summary())
    if hit_default_limit(analysis):
        say(LIFTING_THE_DEFAULT)
    verdict = analysis.verdict
    say(f"Read as: {verdict.format} notation; autoplay: {verdict.autoplay}.")
    for note in verdict.notes:
        say(f"Note: {note}.")
    say(f"Took {analysis.seconds:.2f} s.")


def _print_mistakes(analysis: Analysis) -> None:
    rows = []
    for number, step in enumerate(analysis.steps, 1):
        if number == analysis.losing_move:
            cost = "loses"
        elif step.least_cost:
            cost = f"+{step.least_cost}" + (" or more" if step.cost is None else "")
        else:
            continue
        better = f"{step.better_in_words} ({step.better})" if step.better else ""
        written = f"{step.written_number}. {step.written_move}" if step.written_number else ""
        rows.append([str(number), cost, step.in_words, better, written])
    headings = ["Move", "Cost", "Played", "Better"]
    if analysis.verdict.written_moves != analysis.verdict.moves:
        headings.append("Written as")
    print_table(headings, [row[: len(headings)] for row in rows])
