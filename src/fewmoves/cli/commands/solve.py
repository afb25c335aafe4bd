"""`fewmoves solve`: one board, a list of deals, or with `--each` a board on each line."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Generator
from contextlib import closing
from functools import partial

import fewmoves
from fewmoves import Board, InputError, Result
from fewmoves.cli import flags, inputs
from fewmoves.cli.output import Exit, as_flag, complain, even_if_cut_short, print_json, say
from fewmoves.cli.progress import with_live_bounds
from fewmoves.cli.results import (
    exit_status,
    hit_default_limit,
    moves_as_text,
    moves_in_short,
    print_result,
    stop_notes,
    summary,
)
from fewmoves.formats.deal_numbers import is_deal_number
from fewmoves.formats.solutions.notations import NOTATIONS, OUTPUT_FORMATS, require_writer
from fewmoves.formats.terminal import printable_lines
from fewmoves.formats.words import title
from fewmoves.paths import INPUT


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_board(parser)
    flags.add(parser, fewmoves.solve, "start_from")
    parser.add_argument(
        "--start-from",
        type=INPUT,
        metavar="SOLUTION",
        help="Take this file as the first upper bound.",
    )
    inputs.add_after(parser)
    parser.add_argument(
        "--each", action="store_true", help="BOARD has a board on each line. Print a line for each."
    )
    parser.add_argument(
        "--format",
        default="steps",
        metavar="NAME",
        help=f"How to write the moves: {', '.join(OUTPUT_FORMATS)}.",
    )
    flags.add_json(parser)
    flags.add_verbose(parser)


def run(args: Namespace) -> Exit:
    is_list = inputs.names_several_deals(args.board)
    if is_list and is_deal_number(args.board):
        number = args.board.replace(",", "")
        raise InputError(
            f"{args.board:.40} could be one deal or several; "
            f"write '{number:.40}' for one, or end the list with a comma"
        )
    if is_list or args.each:
        return _solve_each(args, is_list)
    return _solve_one(args)


def _solve_one(args: Namespace) -> Exit:
    board = inputs.load_board(args, args.start_from)
    require_writer(args.format, board, args.metric)
    if args.start_from is not None:
        solution, reading = inputs.solution_from(args.start_from), inputs.notation(args)
        keywords = flags.keywords(args, fewmoves.verify_solution) | reading
        args.start_from = fewmoves.verify_solution(board, solution, **keywords)
    with even_if_cut_short(partial(with_live_bounds, fewmoves.solve, board, args)) as result:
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


def _solve_each(args: Namespace, is_list: bool) -> Exit:
    short = [name for name in OUTPUT_FORMATS if NOTATIONS[name].is_short]
    if args.format not in ("steps", *short):
        raise InputError(f"many boards are written as {' or '.join(short)}, a line for each")
    unused = ("start_from", "after", "html", "solution_format", "empty_column")
    flags.refuse_unused(args, "on many boards", *unused)
    if args.certificate:
        raise InputError("a certificate is for one board; give them one at a time")
    has_errors = has_stops = False
    with closing(_answers(args, is_list)) as answers:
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
    args: Namespace, is_list: bool
) -> Generator[tuple[Board, Result] | InputError, None, None]:
    keywords = flags.keywords(args, fewmoves.solve_many)
    if is_list:
        flags.refuse_unused(args, "on deals' numbers", "board_format")
        boards = fewmoves.deal_many(args.board, **inputs.rules(args))
        with closing(fewmoves.solve_many(boards, **keywords)) as results:
            yield from ((result.board, result) for result in results)
        return
    inputs.prompt_for(args.board, "a deck or a deal's number on each line")
    line_format = "line" if args.board_format == "auto" else args.board_format
    read = partial(fewmoves.parse_board, format=line_format, **inputs.rules(args))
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
        lines = moves_in_short(board, result, "golf" if notation == "steps" else notation)
        # A comment runs to the end of its line, so it goes last.
        print(*sorted(lines.splitlines(), key=lambda line: line.startswith("#")))


def _warn_if_cut_short(name: str, result: Result) -> None:
    """Says which plan a limit left unproved, since its line looks like that of an optimum."""
    if result.status == "solved" and not result.is_complete:
        bounds = f"between {result.lower_bound} and {result.upper_bound}"
        complain(f"{name}: not proved shortest; the optimum is {bounds}")
