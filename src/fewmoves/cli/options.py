"""The arguments that several commands share: adding them to a parser, and reading them back."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

import fewmoves
from fewmoves import Board, Constraints, InputError
from fewmoves.choices import (
    AUTOPLAY_RULES,
    EMPTY_COLUMN_READINGS,
    GAMES,
    READ_FORMATS,
    SOLUTION_FORMATS,
    EngineName,
    Metric,
    choose_autoplay,
)
from fewmoves.cli.output import as_flag, complain
from fewmoves.formats.deal_numbers import is_deal_number
from fewmoves.formats.words import plural
from fewmoves.limits import DEFAULT_TIME_LIMIT_S
from fewmoves.paths import INPUT, OUTPUT

SOLUTION_HELP = "a file in any known notation, - for standard input, or the moves in quotes"
_SECONDS = {"": 1, "s": 1, "sec": 1, "ms": 0.001, "m": 60, "min": 60, "h": 3600, "d": 86400}
_MEGABYTES = {"": 1} | {
    letter + ending: 1024**power for power, letter in enumerate("mgt") for ending in ("", "b", "ib")
}


def one_of(*names: str) -> str:
    return ", ".join(names[:-1]) + f" or {names[-1]}"


def add_board(parser: ArgumentParser) -> None:
    parser.add_argument(
        "board",
        type=INPUT,
        metavar="BOARD",
        help="a deal number (617, pysol32001, random), a file, - for standard input, "
        "or the cards in quotes",
    )


def add_boards_and_solutions(parser: ArgumentParser) -> None:
    parser.add_argument(
        "board",
        type=INPUT,
        metavar="BOARD",
        help="a board; or several deals (1-100); or, alone, solutions that name their boards",
    )
    parser.add_argument(
        "solution",
        nargs="?",
        type=INPUT,
        metavar="SOLUTION",
        help=SOLUTION_HELP + "; 'out/{}.sol' is a file for each deal",
    )
    parser.add_argument(
        "--decks", action="store_true", help="BOARD is a file of deck lines, one for each solution"
    )


def listed_deals(args: Namespace) -> str | None:
    """Returns BOARD if it is a list of deals, and None if it is one board or the solutions."""
    source, solution = args.board, args.solution
    require_one_standard_input(source, solution)
    if solution is None:
        return None
    is_pattern = "{" in solution and not os.path.exists(solution)
    return source if args.decks or is_pattern or names_several_deals(source) else None


def is_deal(args: Namespace, name: str) -> bool:
    """Whether this argument is a deal's number, even if a file has the same name."""
    is_list = getattr(args, "each", False) or getattr(args, "solution", "") is None
    return name == "board" and args.board.isdecimal() and not is_list


def names_several_deals(source: str) -> bool:
    # A file's name and a number with thousands separators each name one board.
    is_one_board = os.path.exists(source) or re.fullmatch(r"\d{1,3}(,000)+", source)
    return not is_one_board and bool(re.fullmatch(r"\w*\d[-,][-,\w]+", source))


