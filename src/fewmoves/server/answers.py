"""Turns a request's body into a call of the API, and the record into the reply."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import fewmoves
from fewmoves import Board, Constraints, Gradebook, InputError, Interrupted, Result
from fewmoves.api.problems import as_problem
from fewmoves.cards import autoplay
from fewmoves.cards.errors import InputWarning, Remedy
from fewmoves.cards.moves import Move, parse_moves
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import SIZES, Rules, respelt
from fewmoves.formats.words import plural, title
from fewmoves.grading.grades import deal_label
from fewmoves.grading.pairing import text_of_moves
from fewmoves.limits import Limits
from fewmoves.options import RulesOptions
from fewmoves.page.table import describe_move, table_of
from fewmoves.server.bodies import Body
from fewmoves.verify.replay import find_fault, play_through

Record = dict[str, Any]
# Gets the record so far, whenever a bound has moved.
Report = Callable[[Record], None]

# The limits that a request may lower, but not raise.
_CAPPED = ("time_limit_s", "memory_limit_mb", "jobs")
_IF_ONLY_OWN_MOVES = Remedy("metric", ("player",), "to leave out the automatic moves")


def as_key(setting: str, value: str | int | None) -> str:
    """Spells a setting as a key of a request."""
    key = json.dumps(_key_of(setting))
    return key if value is None else f"{key}: {json.dumps(value)}"


def _key_of(setting: str) -> str:
    return "format" if setting == "solution_format" else setting


def in_parts(error: InputError) -> Record:
    """Returns the cause apart from the remedies, for a client that words those itself."""
    cause = InputError(error.reason, source=error.source, line=error.line)
    remedies = [
        {"key": _key_of(remedy.setting), "values": [*remedy.values], "condition": remedy.condition}
        for remedy in error.remedies
    ]
    return {"cause": str(cause), "remedies": remedies}


class Question:
    """A request, with the most that its search may use. Its methods are the endpoints' work."""

    def __init__(self, body: Body, most: Limits) -> None:
        self._keywords = body.model_dump(exclude_unset=True, exclude=set(Body.model_fields))
        self._body = body
        # The work's warnings so far, such as that the board's text could be read in another way.
        self.warnings: list[str] = []
        self._warnings_in_parts: list[Record] = []
        self.limits = {name: self._limit(name, getattr(most, name)) for name in _CAPPED}

    def warn(self, warning: InputWarning) -> None:
        self.warnings.append(warning.describe(as_key))
        self._warnings_in_parts.append(in_parts(warning))

    def _limit(self, name: str, most: float) -> float:
        """Returns the limit that the request asks for, or the server's if that is lower."""
        asked: float | None = self._keywords.get(name)
        if asked is not None and asked > most:
            self.warnings.append(f"{as_key(name, None)} is lowered to the server's {most:g}")
        return most if asked is None else min(asked, most)

    def solve(self, report: Report | None) -> Record:
        return self._search(fewmoves.solve, report)

    def decide(self, report: Report | None) -> Record:
        return self._search(fewmoves.decide, report)

    def hint(self, report: Report | None) -> Record:
        return self._search(fewmoves.hint, report)

    def verify(self, _report: Report | None) -> Record:
        options = self._options()
        solution = options.pop("solution")
        try:
            book = _grade(solution, self._board_after_moves(), options)
        except Interrupted as stop:
            book = stop.result
        if not book.is_complete:
            self.warnings.append("the work was stopped, so the later solutions have no rows")
        elif len(book.grades) == 1:
            return book.grades[0].to_dict() | book.marks()
        return book.to_dict()

    def position(self, _report: Report | None) -> Record:
        problem, plan = self._game()
        board = _board_after(problem, plan)
        rest, moves = replace(problem, board=board), []
        for move in autoplay.legal_moves(rest):
            [played] = play_through(board, [move])
            moves.append(describe_move(board, move, played.in_words()))
        return {
            "board": board.to_dict(),
            "rules": _keywords_of_rules(problem.board.rules),
            "title": title(fewmoves.identify(problem.board)),
            "legal_moves": [move["move"] for move in moves],
            "is_won": not board.cards_in_play(),
            "warnings": self.warnings,
            "table": table_of(problem, plan)
            | {"legal_moves": moves, "warnings": self._warnings_in_parts},
        }

    def _search(self, function: Callable[..., Result], report: Report | None) -> Record:
        options = self._options()
        if report:
            options["on_progress"] = _reporting_changes(report)
        try:
            result = function(self._board_after_moves(), **options)
        except Interrupted as stop:
            result = stop.result
        return result.to_dict()

    def _options(self) -> dict[str, Any]:
        """Returns the function's keywords. The rules are left out, since the board has them."""
        options = {k: v for k, v in self._keywords.items() if k not in RulesOptions.__annotations__}
        options |= self.limits
        if options.get("constraints") is not None:
            options["constraints"] = Constraints(**options["constraints"])
        return options

    def _board_after_moves(self) -> Board:
        return _board_after(*self._game()) if self._body.after else self._read_board()

    def _game(self) -> tuple[Problem, list[Move]]:
        """Returns the first board under the request's way to count, and the moves made from it."""
        metric, rule = self._keywords.get("metric", "cards"), self._keywords.get("autoplay")
        problem = as_problem(self._read_board(), metric, None, rule)
        try:
            plan = parse_moves(self._body.after)
        except InputError as error:
            raise InputError(error.reason, source="after") from None
        if (fault := find_fault(problem, plan)) and fault.move:
            remedies = [_IF_ONLY_OWN_MOVES] if _omits_automatic_moves(problem, plan) else []
            raise InputError(str(fault), *remedies, source="after")
        return problem, plan

    def _read_board(self) -> Board:
        """Reads the board. No value is ever taken for the name of a file."""
        board = self._body.board
        rules = {name: self._keywords.get(name) for name in RulesOptions.__annotations__}
        if isinstance(board, int) or board == "random":
            if self._body.board_format != "auto":
                raise InputError('"board_format" has no effect on a deal\'s number')
            return fewmoves.deal(board, **rules)
        if isinstance(board, dict):
            if "game" in board:
                board = board | {"game": respelt(board["game"])}
            is_own_game = respelt(rules["game"]) in (None, board.get("game"))
            own = _rules_stated_by(board) if is_own_game else {}
            rules |= {name: value for name, value in own.items() if rules[name] is None}
            board = json.dumps(board)
        return fewmoves.parse_board(board, format=self._body.board_format, **rules)


