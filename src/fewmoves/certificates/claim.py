"""What a certificate of any kind asserts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fewmoves.cards.constraints import Constraints, check_constraints
from fewmoves.cards.errors import InputError, printable, quote
from fewmoves.cards.moves import Move, parse_moves
from fewmoves.cards.problem import Problem, Status, status_of
from fewmoves.cards.rules import Rules, choose_autoplay
from fewmoves.certificates.board_text import read_board, write_board
from fewmoves.verify.replay import find_fault

# From this format on, a claim has the whole rules, and names the format of its proof.
VERSION = 7


class NotValidError(Exception):
    """The file is a certificate, but does not establish its claim. The message says why."""

    def __init__(self, reason: object) -> None:
        super().__init__(printable(str(reason))[:300])


@dataclass(frozen=True)
class Claim:
    problem: Problem
    # None claims that there is no plan at all.
    lower_bound: int | None
    plan: list[Move] | None

    @property
    def upper_bound(self) -> int | None:
        return None if self.plan is None else len(self.plan)

    @property
    def status(self) -> Status:
        return status_of(self.lower_bound, self.upper_bound, self.lower_bound is None)

    def to_dict(self, kind: str, proof_format: int) -> dict[str, Any]:
        """Returns the fields of a certificate whose proof is laid out as in that format."""
        autoplay = self.problem.autoplay
        return {
            "version": VERSION,
            "kind": kind,
            "proof_format": proof_format,
            "rules": self.problem.board.rules.to_dict(),
            "metric": self.problem.metric,
            **({} if autoplay == "none" else {"autoplay": autoplay}),
            "board": write_board(self.problem.board),
            "constraints": self.problem.constraints.to_dict(),
            "lower_bound": self.lower_bound,
            "moves": None if self.plan is None else [str(move) for move in self.plan],
        }

    def check_plan(self) -> None:
        if self.plan is not None:
            if fault := find_fault(self.problem, self.plan):
                raise NotValidError(f"the plan fails: {fault}")
            if self.lower_bound is None or self.lower_bound > len(self.plan):
                raise NotValidError("the plan is shorter than the claim allows")


def read_claim(fields: Mapping[str, Any]) -> Claim:
    try:
        board = read_board(fields["board"], Rules.from_dict(fields["rules"]))
        if unknown := fields["constraints"].keys() - Constraints.__annotations__:
            raise NotValidError(f"{quote(min(unknown))} is not a side constraint")
        constraints = check_constraints(Constraints(**fields["constraints"]), board)
        autoplay = choose_autoplay(fields.get("autoplay", "none"), "cards")
        problem = Problem(board, fields["metric"], constraints, autoplay)
        plan = None if fields["moves"] is None else parse_moves(fields["moves"])
    except InputError as error:
        raise NotValidError(error) from None
    if fields["lower_bound"] is not None and type(fields["lower_bound"]) is not int:
        raise NotValidError("the claim's bound must be a whole number")
    return Claim(problem, fields["lower_bound"], plan)
