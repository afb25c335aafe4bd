"""What is asked, and the words for how far it has been answered."""

from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Literal, get_args

from fewmoves.cards.board import Board
from fewmoves.cards.constraints import NO_CONSTRAINTS, CheckedConstraints
from fewmoves.cards.rules import Autoplay, Metric, Rules, autoplay_for

Status = Literal["optimal", "solved", "unsolvable", "unknown"]
STATUSES: tuple[Status, ...] = get_args(Status)

# The name of something that an engine may or may not take, and its value in one problem.
Trait = tuple[str, object]
# Every engine takes any number of ranks, and is given the board, however it was dealt.
_NO_TRAITS = ("game", "ranks", "layout", "aces_home", "dealt_cells", "numbering")
_RULES_OF_PLAY = [field.name for field in fields(Rules) if field.name not in _NO_TRAITS]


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
        if self.metric != "cards" or self.autoplay != "none":
            autoplay_for(self.board.rules, self.metric, self.autoplay)

    @cached_property
    def traits(self) -> frozenset[Trait]:
        """All that decides which engines take the problem. See scopes.py."""
        board, constraints = self.board, self.constraints
        return _traits(
            board.rules,
            has_face_down=any(board.face_down),
            has_over_40_cards=board.count_in_play() > 40,
            metric=self.metric,
            autoplay=self.autoplay,
            never_in_cell=bool(constraints.never_in_cell),
            home_before=bool(constraints.home_before),
            max_cell_moves=constraints.max_cell_moves is not None,
        )

    @cached_property
    def fixed_moves(self) -> int:
        """The moves that every plan makes, to the foundations or from the stock.

        The engines count only the others: the detours. Klondike's draws are among those, and a card
        that comes back costs two.
        """
        board, rules = self.board, self.board.rules
        if self.omits_automatic_moves:
            return 0
        moves_home = len(board.cards_in_play()) // rules.cards_home_at_once()
        return moves_home + (len(board.stock) // rules.columns if rules.stock == "rows" else 0)

    @property
    def moves_runs(self) -> bool:
        """Whether a run may move as one."""
        return self.metric != "cards" or self.board.rules.run_moves != "limited"

    @property
    def omits_automatic_moves(self) -> bool:
        """Whether a plan holds only the player's moves."""
        return self.metric == "player" and self.autoplay != "none"

    @property
    def takes_every_due_card(self) -> bool:
        """Whether autoplay takes every card that can go, as all rules do in games built in suit."""
        is_in_suit = self.autoplay != "none" and self.board.rules.build == "suit"
        return is_in_suit or self.autoplay == "greedy"

    def unconstrained(self) -> "Problem":
        return replace(self, constraints=NO_CONSTRAINTS) if self.constraints else self

    def without_autoplay(self) -> "Problem":
        """Returns the same problem, but with every move left to the player."""
        metric: Metric = "cards" if self.metric == "cards" else "runs"
        return replace(self, metric=metric, autoplay="none")


@lru_cache(maxsize=256)
def _traits(rules: Rules, **others: object) -> frozenset[Trait]:
    """The deals of a batch share one set, which makes it quick for a scope to look up."""
    return frozenset(({name: getattr(rules, name) for name in _RULES_OF_PLAY} | others).items())


def status_of(lower_bound: int | None, length: int | None, is_unsolvable: bool) -> Status:
    if length is None:
        return "unsolvable" if is_unsolvable else "unknown"
    return "optimal" if lower_bound == length else "solved"
