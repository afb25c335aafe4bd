"""`fewmoves decide`."""

from argparse import ArgumentParser, Namespace
from functools import partial

import fewmoves
from fewmoves import Decision
from fewmoves.cli import inputs
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit, draw, say
from fewmoves.cli.progress import live_bounds
from fewmoves.cli.results import exit_status, moves_in_short, summary
from fewmoves.formats.words import counting_note, plural, title


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_position(parser, fewmoves.decide)


def run(args: Namespace) -> Exit:
    board = inputs.load_board(args)
    as_text = partial(_print_decision, args.certificate)
    decision = call_and_print(args, fewmoves.decide, board, as_text=as_text, progress=live_bounds())
    return exit_status(decision) if decision.is_complete else Exit.LIMIT


def _print_decision(certificate: str | None, decision: Decision) -> None:
    say(title(decision.board), "bold")
    draw(decision.board)
    headline, *details = summary(decision, certificate)
    if decision.upper_bound is None:
        say(headline, "bold red" if decision.status == "unsolvable" else "bold")
    else:
        say(moves_in_short(decision))
        unit = counting_note(decision.metric, decision.autoplay)
        moves = plural(decision.upper_bound, "move")
        say(f"\nIt can be won: the {moves} above{unit} are verified.", "bold green")
    if decision.cells_needed:
        say(_cells_text(*decision.cells_needed), "bold")
    for line in details:
        say(line)


def _cells_text(at_least: int, at_most: int | None) -> str:
    if at_least == at_most:
        return f"The fewest cells with which it can be won: {at_least}."
    if at_most is None:
        return f"It needs at least {plural(at_least, 'cell')}."
    return f"It needs between {at_least} and {at_most} cells."
