"""The tuning of the searches for a first plan, by kind of open game. No verdict rests on it."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from fewmoves.cards.rules import Rules


class Tuning(NamedTuple):
    # While a deal is undecided, the engine that has done the least work goes next. These are the
    # work of one state: its time, over the engine's share of the time.
    work_of_state: Mapping[str, float]
    # The quick search gives up after so many states.
    quick_states: int
    # The layers wait until the others have done this much work.
    work_before_layers: int = 0
    # Whether a narrow beam is likely to win, with a far shorter plan than the other searches find.
    has_first_beam: bool = True
    # Whether the search near a plan takes the game.
    searches_near_plan: bool = True
    # A layered search joins states once more than so many have the same places. One runs for each.
    max_relatives: tuple[int, ...] = (16,)
    # The weights of each `Merit` in kernel/decision/game.hpp, if not the kernel's own.
    merits: tuple[int, ...] | None = None


_FEW_CELLS = Tuning({"best_first": 3.6, "layers": 1, "beam": 100}, quick_states=2500)
# With four cells nearly every deal is won.
_ROOMY = _FEW_CELLS._replace(quick_states=5000, work_before_layers=300_000)
# With no cells few deals are won, and the layers find those wins too, so they get most of the time.
_NO_CELLS = Tuning(
    {"best_first": 15, "layers": 1, "beam": 200}, quick_states=300, has_first_beam=False
)
# Where columns build by rank, most losses are proved at once, and wins take the time. So many
# states share their places that the search near a plan would crawl.
_BY_RANK = Tuning(
    {"best_first": 1, "layers": 1.2, "beam": 200},
    quick_states=800,
    searches_near_plan=False,
    # Joining early is quicker on most deals. But on a few, a joined state opens a way out of a
    # small closed region, into millions of states that are out of reach.
    max_relatives=(4, 512),
    # From experiments/training/fit_best_first.py.
    merits=(17, 94, 0, 27, -4, -79, 37, -16, -131, -6, 37, 32, -85, -14, -14),
)


@cache
def tuning_for(rules: Rules) -> Tuning:
    if rules.build != "rank":
        return _ROOMY if rules.cells >= 4 else _FEW_CELLS if rules.cells else _NO_CELLS
    tuning = _BY_RANK._replace(work_before_layers=_ROOMY.work_before_layers * (rules.cells >= 4))
    # With no columns to fill, joined states seldom lead to a false win, so all are joined.
    return tuning._replace(max_relatives=(1,)) if rules.fill == "none" else tuning
