"""`fewmoves hint`."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from functools import partial

import fewmoves
from fewmoves import Board, Hint
from fewmoves.cli import flags, inputs
from fewmoves.cli.output import Exit, draw, even_if_cut_short, print_json, print_table, say
from fewmoves.cli.progress import with_live_bounds
from fewmoves.cli.results import exit_status, summary
from fewmoves.formats.words import home_first_note, listing, title


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_board(parser)
    flags.add(parser, fewmoves.hint)
    inputs.add_after(parser)
    flags.add_json(parser)
    flags.add_verbose(parser)


def run(args: Namespace) -> Exit:
    board = inputs.load_board(args)
    with even_if_cut_short(partial(with_live_bounds, fewmoves.hint, board, args)) as hint:
        if args.json:
            print_json(hint.to_dict())
        else:
            _print_hint(board, hint)
    return exit_status(hint)


def _print_hint(board: Board, hint: Hint) -> None:
    say(title(board), "bold")
    if hint.home_first:
        say(f"{home_first_note(hint.home_first)} That leaves:")
    elif hint.leaving:
        say(f"Autoplay sends {listing(hint.leaving)} home, now or after the move. That leaves:")
    draw(hint.position)
    _print_options(hint)
    if hint.best:
        in_words = fewmoves.format_solution(hint.position, [hint.best]).partition(". ")[2].strip()
        claim = "Best move" if hint.is_proved_best else "Best move found, not proved best"
        say(f"{claim}: {in_words} ({hint.best}).", "bold green")
    elif hint.status == "optimal":
        say(
            "Autoplay wins the game." if board.cards_in_play() else "The game is won.", "bold green"
        )
    elif hint.status == "unsolvable":
        say("No move can win.", "bold red")
    for line in summary(hint, None):
        say(line)


def _print_options(hint: Hint) -> None:
    """Prints a row for each move. Those that differ only in their empty place share one."""
    spellings = defaultdict(list)
    for option in hint.options or ():
        spellings[option.same_as or option.move].append(option.move)
    rows = []
    for option in hint.options or ():
        lower, upper = option.lower_bound, option.upper_bound
        if lower is None:
            length, cost = "none", "loses"
        elif upper is None:
            length, cost = f"{lower} or more", "may not win"
        elif lower == upper and hint.status == "optimal":
            excess = upper - len(hint.moves)
            length, cost = str(upper), f"+{excess}" if excess else "best"
        else:
            length, cost = str(upper) if lower == upper else f"{lower} to {upper}", "open"
        if not option.same_as:
            rows.append([length, cost, option.in_words, " ".join(spellings[option.move])])
    print_table(["Shortest win", "Cost", "Move", "Spelt"], rows)
