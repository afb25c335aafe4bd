"""The tuning of the searches for a first plan, by kind of game. No verdict rests on it."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from fewmoves.cards.rules import Rules


class Decider(NamedTuple):
    """One of the decision searches that share the time."""

    memory_share: float
    # It waits until the others have done this much work.
    delay: int = 0
    # If set, the search is layered, and joins states once more than so many have the same places.
    # Layers are the quicker to prove a loss, and best-first to find a win.
    max_relatives: int | None = None


class Tuning(NamedTuple):
    deciders: tuple[Decider, ...]
    # While a deal is undecided, the engine that has done the least work goes next. These are the
    # work of one state: its time, over the engine's share of the time.
    work_of_state: Mapping[str, float]
    # The quick search gives up after so many states.
    quick_states: int = 0
    # Whether a narrow beam is likely to win, with a far shorter plan than the other searches find.
    has_first_beam: bool = True
    # Whether the search near a plan takes the game.
    searches_near_plan: bool = True
    # The weights of each `Merit` in kernel/decision/game.hpp, if not the kernel's own.
    merits: tuple[int, ...] | None = None


# Most deals are decided before a second layered search would start.
_WORK_BETWEEN_LAYERS = 20_000
# With four cells nearly every deal is won, so the layers wait.
_WORK_BEFORE_LAYERS = 300_000
# By colour, joining sooner saves little, and can open a way into millions of unreachable states.
_RELATIVES_BY_COLOUR = 64


def _with_layers(*max_relatives: int, delay: int = 0) -> tuple[Decider, ...]:
    """Returns the best-first search, and a layered one for each number."""
    layers = (
        Decider(5 / 8 / len(max_relatives), delay + index * _WORK_BETWEEN_LAYERS, relatives)
        for index, relatives in enumerate(max_relatives)
    )
    return Decider(1 / 4), *layers


_FEW_CELLS = Tuning(
    _with_layers(_RELATIVES_BY_COLOUR),
    {"best_first": 3.6, "layers": 1, "beam": 100},
    quick_states=2500,
)
_ROOMY = _FEW_CELLS._replace(
    deciders=_with_layers(_RELATIVES_BY_COLOUR, delay=_WORK_BEFORE_LAYERS), quick_states=5000
)
# With no cells few deals are won, and the layers find those wins too, so they get most of the time.
_NO_CELLS = _FEW_CELLS._replace(
    work_of_state={"best_first": 15, "layers": 1, "beam": 200},
    quick_states=300,
    has_first_beam=False,
)
_KLONDIKE = Tuning((Decider(7 / 8),), {"best_first": 1, "beam": 1000}, searches_near_plan=False)


def _by_rank(rules: Rules) -> Tuning:
    """Where columns build by rank, most losses are proved at once, and wins take the time."""
    # Joining early is quicker on most deals. But on a few, a joined state opens a way out of a
    # small closed region, into millions of states that are out of reach. With no columns to fill,
    # joined states seldom lead to a false win, so all are joined.
    max_relatives = (1,) if rules.fill == "none" else (4, 512)
    return Tuning(
        _with_layers(*max_relatives, delay=_WORK_BEFORE_LAYERS if rules.cells >= 4 else 0),
        {"best_first": 1, "layers": 1.2, "beam": 200},
        quick_states=800,
        # So many states share their places that it would crawl.
        searches_near_plan=False,
        # From experiments/training/fit_best_first.py.
        merits=(17, 94, 0, 27, -4, -79, 37, -16, -131, -6, 37, 32, -85, -14, -14),
    )


@cache
def tuning_for(rules: Rules) -> Tuning:
    if rules.kind == "klondike":
        return _KLONDIKE
    if rules.build == "rank":
        return _by_rank(rules)
    return _ROOMY if rules.cells >= 4 else _FEW_CELLS if rules.cells else _NO_CELLS
