"""`fewmoves hint`."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict

import fewmoves
from fewmoves import Board, Hint
from fewmoves.cli import options
from fewmoves.cli.output import Exit, draw, even_if_cut_short, print_json, print_table, say
from fewmoves.cli.progress import live_bounds
from fewmoves.cli.results import exit_status, moves_as_text, summary
from fewmoves.formats.words import home_first_note, title


def add_arguments(parser: ArgumentParser) -> None:
    options.add_board(parser)
    options.add_after(parser)
    parser.add_argument("--all", action="store_true", help="rate every legal move")
    options.add_json(parser)
    options.add_rules(parser, with_autoplay=True)
    options.add_limits(parser)
    options.add_reading(parser)


def run(args: Namespace) -> Exit:
    board = options.load_board(args)

    def find_hint() -> Hint:
        with live_bounds() as on_progress:
            return fewmoves.hint(
                board,
                all=args.all,
                on_progress=on_progress,
                **options.counting(args),
                **options.limits(args),
            )

    with even_if_cut_short(find_hint) as hint:
        if args.json:
            print_json(hint.to_dict())
        else:
            _print_hint(board, hint)
    return exit_status(hint)


def _print_hint(board: Board, hint: Hint) -> None:
    say(title(board), "bold")
    if hint.home_first:
        say(f"{home_first_note(hint.home_first)} That leaves:")
    draw(hint.position)
    _print_options(hint)
    if hint.best:
        listed = 0 if hint.metric == "player" else hint.automatic
        steps = moves_as_text(board, hint, "steps", listed + 1)
        in_words = steps.splitlines()[-1].partition(". ")[2]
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
