"""`fewmoves bound`."""

from argparse import ArgumentParser, Namespace

import fewmoves
from fewmoves.cli import options
from fewmoves.cli.output import Exit, even_if_cut_short, print_json
from fewmoves.cli.progress import live_bounds
from fewmoves.cli.results import print_result, record_of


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
    lattice = fewmoves.explain_bound(board, metric=args.metric)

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
            explained = {"lattice": lattice.to_dict()} if lattice else {}
            print_json(record_of(board, result) | explained)
        else:
            explanation = "\n".join([*lattice.lines(), ""]) if lattice else ""
            print_result(board, result, explanation, args.certificate)
    if result.status == "unsolvable":
        return Exit.UNSOLVABLE
    return Exit.LIMIT if args.certificate and not result.certified else Exit.DONE
