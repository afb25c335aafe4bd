"""`fewmoves solve`: one board, a list of deals, or with `--each` a board on each line."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Generator
from contextlib import closing
from functools import partial

import fewmoves
from fewmoves import InputError, Result
from fewmoves.cli import flags, inputs
from fewmoves.cli.calling import call_and_print
from fewmoves.cli.output import Exit, as_flag, complain, print_json, say, say_title
from fewmoves.cli.progress import live_bounds
from fewmoves.cli.results import (
    exit_status,
    hit_default_limit,
    moves_as_text,
    moves_in_short,
    print_result,
    stop_notes,
    summary,
)
from fewmoves.formats.solutions.notations import NOTATIONS, OUTPUT_FORMATS, require_writer
from fewmoves.formats.terminal import printable_lines
from fewmoves.formats.words import face_down_notes, title
from fewmoves.paths import INPUT


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_position(parser, fewmoves.solve, "start_from")
    parser.add_argument(
        "--start-from",
        type=INPUT,
        metavar="SOLUTION",
        help="Take this file as the first upper bound.",
    )
    parser.add_argument(
        "--each", action="store_true", help="BOARD has a board on each line. Print a line for each."
    )
    parser.add_argument(
        "--format",
        default="steps",
        metavar="NAME",
        help=f"How to write the moves: {', '.join(OUTPUT_FORMATS)}.",
    )


def run(args: Namespace) -> Exit:
    is_list = inputs.names_several_deals(args.board)
    inputs.refuse_number_as_list(args.board)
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
    result = call_and_print(
        args,
        fewmoves.solve,
        board,
        as_text=partial(_print_solution, args),
        as_json=partial(_print_record, args.format),
        progress=live_bounds(),
    )
    if args.html and args.format == "steps" and not args.json:
        say(f"Wrote {args.html}.")
    return exit_status(result)


def _print_solution(args: Namespace, result: Result) -> None:
    """Prints the moves. In any notation but `steps`, all else goes to standard error."""
    moves = moves_as_text(result, args.format) if result.moves or result.home_first else ""
    if args.format == "steps":
        print_result(result, moves, args.certificate)
    else:
        print(moves, end="")
        lines = [title(result.board), *summary(result, args.certificate)]
        print(printable_lines("\n".join(lines)), file=sys.stderr)


def _print_record(notation: str, result: Result) -> None:
    text = {} if notation == "steps" else {"text": moves_as_text(result, notation)}
    print_json(result.to_dict() | text)


def _solve_each(args: Namespace, is_list: bool) -> Exit:
    short = [n for n in OUTPUT_FORMATS if NOTATIONS[n].is_short or NOTATIONS[n].fits_a_line]
    if args.format not in ("steps", *short):
        raise InputError(f"many boards are written as {' or '.join(short)}, a line for each")
    if args.certificate:
        raise InputError("a certificate is for one board; give them one at a time")
    dropped = flags.keywords(args, fewmoves.solve).keys() - flags.keywords(
        args, fewmoves.solve_many
    )
    unused = ("start_from", "after", "solution_format", "empty_column", *sorted(dropped))
    flags.refuse_unused(args, "on many boards", *unused)
    has_errors = has_stops = False
    # A line has no room for the note on face-down cards, so standard error gets it once.
    prints_lines = not args.json and not (is_list and args.format == "steps")
    noted: set[str] = set()
    with closing(_answers(args, is_list)) as answers:
        for number, answer in enumerate(answers, 1):
            if isinstance(answer, InputError):
                has_errors = True
                _print_error_line(answer.describe(as_flag), args.json)
            else:
                if hit_default_limit(answer) and not has_stops:
                    complain(" ".join(stop_notes(answer)))
                has_stops |= not answer.is_complete
                for note in {*face_down_notes(answer.board.rules)} - noted if prints_lines else ():
                    noted.add(note)
                    complain(note)
                _print_answer(answer, number, args, is_list)
            sys.stdout.flush()
    if has_errors:
        return Exit.BAD_INPUT
    return Exit.LIMIT if has_stops else Exit.DONE


def _answers(args: Namespace, is_list: bool) -> Generator[Result | InputError, None, None]:
    keywords = flags.keywords(args, fewmoves.solve_many)
    if is_list:
        flags.refuse_unused(args, "on deals' numbers", "board_format")
        boards = fewmoves.deal_many(args.board, **inputs.rules(args))
        yield from fewmoves.solve_many(boards, **keywords)
        return
    inputs.prompt_for(args.board, "a deck or a deal's number on each line")
    line_format = "line" if args.board_format == "auto" else args.board_format
    read = partial(fewmoves.parse_board, format=line_format, **inputs.rules(args))
    with closing(fewmoves.solve_lines(args.board, read, **keywords)) as answers:
        yield from (each if isinstance(each, InputError) else each[1] for each in answers)


def _print_error_line(message: str, as_json: bool) -> None:
    complain(message)
    if as_json:
        print_json({"error": message})
    else:
        print("error")


def _print_answer(result: Result, number: int, args: Namespace, is_list: bool) -> None:
    """Prints one of many results. `number` names a board that has no name of its own."""
    if args.json:
        _print_record(args.format, result)
    elif is_list and args.format == "steps":
        _print_paragraph(result)
    else:
        _print_result_line(result, args.format, is_named=is_list)
        _warn_if_cut_short(result.board.name or f"board {number}", result)


def _print_paragraph(result: Result) -> None:
    """Prints one deal of a list: its title, its moves in short, and what is proved."""
    moves = [moves_in_short(result)] if result.moves or result.home_first else []
    say_title(result.board)
    for line in (*moves, *summary(result, None), ""):
        say(line)


def _print_result_line(result: Result, notation: str, is_named: bool) -> None:
    if is_named:
        print(f"{result.board.name}: ", end="")
    if result.upper_bound is None:
        print(result.status)
    else:
        lines = moves_in_short(result, "golf" if notation == "steps" else notation)
        # A comment runs to the end of its line, so it goes last.
        print(*sorted(lines.splitlines(), key=lambda line: line.startswith("#")))


def _warn_if_cut_short(name: str, result: Result) -> None:
    """Says which plan a limit left unproved, since its line looks like that of an optimum."""
    if result.status == "solved" and not result.is_complete:
        bounds = f"between {result.lower_bound} and {result.upper_bound}"
        complain(f"{name}: not proved shortest; the optimum is {bounds}")
