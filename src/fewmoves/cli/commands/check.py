"""`fewmoves check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import fewmoves
from fewmoves.cli import options
from fewmoves.cli.output import Exit, draw, print_json, say
from fewmoves.cli.progress import share_bar
from fewmoves.formats.words import listing, plural, title


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a certificate")
    parser.add_argument(
        "--unpack",
        type=Path,
        metavar="FOLDER",
        help="write the files for another checker, and check nothing",
    )
    options.add_json(parser)
    options.add_limits(parser, with_states=False)


def run(args: Namespace) -> Exit:
    if args.unpack:
        files = [str(file) for file in fewmoves.unpack_certificate(args.file, args.unpack)]
        if args.json:
            print_json({"files": files})
        else:
            say(f"Wrote {listing(files)}.")
        return Exit.DONE
    with share_bar("checking") as on_progress:
        outcome = fewmoves.check_certificate(
            args.file, on_progress=on_progress, **options.limits(args)
        )
    if args.json:
        print_json(outcome.to_dict())
    else:
        _print_check(outcome)
    if outcome.stop_reason:
        return Exit.LIMIT
    return Exit.DONE if outcome.valid else Exit.NOT_VALID


def _print_check(outcome: fewmoves.CertificateCheck) -> None:
    if outcome.stop_reason:
        say(f"Unknown: {outcome.reason}.", "bold")
        return
    if outcome.position is None:
        say(f"Not valid: {outcome.reason}.", "bold red")
        return
    say(title(fewmoves.identify(outcome.position)), "bold")
    draw(outcome.position)
    if outcome.constraints:
        say(f"Under the side constraints {outcome.constraints}:")
    if outcome.lower_bound is None:
        say("Valid: there is no solution.", "bold green")
    else:
        say(f"Valid: every solution has at least {outcome.lower_bound} moves.", "bold green")
    if outcome.upper_bound is not None:
        optimal = ", so it is optimal" if outcome.status == "optimal" else ""
        say(f"Its plan of {plural(outcome.upper_bound, 'move')} replays{optimal}.")
