"""`fewmoves serve`."""

import sys
from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import flags, inputs
from fewmoves.cli.output import Exit, say


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_board(parser, default="random")
    flags.add(parser, fewmoves.serve)


def run(args: Namespace) -> Exit:
    board = inputs.load_board(args)
    fewmoves.serve(board, on_ready=_announce, **flags.keywords(args, fewmoves.serve))
    return Exit.DONE


def _announce(address: str) -> None:
    say(f"Serving at {address}", "bold", wraps=False)
    if token := address.partition("?token=")[2]:
        say(f"Programs must send the header `Authorization: Bearer {token}`.", wraps=False)
    say("Ctrl-C ends the server.")
    sys.stdout.flush()
