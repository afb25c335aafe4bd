"""`fewmoves decide`."""

from argparse import ArgumentParser, Namespace
from functools import partial

import fewmoves
from fewmoves import Board, Decision
from fewmoves.cli import flags, inputs
from fewmoves.cli.output import Exit, draw, even_if_cut_short, print_json, say
from fewmoves.cli.progress import with_live_bounds
from fewmoves.cli.results import exit_status, moves_in_short, summary
from fewmoves.formats.words import counting_note, plural, title


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_board(parser)
    flags.add(parser, fewmoves.decide)
    inputs.add_after(parser)
    flags.add_json(parser)
    flags.add_verbose(parser)


def run(args: Namespace) -> Exit:
    board = inputs.load_board(args)
    with even_if_cut_short(partial(with_live_bounds, fewmoves.decide, board, args)) as decision:
        if args.json:
            print_json(decision.to_dict())
        else:
            _print_decision(board, decision, args)
    return exit_status(decision) if decision.is_complete else Exit.LIMIT


def _print_decision(board: Board, decision: Decision, args: Namespace) -> None:
    say(title(board), "bold")
    draw(board)
    headline, *details = summary(decision, args.certificate)
    if decision.upper_bound is None:
        say(headline, "bold red" if decision.status == "unsolvable" else "bold")
    else:
        say(moves_in_short(board, decision))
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
