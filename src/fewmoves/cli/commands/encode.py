"""`fewmoves encode`."""

import sys
from argparse import ArgumentParser, Namespace
from typing import get_args

import fewmoves
from fewmoves.choices import FormulaFormat
from fewmoves.cli import options
from fewmoves.cli.output import Exit
from fewmoves.paths import OUTPUT


def add_arguments(parser: ArgumentParser) -> None:
    options.add_board(parser)
    options.add_formula(parser)
    parser.add_argument(
        "--format",
        choices=get_args(FormulaFormat),
        help="wcnf and wcnf-2022 are for MaxSAT, and cpsat is a text protocol buffer; "
        "by default what the name of --out says, or dimacs",
    )
    parser.add_argument(
        "--out",
        type=OUTPUT,
        metavar="FILE",
        help="by default standard output; .xz, .gz and .bz2 are compressed",
    )
    options.add_rules(parser)
    options.add_constraints(parser)
    options.add_reading(parser, with_solutions=False)


def run(args: Namespace) -> Exit:
    board = options.load_board(args)
    keywords = {
        "metric": args.metric,
        "constraints": options.constraints(args),
        "plain": args.plain,
    }
    if args.out is None:
        kind: FormulaFormat = args.format or "dimacs"
        sys.stdout.writelines(fewmoves.encode_formula(board, args.horizon, format=kind, **keywords))
    else:
        fewmoves.write_formula(args.out, board, args.horizon, format=args.format, **keywords)
    return Exit.DONE
