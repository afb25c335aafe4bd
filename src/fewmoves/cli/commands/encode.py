"""`fewmoves encode`."""

import sys
from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import flags, inputs
from fewmoves.cli.output import Exit
from fewmoves.paths import OUTPUT


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_board(parser)
    flags.add_argument(parser, fewmoves.write_formula, "--horizon", "H")
    parser.add_argument(
        "--out",
        type=OUTPUT,
        metavar="FILE",
        help="By default, standard output. A name that ends in .xz, .gz or .bz2 is compressed.",
    )
    flags.add(parser, fewmoves.write_formula)


def run(args: Namespace) -> Exit:
    board = inputs.load_board(args)
    keywords = flags.keywords(args, fewmoves.write_formula)
    if args.out is None:
        keywords["format"] = args.format or "dimacs"
        sys.stdout.writelines(fewmoves.encode_formula(board, args.horizon, **keywords))
    else:
        fewmoves.write_formula(args.out, board, args.horizon, **keywords)
    return Exit.DONE
