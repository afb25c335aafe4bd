"""`fewmoves bound`."""

from argparse import ArgumentParser, Namespace
from functools import partial

import fewmoves
from fewmoves.cli import flags, inputs
from fewmoves.cli.output import Exit, even_if_cut_short, print_json
from fewmoves.cli.progress import with_live_bounds
from fewmoves.cli.results import print_result


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_board(parser)
    flags.add(parser, fewmoves.bound)
    inputs.add_after(parser)
    flags.add_json(parser)
    flags.add_verbose(parser)


def run(args: Namespace) -> Exit:
    board = inputs.load_board(args)
    with even_if_cut_short(partial(with_live_bounds, fewmoves.bound, board, args)) as result:
        if args.json:
            print_json(result.to_dict())
        else:
            explanation = "\n".join([*result.lattice.lines(), ""]) if result.lattice else ""
            print_result(board, result, explanation, args.certificate)
    if result.status == "unsolvable":
        return Exit.UNSOLVABLE
    return Exit.LIMIT if args.certificate and not result.certified else Exit.DONE
