"""`fewmoves bound`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import options
from fewmoves.cli.output import Exit, even_if_cut_short, print_json
from fewmoves.cli.progress import live_bounds
from fewmoves.cli.results import print_result


def add_arguments(parser: ArgumentParser) -> None:
    options.add_board(parser)
    options.add_engine(parser)
    options.add_solver(parser)
    options.add_after(parser)
    options.add_certificate(parser)
    options.add_json(parser)
    options.add_rules(parser, with_autoplay=True)
    options.add_limits(parser)
    options.add_constraints(parser)
    options.add_reading(parser)


def run(args: Namespace) -> Exit:
    board = options.load_board(args)

    def bound() -> fewmoves.Result:
        with live_bounds() as on_progress:
            return fewmoves.bound(
                board,
                engine=args.engine,
                solver=args.solver,
                constraints=options.constraints(args),
                certificate=args.certificate,
                on_progress=on_progress,
                **options.counting(args),
                **options.limits(args),
            )

    with even_if_cut_short(bound) as result:
        if args.json:
            print_json(result.to_dict())
        else:
            explanation = "\n".join([*result.lattice.lines(), ""]) if result.lattice else ""
            print_result(board, result, explanation, args.certificate)
    if result.status == "unsolvable":
        return Exit.UNSOLVABLE
    return Exit.LIMIT if args.certificate and not result.certified else Exit.DONE
