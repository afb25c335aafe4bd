"""`fewmoves hint`."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict

import fewmoves
from fewmoves import Hint
from fewmoves.cli import inputs
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit, draw, print_table, say
from fewmoves.cli.progress import live_bounds
from fewmoves.cli.results import exit_status, summary
from fewmoves.formats.words import home_first_note, listing, title


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_position(parser, fewmoves.hint)


def run(args: Namespace) -> Exit:
    board = inputs.load_board(args)
    hint = call_and_print(args, fewmoves.hint, board, as_text=_print_hint, progress=live_bounds())
    return exit_status(hint)


def _print_hint(hint: Hint) -> None:
    say(title(hint.board), "bold")
    if hint.home_first:
        say(f"{home_first_note(hint.home_first)} That leaves:")
    elif hint.leaving:
        say(f"Autoplay sends {listing(hint.leaving)} home, now or after the move. That leaves:")
    draw(hint.position)
    _print_options(hint)
    if move := hint.best or hint.guess:
        in_words = fewmoves.format_solution(hint.position, [move]).partition(". ")[2].strip()
        claim = "Best move" if hint.is_proved_best else "Best move found, not proved best"
        if hint.guess:
            claim = "No win was found. This move looks best, but may lose"
        say(f"{claim}: {in_words} ({move}).", "bold green")
    elif hint.status == "optimal":
        is_over = not hint.board.cards_in_play()
        say("The game is won." if is_over else "Autoplay wins the game.", "bold green")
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
