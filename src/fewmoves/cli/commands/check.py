"""`fewmoves check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import fewmoves
from fewmoves.cli import flags
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit, draw, print_json, say
from fewmoves.cli.progress import live_status
from fewmoves.cli.results import say_face_down_note
from fewmoves.formats.words import counting_note, listing, plural, title
from fewmoves.paths import FOLDER, INPUT


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=INPUT, metavar="FILE", help="A certificate.")
    flags.add(parser, fewmoves.check_certificate)
    parser.add_argument(
        "--unpack",
        type=FOLDER,
        metavar="FOLDER",
        help="Write the files for another checker, and check nothing.",
    )
    flags.add_json(parser)


def run(args: Namespace) -> Exit:
    if args.unpack:
        flags.refuse_unused(args, "with --unpack", "verified", "time_limit_s", "memory_limit_mb")
        paths = fewmoves.unpack_certificate(args.file, args.unpack)
        if args.json:
            print_json({"files": list(map(str, paths))})
        else:
            # The checkers' sources are many, so only their folders are named.
            names = {path.relative_to(args.unpack).parts[0]: None for path in paths}
            say(f"Wrote {listing([str(Path(args.unpack, name)) for name in names])}.")
        return Exit.DONE
    progress = live_status("checking: {:.0%}".format)
    outcome = call_and_print(
        args, fewmoves.check_certificate, args.file, as_text=_print_check, progress=progress
    )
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
    unit = counting_note(outcome.metric, outcome.autoplay)
    if outcome.lower_bound is None:
        say(f"Valid: there is no solution{unit}.", "bold green")
    else:
        say(f"Valid: every solution has at least {outcome.lower_bound} moves{unit}.", "bold green")
    if outcome.upper_bound is not None:
        optimal = ", so it is optimal" if outcome.status == "optimal" else ""
        say(f"Its plan of {plural(outcome.upper_bound, 'move')} replays{optimal}.")
    say_face_down_note(outcome.position.rules)
    if outcome.checker == "lean":
        say("Checked by the checker that is proved correct in Lean.")
    if outcome.note:
        say(f"{outcome.note}.")
