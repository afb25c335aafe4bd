"""`fewmoves solve`: one board, a list of deals, or with `--each` a board on each line."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Generator
from contextlib import closing
from functools import partial
from typing import Any

import fewmoves
from fewmoves import Board, InputError, Result
from fewmoves.choices import OUTPUT_FORMATS, require_notation
from fewmoves.cli import options
from fewmoves.cli.output import Exit, as_flag, complain, even_if_cut_short, print_json, say
from fewmoves.cli.progress import live_bounds
from fewmoves.cli.results import (
    exit_status,
    hit_default_limit,
    moves_as_text,
    moves_in_short,
    moves_on_one_line,
    print_result,
    stop_notes,
    summary,
)
from fewmoves.formats.deal_numbers import is_deal_number
from fewmoves.formats.terminal import printable_lines
from fewmoves.formats.words import title
from fewmoves.paths import INPUT, OUTPUT

_LINE_FORMATS = ("steps", "golf", "standard")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_board(parser)
    options.add_engine(parser)
    options.add_solver(parser)
    options.add_fast(parser)
    parser.add_argument(
        "--audit", action="store_true", help="prove the result again, with the verifier's search"
    )
    parser.add_argument(
        "--start-from",
        type=INPUT,
        metavar="SOLUTION",
        help="take this file as the first upper bound",
    )
    options.add_after(parser)
    parser.add_argument(
        "--each", action="store_true", help="BOARD has a board on each line; print a line for each"
    )
    options.add_certificate(parser)
    parser.add_argument(
        "--format",
        default="steps",
        metavar="NAME",
        help="how to write the moves: " + options.one_of(*OUTPUT_FORMATS),
    )
    parser.add_argument(
        "--html", type=OUTPUT, metavar="FILE", help="also write a page that plays the solution"
    )
    options.add_json(parser)
    options.add_rules(parser, with_autoplay=True)
    options.add_limits(parser)
    options.add_constraints(parser)
    options.add_reading(parser)


def run(args: Namespace) -> Exit:
    keywords = (
        options.limits(args)
        | options.counting(args)
        | {
            "engine": args.engine,
            "solver": args.solver,
            "fast": args.fast,
            "audit": args.audit,
            "constraints": options.constraints(args),
            "certificate": args.certificate,
        }
    )
    is_list = options.names_several_deals(args.board)
    if is_list and is_deal_number(args.board):
        number = args.board.replace(",", "")
        raise InputError(
            f"{args.board:.40} could be one deal or several; "
            f"write '{number:.40}' for one, or end the list with a comma"
        )
    if is_list or args.each:
        return _solve_each(args, keywords, is_list)
    return _solve_one(args, keywords | {"html": args.html})


def _solve_one(args: Namespace, keywords: dict[str, Any]) -> Exit:
    board = options.load_board(args, args.start_from)
    require_notation(board.rules, args.format, args.metric)
    start = None
    if args.start_from is not None:
        start = fewmoves.verify_solution(
            board,
            options.solution_from(args.start_from),
            metric=args.metric,
            constraints=keywords["constraints"],
            **options.notation(args),
        )

    def solve() -> Result:
        with live_bounds() as on_progress:
            return fewmoves.solve(board, start_from=start, on_progress=on_progress, **keywords)

    with even_if_cut_short(solve) as result:
        if args.json:
            print_json(_record_with_text(board, result, args.format))
        else:
            _print_solution(board, result, args)
    if args.html and args.format == "steps" and not args.json:
        say(f"Wrote {args.html}.")
    return exit_status(result)


def _print_solution(board: Board, result: Result, args: Namespace) -> None:
    """Prints the moves. In any notation but `steps`, all else goes to standard error."""
    moves = moves_as_text(board, result, args.format) if result.moves or result.home_first else ""
    if args.format == "steps":
        print_result(board, result, moves, args.certificate)
    else:
        print(moves, end="")
        lines = [title(board), *summary(result, args.certificate)]
        print(printable_lines("\n".join(lines)), file=sys.stderr)


def _record_with_text(board: Board, result: Result, notation: str) -> dict[str, object]:
    text = {} if notation == "steps" else {"text": moves_as_text(board, result, notation)}
    return result.to_dict() | text


def _solve_each(args: Namespace, keywords: dict[str, Any], is_list: bool) -> Exit:
    if args.format not in _LINE_FORMATS:
        raise InputError("many boards are written as golf or standard, a line for each")
    unused = ("start_from", "after", "html", "solution_format", "empty_column")
    options.refuse_unused(args, "on many boards", *unused)
    has_errors = has_stops = False
    with closing(_answers(args, keywords, is_list)) as answers:
        for number, answer in enumerate(answers, 1):
            if isinstance(answer, InputError):
                has_errors = True
                _print_error_line(answer.describe(as_flag), args.json)
            else:
                board, result = answer
                if hit_default_limit(result) and not has_stops:
                    complain(" ".join(stop_notes(result)))
                has_stops |= not result.is_complete
                _print_answer(board, result, number, args, is_list)
            sys.stdout.flush()
    if has_errors:
        return Exit.BAD_INPUT
    return Exit.LIMIT if has_stops else Exit.DONE


def _answers(
    args: Namespace, keywords: dict[str, Any], is_list: bool
) -> Generator[tuple[Board, Result] | InputError, None, None]:
    if is_list:
        options.refuse_unused(args, "on deals' numbers", "board_format")
        boards = fewmoves.deal_many(args.board, **options.rules(args))
        with closing(fewmoves.solve_many(boards, **keywords)) as results:
            yield from ((result.board, result) for result in results)
        return
    options.prompt_for(args.board, "a deck or a deal's number on each line")
    line_format = "line" if args.board_format == "auto" else args.board_format
    read = partial(fewmoves.parse_board, format=line_format, **options.rules(args))
    yield from fewmoves.solve_lines(args.board, read, **keywords)


def _print_error_line(message: str, as_json: bool) -> None:
    complain(message)
    if as_json:
        print_json({"error": message})
    else:
        print("error")


def _print_answer(
    board: Board, result: Result, number: int, args: Namespace, is_list: bool
) -> None:
    """Prints one of many results. `number` names a board that has no name of its own."""
    if args.json:
        print_json(_record_with_text(board, result, args.format))
    elif is_list and args.format == "steps":
        _print_paragraph(board, result)
    else:
        _print_result_line(board, result, args.format, is_named=is_list)
        _warn_if_cut_short(board.name or f"board {number}", result)


def _print_paragraph(board: Board, result: Result) -> None:
    """Prints one deal of a list: its title, its moves in short, and what is proved."""
    say(title(board), "bold")
    if result.moves or result.home_first:
        say(moves_in_short(board, result))
    for line in summary(result, None):
        say(line)
    say()


def _print_result_line(board: Board, result: Result, notation: str, is_named: bool) -> None:
    if is_named:
        print(f"{board.name}: ", end="")
    if result.upper_bound is None:
        print(result.status)
    else:
        print(moves_on_one_line(board, result, "standard" if notation == "standard" else "golf"))


def _warn_if_cut_short(name: str, result: Result) -> None:
    """Says which plan a limit left unproved, since its line looks like that of an optimum."""
    if result.status == "solved" and not result.is_complete:
        bounds = f"between {result.lower_bound} and {result.upper_bound}"
        complain(f"{name}: not proved shortest; the optimum is {bounds}")
