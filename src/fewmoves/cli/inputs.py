"""The boards and the moves that a command is given: as numbers, as files, or as text in quotes."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass, replace
from typing import Any

import fewmoves
from fewmoves import Board, InputError
from fewmoves.choices import READ_FORMATS, choose_autoplay
from fewmoves.cli import flags
from fewmoves.cli.flags import refuse_unused
from fewmoves.cli.output import complain
from fewmoves.formats.deal_numbers import is_deal_number, is_digit_deck
from fewmoves.formats.words import plural
from fewmoves.options import ReadingOptions, RulesOptions
from fewmoves.paths import INPUT

SOLUTION_HELP = "A file in any known notation, - for standard input, or the moves in quotes."
_BOARD_HELP = (
    "A deal number (617, pysol32001, random), a file, - for standard input, or the cards in quotes."
)


def add_board(parser: ArgumentParser, text: str = _BOARD_HELP, default: str | None = None) -> None:
    optional: dict[str, Any] = {"nargs": "?", "default": default} if default else {}
    parser.add_argument("board", type=INPUT, metavar="BOARD", help=text, **optional)
    parser.add_argument(
        "--board-format", default="auto", metavar="NAME", help=f"{', '.join(READ_FORMATS)}."
    )
    flags.add(parser, RulesOptions)


def add_boards_and_solutions(parser: ArgumentParser) -> None:
    add_board(
        parser, "A board; or several deals (1-100); or, alone, solutions that name their boards."
    )
    parser.add_argument(
        "solution",
        nargs="?",
        type=INPUT,
        metavar="SOLUTION",
        help=SOLUTION_HELP + " 'out/{}.sol' is a file for each deal.",
    )
    parser.add_argument(
        "--decks", action="store_true", help="BOARD is a file of deck lines, one for each solution."
    )


def add_position(parser: ArgumentParser, function: flags.Source, *skipped: str) -> None:
    """Adds the arguments of a command that runs the planner on one position."""
    add_board(parser)
    flags.add(parser, function, *skipped)
    add_after(parser)
    flags.add_json(parser)
    flags.add_verbose(parser)


def add_after(parser: ArgumentParser) -> None:
    """Adds `--after`, and those of the flags for reading moves that the parser lacks."""
    parser.add_argument(
        "--after",
        type=INPUT,
        metavar="MOVES",
        help="Start from the position after these moves: a file, - or the moves themselves.",
    )
    flags.add(parser, ReadingOptions, "metric")


def rules(args: Namespace) -> dict[str, Any]:
    return flags.keywords(args, RulesOptions)


def notation(args: Namespace) -> dict[str, Any]:
    """Returns the keywords that say how the moves of `--after` or `--start-from` are written."""
    keywords = flags.keywords(args, ReadingOptions)
    return keywords | {"autoplay": keywords["autoplay"] or "auto"}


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
    is_list = any(getattr(args, flag, False) for flag in ("each", "decks"))
    is_list |= getattr(args, "solution", "") is None
    return name == "board" and args.board.isdecimal() and not is_list


def names_several_deals(source: str) -> bool:
    # A file's name and a number with thousands separators each name one board.
    is_one_board = os.path.exists(source) or re.fullmatch(r"\d{1,3}(,000)+", source)
    return not is_one_board and bool(re.fullmatch(r"\w*\d[-,][-,\w]+", source))


def refuse_number_as_list(source: str) -> None:
    """Refuses text such as 11,982, which reads both as one deal and as several."""
    if names_several_deals(source) and is_deal_number(source):
        raise InputError(
            f"{source:.40} could be one deal or several; "
            f"write '{source.replace(',', ''):.40}' for one, or end the list with a comma"
        )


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
    keywords, game = notation(args), verdict.position.rules.game
    is_guessed = keywords["autoplay"] == "auto" and keywords.get("metric") != "player"
    if is_guessed and verdict.autoplay not in ("none", "listed"):
        complain(
            f"warning: the moves of --after were read with {verdict.autoplay} autoplay; "
            "if no card went home unwritten, give --autoplay none"
        )
    if game != board.rules.game:
        # Most formats of a board name no game, and would read back with the cell unused.
        complain(f"warning: the cell is spent, so this is now a position of --game {game}")
    name = board.name and f"{board.name} after {plural(verdict.moves_written, 'move')}"
    return replace(verdict.position, name=name)


def _read_moves(board: Board, moves: str, args: Namespace) -> "fewmoves.Verdict":
    keywords = notation(args)
    if keywords.pop("metric", None) == "player":
        keywords["autoplay"] = choose_autoplay(args.autoplay, "player")

    def read(solution: str | list[str] | FileName) -> "fewmoves.Verdict":
        return fewmoves.verify_solution(board, solution, metric="runs", **keywords)

    def as_hint_spells(words: list[str]) -> "fewmoves.Verdict | None":
        """Reads each move as it stands, with no automatic moves between them."""
        verdict = read(words)
        return None if verdict.outcome == "illegal" else verdict

    if _is_path(moves):
        prompt_for(moves, "the moves")
        verdict = read(FileName(moves))
    elif "\n" in moves:
        verdict = read(moves)
    else:
        return as_hint_spells(moves.split()) or read(moves)
    # Until our spelling shows an F or a count, it passes for the standard notation in upper case.
    words = list(verdict.written_moves)
    may_be_ours = verdict.format == "standard" and all(word == word.upper() for word in words)
    # In an unfinished game, an autoplay rule is one that the text states or needs.
    has_rule = verdict.autoplay != "none" and not verdict.valid
    return (as_hint_spells(words) if may_be_ours and not has_rule else None) or verdict


def solution_from(typed: str) -> str | FileName:
    """Returns the file that a SOLUTION names, or the moves if they were typed in its place."""
    if not _is_file_name(typed):
        return typed
    prompt_for(typed, "the moves")
    return FileName(typed)


def _is_path(typed: str) -> bool:
    """Whether an argument surely names a file, even a missing one: no move has a / or a suffix."""
    has_ending = re.search(r"\.[a-z]\w*$", typed) and "\n" not in typed
    return (
        typed == "-" or os.path.exists(typed) or bool(has_ending or re.fullmatch(r"\S*/\S*", typed))
    )


def _is_file_name(typed: str) -> bool:
    """Whether an argument names a file, and is not itself cards or moves."""
    words = re.findall(r"[^\s,;]+", typed)
    has_digit = any(character.isdigit() for character in typed)
    is_one_move = re.fullmatch(
        r"\d\w|[a-l][\dfh]|\d\d?-\d\d?|1\d[a-l]|[a-l]1\d|\d\dx\d\d?", typed, re.IGNORECASE
    )
    is_unspaced_deck = re.fullmatch(r"(?:(?:10|[2-9ATJQK])[CDHS]){12,}", typed, re.IGNORECASE)
    # These moves of Klondike have no digit, or stand alone.
    are_moves = re.fullmatch(r"(?:@++|[\s,]++|(?:[A-L]{2}|S|W[F\d]|F[CDHS]\d|DR\d++)\b)++", typed)
    is_deck = is_unspaced_deck or is_digit_deck(typed)
    is_list = len(words) > 1 and (has_digit or "\n" in typed)
    return _is_path(typed) or not (is_one_move or are_moves or is_deck or is_list)


def prompt_for(source: str, what: str) -> None:
    """Says what is wanted, if it is about to be read from a terminal."""
    if source == "-" and sys.stdin and sys.stdin.isatty():
        complain(f"type or paste {what}, and then press Ctrl-D on a line of its own")


def require_one_standard_input(*sources: str | None) -> None:
    if sources.count("-") > 1:
        raise InputError("only one input can come from standard input")