def add_after(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--after",
        type=INPUT,
        metavar="MOVES",
        help="start from the position after these moves: a file, - or the moves themselves",
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON and nothing else")


def add_engine(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--engine",
        choices=get_args(EngineName),
        default="auto",
        help="what proves the lower bound; auto takes the fastest that can do the job",
    )


def add_solver(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--solver",
        type=INPUT,
        metavar="COMMAND",
        help="an outside SAT solver, which is given a DIMACS file",
    )


def add_fast(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fast", action="store_true", help="stop at a good solution, proved or not"
    )


def add_certificate(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--certificate", type=OUTPUT, metavar="FILE", help="write a proof for `fewmoves check`"
    )


def add_formula(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--horizon", type=int, required=True, metavar="H", help="the most moves a plan may have"
    )
    parser.add_argument(
        "--plain", action="store_true", help="the plain model, to which clauses may be added"
    )


def add_rules(
    parser: ArgumentParser, *, with_metric: bool = True, with_autoplay: bool = False
) -> None:
    group = parser.add_argument_group("rules")
    group.add_argument("--game", default="freecell", help=one_of(*GAMES))
    group.add_argument("--cells", type=int, metavar="N", help="free cells, 0 to 10")
    group.add_argument("--suits", type=int, metavar="N", help="Spider's suits: 1, 2 or 4")
    group.add_argument("--ranks", type=int, metavar="N", help="a smaller deck, with ranks up to N")
    group.add_argument("--columns", type=int, metavar="N", help="another number of columns")
    if with_metric:
        group.add_argument(
            "--metric",
            choices=get_args(Metric),
            default="cards",
            help="with runs, a legal run moves as one; with player, automatic moves are free too",
        )
    if with_autoplay:
        group.add_argument(
            "--autoplay",
            default="auto",
            metavar="RULE",
            help=f"the cards that the game sends home by itself: {one_of(*AUTOPLAY_RULES)}; "
            "by default none, or horne with --metric player",
        )


def counting(args: Namespace) -> dict[str, Any]:
    """Returns the API's keywords for the metric, and for autoplay as a rule of the game."""
    return {"metric": args.metric, "autoplay": None if args.autoplay == "auto" else args.autoplay}


def rules(args: Namespace) -> dict[str, Any]:
    """Returns the API's keywords for the rules, without the metric."""
    return {name: getattr(args, name) for name in ("game", "cells", "suits", "ranks", "columns")}


def add_limits(parser: ArgumentParser, *, with_states: bool = True, jobs: int | None = 1) -> None:
    group = parser.add_argument_group("limits")
    default = f"; by default none, or {DEFAULT_TIME_LIMIT_S:g} s for a run that might never end"
    group.add_argument(
        "--time-limit",
        dest="time_limit_s",
        type=lambda text: _amount(text, _SECONDS, "90, 10m or 2h"),
        metavar="TIME",
        help="seconds, or such as 10m, 2h or inf" + (default if with_states else ""),
    )
    group.add_argument(
        "--memory-limit",
        dest="memory_limit_mb",
        type=lambda text: _amount(text, _MEGABYTES, "500, 500M or 2G"),
        metavar="SIZE",
        help="megabytes, or such as 2G; by default, half of the free memory",
    )
    if with_states:
        group.add_argument(
            "--state-limit", type=int, metavar="N", help="states that the searches may expand"
        )
    # A batch's runs are in other processes.
    if with_states and jobs:
        parser.add_argument(
            "--verbose", action="store_true", help="log the planner's turns on standard error"
        )
    group.add_argument(
        "--jobs", type=int, default=jobs, metavar="N", help=f"cores; by default {jobs or 'all'}"
    )


def limits(args: Namespace) -> dict[str, Any]:
    """Returns the API's keywords for the limits that the command has."""
    names = ("time_limit_s", "memory_limit_mb", "state_limit", "jobs")
    return {name: getattr(args, name) for name in names if name in args}


def _amount(text: str, units: Mapping[str, float], examples: str) -> float:
    match = re.fullmatch(r"\s*(inf(?:inity)?|nan|[-+\d._e]+)\s*([a-z]*)\s*", text.lower())
    try:
        if match:
            return float(match[1]) * units[match[2]]
    except (ValueError, KeyError):
        pass
    raise ArgumentTypeError(f"{text!r:.40} is not an amount such as {examples}")


def add_reading(parser: ArgumentParser, *, with_solutions: bool = True) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--board-format", default="auto", metavar="NAME", help=one_of(*READ_FORMATS))
    if not with_solutions:
        return
    group.add_argument(
        "--solution-format", default="auto", metavar="NAME", help=one_of("auto", *SOLUTION_FORMATS)
    )
    if parser.get_default("autoplay") is None:
        group.add_argument(
            "--autoplay",
            default="auto",
            metavar="RULE",
            help="the foundation moves that are left out: " + one_of("auto", *AUTOPLAY_RULES),
        )
    group.add_argument(
        "--empty-column",
        default="auto",
        metavar="COUNT",
        help="how many cards go to an empty column: " + one_of("auto", *EMPTY_COLUMN_READINGS),
    )


def notation(args: Namespace) -> dict[str, Any]:
    """Returns the API's keywords for how a solution is written."""
    return {
        "format": args.solution_format,
        "autoplay": args.autoplay,
        "empty_column": args.empty_column,
    }


def refuse_unused(args: Namespace, reason: str, *names: str) -> None:
    """Refuses any of these options that was given. `reason` says why it would have no effect."""
    for name in names:
        if getattr(args, name, None) not in (None, False, "auto"):
            raise InputError(f"{as_flag(name, None)} has no effect {reason}")


def add_constraints(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("side constraints")
    group.add_argument(
        "--never-in-cell", action="append", metavar="CARD", help="this card may never enter a cell"
    )
    group.add_argument(
        "--home-before", action="append", metavar="CARD,CARD", help="the first must go home first"
    )
    group.add_argument("--max-cell-moves", type=int, metavar="N", help="a cap on moves into cells")


def constraints(args: Namespace) -> Constraints:
    pairs = []
    for text in args.home_before or []:
        if len(cards := _card_names(text)) != 2:
            raise InputError(f"--home-before takes two cards, as in AS,2H, not {text!r:.40}")
        pairs.append((cards[0], cards[1]))
    barred = _card_names(" ".join(args.never_in_cell or []))
    return Constraints(barred, pairs, args.max_cell_moves)


def _card_names(text: str) -> list[str]:
    return re.findall(r"[^\s,:<]+", text)


@dataclass(frozen=True)
class FileName:
    """A path as it was typed. `Path` would turn the file `./-` into `-`, standard input."""

    typed: str

    def __fspath__(self) -> str:
        return self.typed


def load_board(args: Namespace, *other_inputs: str | None) -> Board:
    """Returns the board that BOARD names, after the moves of `--after` if the command has that."""
    source, after = args.board, getattr(args, "after", None)
    require_one_standard_input(source, after, *other_inputs)
    # A bare number is always a deal; a file of that name is ./617.
    is_file = source[:1].isalpha() and os.path.exists(source)
    if "after" in args and after is None and not any(other_inputs):
        refuse_unused(args, "without moves to read", "solution_format", "empty_column")
    if (is_deal_number(source) or source == "random") and not is_file:
        refuse_unused(args, "on a deal's number", "board_format")
        board = fewmoves.deal(source, **rules(args))
    elif names_several_deals(source):
        raise InputError(
            f"this command takes one deal; `fewmoves solve {source:.40}` takes several"
        )
    elif re.fullmatch(r"\d+\W+\d+", source) and not _is_path(source):
        raise InputError(f"{source!r:.40} is no file; write a deal as 1000, and several as 1-3,7")
    elif _is_file_name(source):
        prompt_for(source, "the board")
        board = fewmoves.read_board(source, format=args.board_format, **rules(args))
    else:
        board = fewmoves.parse_board(source, format=args.board_format, **rules(args))
    return _position_after(board, after, args) if after and after.strip() else board


def _position_after(board: Board, moves: str, args: Namespace) -> Board:
    try:
        verdict = _read_moves(board, moves, args)
    except InputError as error:
        error.source = error.source or "--after"
        raise
    if verdict.outcome not in ("won", "unfinished"):
        raise InputError(str(verdict.reason), source="--after")
    name = board.name and f"{board.name} after {plural(verdict.moves_written, 'move')}"
    for move in verdict.moves:
        board = board.play(move, metric="runs")
    return replace(board, name=name)


def _read_moves(board: Board, moves: str, args: Namespace) -> "fewmoves.Verdict":
    keywords = notation(args)
    if getattr(args, "metric", None) == "player":
        keywords["autoplay"] = choose_autoplay(args.autoplay, "player")

    def read(solution: str | list[str] | FileName) -> "fewmoves.Verdict":
        return fewmoves.verify_solution(board, solution, metric="runs", **keywords)

    if _is_path(moves):
        prompt_for(moves, "the moves")
        return read(FileName(moves))
    # Moves that are spelt as a hint spells them imply nothing more, if they are legal so.
    literal = None if "\n" in moves else read(moves.split())
    return literal if literal and literal.outcome != "illegal" else read(moves)


def solution_from(typed: str) -> str | FileName:
    """Returns the file that a SOLUTION names, or the moves if they were typed in its place."""
    if not _is_file_name(typed):
        return typed
    prompt_for(typed, "the moves")
    return FileName(typed)


def _is_path(typed: str) -> bool:
    # No notation has a slash or an extension in a word, so that is a file even if it is missing.
    has_ending = re.search(r"\.[a-z]\w*$", typed) and "\n" not in typed
    return (
        typed == "-" or os.path.exists(typed) or bool(has_ending or re.fullmatch(r"\S*/\S*", typed))
    )


def _is_file_name(typed: str) -> bool:
    """Whether an argument names a file, and is not itself cards or moves."""
    words = re.findall(r"[^\s,;]+", typed)
    has_digit = any(character.isdigit() for character in typed)
    is_one_move = re.fullmatch(r"\d\w|[a-l][\dfh]", typed, re.IGNORECASE)
    is_unspaced_deck = re.fullmatch(r"(?:(?:10|[2-9ATJQK])[CDHS]){12,}", typed, re.IGNORECASE)
    is_text = is_one_move or is_unspaced_deck or (len(words) > 1 and has_digit)
    return _is_path(typed) or not is_text


def prompt_for(source: str, what: str) -> None:
    """Says what is wanted, if it is about to be read from a terminal."""
    if source == "-" and sys.stdin and sys.stdin.isatty():
        complain(f"type or paste {what}, and then press Ctrl-D on a line of its own")


def require_one_standard_input(*sources: str | None) -> None:
    if sources.count("-") > 1:
        raise InputError("only one input can come from standard input")
