"""`fewmoves encode`."""

import sys
from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves import InputError
from fewmoves.cli import flags, inputs
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit, say
from fewmoves.cli.progress import live_status
from fewmoves.formats.words import plural
from fewmoves.paths import FILE_OR_FOLDER

_MAX_LISTED = 20


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_board(
        parser,
        "A deal number, a file, - or the cards in quotes. For a suite, deals such as 1-20, or a "
        "file with a deck or a number on each line.",
    )
    parser.add_argument(
        "--horizon", type=int, metavar="H", help="The most moves that a plan may have."
    )
    parser.add_argument(
        "--out",
        type=FILE_OR_FOLDER,
        metavar="FILE",
        help="By default, standard output. A name that ends in .xz, .gz or .bz2 is compressed. "
        "For a suite, its folder.",
    )
    flags.add(parser, fewmoves.write_formula)
    flags.add(parser, fewmoves.write_suite)
    flags.add_json(parser)
    parser.epilog = (
        "With --below or several deals, it proves each optimum, and writes a suite of formulas "
        "with manifest.csv. The limits are for those proofs."
    )


def run(args: Namespace) -> Exit:
    if args.below is not None or inputs.names_several_deals(args.board):
        return _write_suite(args)
    if args.horizon is None:
        raise InputError("give --horizon for one formula, or --below for a suite")
    keywords = flags.keywords(args, fewmoves.write_formula)
    of_suites = flags.keywords(args, fewmoves.write_suite).keys() - keywords - {*inputs.rules(args)}
    flags.refuse_unused(args, "on one formula", "json", *sorted(of_suites))
    board = inputs.load_board(args)
    if args.out is None:
        keywords["format"] = args.format or "dimacs"
        sys.stdout.writelines(fewmoves.encode_formula(board, args.horizon, **keywords))
    else:
        fewmoves.write_formula(args.out, board, args.horizon, **keywords)
    return Exit.DONE


def _write_suite(args: Namespace) -> Exit:
    if args.horizon is not None:
        raise InputError("--horizon is for one board; a suite's horizons follow from --below")
    flags.refuse_unused(args, "on a suite", "board_format")
    inputs.refuse_number_as_list(args.board)
    if args.out is None:
        raise InputError("a suite needs a folder; give --out")
    progress = live_status(_progress_line)
    suite = call_and_print(
        args, fewmoves.write_suite, args.board, args.out, as_text=_print_suite, progress=progress
    )
    return Exit.DONE if suite.is_complete else Exit.LIMIT


def _progress_line(suite: "fewmoves.Suite") -> str:
    return f"{suite.deals:,} of {plural(suite.asked, 'deal')}"


def _print_suite(suite: "fewmoves.Suite") -> None:
    count, sat = len(suite.formulas), sum(formula.answer == "sat" for formula in suite.formulas)
    answers = f"{sat:,} sat, {count - sat:,} unsat"
    say(f"{suite.manifest} lists {plural(count, 'formula')}: {answers}.", "bold")
    if suite.kept:
        say(f"Kept the formulas of {plural(suite.kept, 'deal')} from an earlier run.")
    for each in suite.left_out[:_MAX_LISTED]:
        say(f"Deal {each['deal']} lacks formulas: {each['reason']}.")
    if len(suite.left_out) > _MAX_LISTED:
        say(f"And {len(suite.left_out) - _MAX_LISTED:,} more, which --json lists.")
    if unmeasured := sum(formula.states is None for formula in suite.formulas):
        say(f"A limit stopped the count of states for {plural(unmeasured, 'formula')}.")
    if suite.deals < suite.asked:
        say("Stopped early. Run the same command again to go on.")
