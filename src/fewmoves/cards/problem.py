"""What is asked, and the words for how far it has been answered."""

from dataclasses import dataclass, replace
from typing import Literal, cast, get_args

from fewmoves.cards.board import Board
from fewmoves.cards.constraints import NO_CONSTRAINTS, CheckedConstraints
from fewmoves.cards.errors import InputError
from fewmoves.cards.rules import Autoplay, Metric, check_choice, check_metric

Status = Literal["optimal", "solved", "unsolvable", "unknown"]
STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True)
class Problem:
    """Win this board in the fewest moves of this metric, under these side constraints.

    Under an autoplay rule the game sends cards home by itself, at the start and after each move.
    A plan lists those moves where they are made, unless the metric is `player`.
    """

    board: Board
    metric: Metric = "cards"
    constraints: CheckedConstraints = NO_CONSTRAINTS
    autoplay: Autoplay = "none"

    def __post_init__(self) -> None:
        check_metric(self.metric)
        rules = self.board.rules
        if rules.family != "freecell" and (self.metric == "player" or self.autoplay != "none"):
            what = "the player metric" if self.metric == "player" else "autoplay"
            raise InputError(f"{what} is for the FreeCell family, not {rules.game}")

    @property
    def omits_automatic_moves(self) -> bool:
        """Whether a plan holds only the player's moves."""
        return self.metric == "player" and self.autoplay != "none"

    @property
    def takes_every_due_card(self) -> bool:
        """Whether autoplay takes every card that can go, as all rules do in games built in suit."""
        is_in_suit = self.autoplay != "none" and self.board.rules.builds_in_suit
        return is_in_suit or self.autoplay == "greedy"

    def unconstrained(self) -> "Problem":
        return replace(self, constraints=NO_CONSTRAINTS)

    def without_autoplay(self) -> "Problem":
        """Returns the same problem, but with every move left to the player."""
        metric: Metric = "cards" if self.metric == "cards" else "runs"
        return replace(self, metric=metric, autoplay="none")


def choose_autoplay(rule: str | None, metric: str) -> Autoplay:
    """Returns the rule that was given, or else the metric's own: Horne's for `player`."""
    if rule is None or rule == "auto":
        return "horne" if metric == "player" else "none"
    return cast(Autoplay, check_choice("autoplay rule", rule, get_args(Autoplay)))


def status_of(lower_bound: int | None, length: int | None, is_unsolvable: bool) -> Status:
    if length is None:
        return "unsolvable" if is_unsolvable else "unknown"
    return "optimal" if lower_bound == length else "solved"
