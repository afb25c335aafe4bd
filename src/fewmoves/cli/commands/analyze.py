"""`fewmoves analyze`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import fewmoves
from fewmoves import Analysis
from fewmoves.cli import options
from fewmoves.cli.output import Exit, even_if_cut_short, print_json, print_table, say
from fewmoves.cli.progress import live_status
from fewmoves.cli.results import LIFTING_THE_DEFAULT, hit_default_limit
from fewmoves.formats.words import title


def add_arguments(parser: ArgumentParser) -> None:
    options.add_board(parser)
    parser.add_argument("solution", metavar="SOLUTION", help=options.SOLUTION_HELP)
    parser.add_argument(
        "--html", type=Path, metavar="FILE", help="also write a page that plays the analysis"
    )
    options.add_json(parser)
    options.add_rules(parser)
    options.add_limits(parser)
    options.add_reading(parser)


def run(args: Namespace) -> Exit:
    board = options.load_board(args, args.solution)

    def analyze() -> Analysis:
        with live_status(_progress_line) as on_progress:
            return fewmoves.analyze(
                board,
                options.FileName(args.solution),
                metric=args.metric,
                html=args.html,
                on_progress=on_progress,
                **options.notation(args),
                **options.limits(args),
            )

    with even_if_cut_short(analyze) as analysis:
        if args.json:
            print_json(analysis.to_dict())
        else:
            _print_analysis(analysis)
    if args.html and not args.json:
        say(f"Wrote {args.html}.")
    if not analysis.verdict.valid:
        return Exit.NOT_VALID
    return Exit.DONE if analysis.stop_reason == "proved" else Exit.LIMIT


def _progress_line(analysis: Analysis) -> str:
    settled = sum(step.status in ("optimal", "unsolvable") for step in analysis.steps)
    return f"{settled} of {len(analysis.steps)} positions settled | {analysis.seconds:.1f} s"


def _print_analysis(analysis: Analysis) -> None:
    say(title(analysis.board), "bold")
    _print_mistakes(analysis)
    headline, *details = analysis.summary()
    say(headline, "bold")
    for line in details:
        say(line)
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
