"""`fewmoves bound`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import inputs
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit
from fewmoves.cli.progress import live_bounds
from fewmoves.cli.results import print_result


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_position(parser, fewmoves.bound)


def run(args: Namespace) -> Exit:
    board = inputs.load_board(args)

    def as_text(result: fewmoves.Result) -> None:
        explanation = "\n".join([*result.lattice.lines(), ""]) if result.lattice else ""
        print_result(result, explanation, args.certificate)

    result = call_and_print(args, fewmoves.bound, board, as_text=as_text, progress=live_bounds())
    if result.status == "unsolvable":
        return Exit.UNSOLVABLE
    return Exit.LIMIT if args.certificate and not result.certified else Exit.DONE
