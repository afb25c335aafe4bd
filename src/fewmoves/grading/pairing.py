"""Finds the solutions in a text, and the board that each is for."""

from collections.abc import Sequence

from fewmoves.cards.board import Board
from fewmoves.cards.deals import deal_board
from fewmoves.cards.errors import InputError, quote
from fewmoves.cards.moves import find_move
from fewmoves.cards.rules import Rules
from fewmoves.cards.shuffles import DealNumber
from fewmoves.formats.boards.reading import board_from_text
from fewmoves.formats.deal_lists import DealList, key_of_text
from fewmoves.formats.solutions.reading import read_solutions
from fewmoves.formats.solutions.written import Written

Pair = tuple[Board, Written]


def the_solution_for(board: Board, solution: str | Sequence[str], notation: str) -> Written:
    if not isinstance(solution, str):
        moves = [move for word in solution if (move := find_move(word)) and word == str(move)]
        if notation == "auto" and len(moves) == len(solution):
            return Written("golf", moves)
        solution = " ".join(solution)
    pairs = pair_with_board(board, solution, notation)
    if len(pairs) > 1:
        raise InputError(f"there are {len(pairs)} solutions for this board; give one")
    return pairs[0][1]


def pair_with_board(board: Board, text: str, notation: str) -> list[Pair]:
    """The solutions that are not marked as another deal's."""
    found = list(read_solutions(text, board.rules, len(board.cards_in_play()), notation))
    matching = [w for w in found if w.deal is None or _board_of(w, board.rules) == board]
    if not matching:
        first = quote(str(found[0].deal).strip())
        raise InputError(f"no solution is for this board; the first is for deal {first}")
    return [(board, written) for written in matching]


def pair_with_deals(rules: Rules, deals: DealList | None, text: str, notation: str) -> list[Pair]:
    """Solutions with no deal number go with the listed deals, in order."""
    cards = len(deal_board(rules, DealNumber(1)).cards_in_play())
    found = list(read_solutions(text, rules, cards, notation, one_a_line=deals is not None))
    if deals is not None:
        if any(written.deal is None for written in found):
            return _in_order(deals, found)
        found = [written for written in found if key_of_text(rules, str(written.deal)) in deals]
        if not found:
            raise InputError("none of its solutions is for one of these deals")
    return [(_board_of(written, rules), written) for written in found]


def _in_order(deals: DealList, found: list[Written]) -> list[Pair]:
    if len(found) != len(deals):
        raise InputError(
            f"{len(found)} solutions for {len(deals)} deals; "
            "start each line with its deal's number and a colon"
        )
    return list(zip((board_from_text(str(d), deals.rules) for d in deals), found, strict=True))


def _board_of(written: Written, rules: Rules) -> Board:
    if written.deal is None:
        raise InputError("the solution does not say which deal it is for: give the board too")
    return board_from_text(written.deal, rules)