def _grade(solution: str | list[str], board: Board, options: dict[str, Any]) -> Gradebook:
    """Gives `grade` the solution as text. Only a `Path` would name a file."""
    if solution == []:
        # As text, no moves are a solver that gave up, unless it claims a win. That claim is
        # refused if the board does not win by itself.
        with suppress(InputError):
            return fewmoves.grade('{"moves": [], "status": "solved"}', board=board, **options)
        solution = '{"moves": []}'
    if isinstance(solution, list):
        solution = text_of_moves(solution)
    return fewmoves.grade(solution, board=board, **options)


def _omits_automatic_moves(problem: Problem, plan: list[Move]) -> bool:
    """Whether an illegal plan would be legal, if autoplay's moves were made for it."""
    if problem.autoplay == "none":
        return False
    fault = find_fault(replace(problem, metric="player"), plan)
    return not (fault and fault.move)


def _rules_stated_by(board: Record) -> dict[str, Any]:
    """Returns the rules of an object that `show --json` printed, to spare repeating them."""
    if "game" not in board:
        return {}
    rules = {name: board.get(name) for name in RulesOptions.__annotations__ if name not in SIZES}
    if isinstance(board.get("cells"), list):
        rules["cells"] = len(board["cells"])
    piles = board.get("columns"), board.get("stock"), board.get("foundations")
    if board["game"] == "spider" and [*map(type, piles)] == [list, list, dict]:
        columns = [column for column in board["columns"] if isinstance(column, list)]
        suits = {str(card)[-1:] for pile in (*columns, board["stock"]) for card in pile}
        suits |= {suit for suit, runs in board["foundations"].items() if runs}
        rules["suits"] = len(suits) if len(suits) in (1, 2) else None
    return rules


def _board_after(problem: Problem, plan: list[Move]) -> Board:
    board, name = autoplay.after(problem, plan), problem.board.name
    return (
        replace(board, name=name and f"{name} after {plural(len(plan), 'move')}") if plan else board
    )


def _reporting_changes(report: Report) -> Callable[[Result], None]:
    """Returns an `on_progress` that reports only the results in which a bound has moved."""
    last: object = None

    def on_progress(result: Result) -> None:
        nonlocal last
        bounds = result.lower_bound, result.upper_bound, getattr(result, "options", None)
        if bounds != last:
            last = bounds
            report(result.to_dict())

    return on_progress


def keywords_of(problem: Problem) -> Record:
    """Returns the keys of a request for this board and metric, with as few rules as will do."""
    board, rules = problem.board, problem.board.rules
    number = deal_label(board.name, rules)
    is_deal = number != board.name and fewmoves.deal(number, **rules.options()) == board
    text = number if is_deal else json.dumps(board.to_dict(), separators=(",", ":"))
    return _keywords_of_rules(rules) | {"metric": problem.metric, "board": text}


def _keywords_of_rules(rules: Rules) -> Record:
    """Returns the game, and those of the rules that are not its own."""
    return {"game": rules.game, **rules.changes()}
