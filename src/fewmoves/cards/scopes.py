"""Which problems each engine, reduction, certificate and notation takes, and why not the others.

The schedule, the error messages and the manual's table all come from here. Nothing takes a rule
that it does not list, so a new rule is refused everywhere until it has been argued for.
"""

from collections.abc import Iterable, Mapping
from itertools import combinations, count
from typing import get_args

from fewmoves.cards.board import Board
from fewmoves.cards.errors import InputError, Remedy
from fewmoves.cards.problem import Problem, Trait
from fewmoves.cards.rules import GAMES, Autoplay, Metric

# A kind of problem: the values that some traits may have. The others must be plain FreeCell's.
Kind = dict[str, Iterable[object]]

_EITHER = (False, True)
_IN_WORDS = {
    "metric": "the {} metric",
    "autoplay": "{} autoplay",
    "has_over_40_cards": "boards of over 40 cards",
    "columns": "{} columns",
    **dict.fromkeys(["never_in_cell", "home_before", "max_cell_moves"], "side constraints"),
}


class Scope:
    """The kinds of problem that something takes."""

    def __init__(self, name: str, *kinds: Kind, **reasons: str) -> None:
        """`name` starts a sentence. `reasons` says, by trait, why other values are not taken."""
        self.name = name
        self._reasons = reasons
        self._kinds = [
            frozenset((trait, value) for trait, values in whole.items() for value in values)
            for whole in ({**_PLAIN, **kind} for kind in kinds)
        ]
        self._answers: dict[frozenset[Trait], bool] = {}

    def takes(self, problem: Problem) -> bool:
        if (traits := problem.traits) not in self._answers:
            self._answers[traits] = any(traits <= kind for kind in self._kinds)
        return self._answers[traits]

    def why_not(self, problem: Problem) -> str | None:
        """Says in a sentence why the problem is not taken, or returns None if it is."""
        if self.takes(problem):
            return None
        misses = [problem.traits - kind for kind in self._kinds]
        # The fewest of its traits that no kind takes together. The rules of the game come first,
        # and of those its own, since no other change would then help.
        rules = problem.board.rules
        own = vars(GAMES[rules.game])
        suspects = sorted(
            frozenset().union(*misses),
            key=lambda trait: (not hasattr(rules, trait[0]), trait not in own.items(), trait),
        )
        # Kinds of other games would make every rule of this one a suspect.
        misses = [m for m in misses if ("foundations", rules.foundations) not in m] or misses
        groups = (group for size in count(1) for group in combinations(suspects, size))
        traits = next(group for group in groups if not any(m.isdisjoint(group) for m in misses))
        words = dict.fromkeys(_in_words(trait, rules.game) for trait in traits)
        what = " with ".join(sorted(words, key=lambda word: word == rules.game))
        what = what.replace(f" with {rules.game}", f" in {rules.game}")
        reason = next(
            (f": {self._reasons[name]}" for name, _ in traits if name in self._reasons), ""
        )
        return f"{self.name} does not take {what}{reason}"

    def require(self, problem: Problem, *remedies: Remedy) -> None:
        if reason := self.why_not(problem):
            raise InputError(reason, *remedies)


def _in_words(trait: Trait, game: str) -> str:
    name, value = trait
    if name in _IN_WORDS:
        return _IN_WORDS[name].format(value)
    is_own = getattr(GAMES[game], name, value) == value
    return game if is_own else f"the rule `{name.replace('_', '-')} {value}`"


def refusing(reductions: Mapping[str, Scope], problem: Problem) -> frozenset[str]:
    """Names the reductions that must be switched off for this problem."""
    return frozenset(name for name, scope in reductions.items() if not scope.takes(problem))


_PLAIN: Kind = {name: (value,) for name, value in Problem(Board(GAMES["freecell"], ())).traits}
_PLAIN |= {"has_over_40_cards": _EITHER, "cells": range(11), "columns": range(1, 19)}

# Games.
_OPEN: Kind = {
    "build": ["colour", "suit", "rank"],
    "fill": ["any", "kings", "none"],
}
_ANY_RUNS: Kind = {"run_moves": ["limited", "unlimited"]}
_HOLE: Kind = {
    "foundations": ["hole"],
    "cells": [0, 1],
    "columns": range(1, 18),
    "build": ["none"],
    "fill": ["none"],
    "cell_uses": [None, 1],
    "cell_plays_last": _EITHER,
    # These games have no runs, so the two metrics agree.
    "metric": ["cards", "runs"],
}
_SPIDER: Kind = {
    "decks": [2],
    "suits": [1, 2, 4],
    "cells": [0],
    "columns": range(2, 11),
    "foundations": ["runs"],
    "stock": ["rows"],
    "build": ["rank"],
    "run_moves": ["in_suit"],
    "has_face_down": _EITHER,
    "metric": ["cards", "runs"],
}
_SIMON: Kind = _SPIDER | {"decks": [1], "suits": [4], "stock": ["none"], "has_face_down": [False]}
_KLONDIKE: Kind = {
    "cells": [0],
    "columns": range(1, 8),
    "stock": ["waste"],
    "draw": [1, 2, 3],
    "fill": ["kings"],
    "run_moves": ["unlimited"],
    "take_back": _EITHER,
    "has_face_down": _EITHER,
    "metric": ["cards", "runs"],
}

# Ways to count, and side constraints.
_ANY_COUNT: Kind = {"metric": get_args(Metric), "autoplay": get_args(Autoplay)}
# Horne's and Raymond's rules take only safe cards. Unless those moves are free, the optimum is that
# of the game without them, and its plan is fitted to the rule afterwards.
_SAFE_AUTOPLAY: Kind = {"autoplay": ["none", "horne", "raymond"]}
_CONSTRAINED: Kind = {"never_in_cell": _EITHER, "home_before": _EITHER, "max_cell_moves": _EITHER}
_MANUAL_MOVES = "a foundation move that the rule leaves to the player costs a move"
ONE_CARD_A_MOVE = "it moves one card at a time"


def _with_fixed_foundation_cost(games: Kind) -> list[Kind]:
    """Returns the games under the counts in which every foundation move costs the same."""
    return [
        games | _ANY_COUNT | {"metric": ["cards", "runs"]},
        games | {"metric": ["player"], "autoplay": ["none", "greedy"]},
        # Where columns build in suit, every autoplay rule is the greedy one.
        games | _ANY_COUNT | {"build": ["suit"]},
    ]


# Engines.
SEARCH = Scope(
    "the search",
    _OPEN | _ANY_RUNS | _ANY_COUNT,
    _OPEN | _CONSTRAINED,
    _HOLE,
    _SPIDER,
    _SIMON,
    _KLONDIKE,
    metric="a run stands for single moves through the cells, which may or may not count",
)
# The runs that the search can be counted on to finish. The others get a time limit.
SEARCH_TO_THE_END = Scope(
    "the proof of a whole deal",
    _OPEN | _ANY_RUNS | _ANY_COUNT,
    _OPEN | _CONSTRAINED,
    _HOLE,
    _SIMON,
    _KLONDIKE,
)
SERIES = Scope("a series of searches", _OPEN | _ANY_RUNS | _ANY_COUNT, _KLONDIKE)
QUICK_SEARCH = Scope("the quick search", _OPEN | _ANY_RUNS | _ANY_COUNT)
DECISION = Scope("the decision search", _OPEN | _ANY_RUNS | _ANY_COUNT, _KLONDIKE)
# The formulas move a run only where it needs no room. There the two metrics are the same.
_FORMULA_MOVES: list[Kind] = [
    _OPEN | _CONSTRAINED,
    _OPEN | {"run_moves": ["unlimited"], "metric": ["cards", "runs"]},
]
_FORMULA_COUNT = "it counts every move home, and moves no run that needs room"
SOLVERS = Scope(
    "the formula for SAT and CP-SAT",
    *(kind | _SAFE_AUTOPLAY for kind in _FORMULA_MOVES),
    _HOLE,
    *(kind | {"has_over_40_cards": [False]} for kind in (_SPIDER, _SIMON, _KLONDIKE)),
    metric=_FORMULA_COUNT,
    has_over_40_cards="it grows with the square of the cards in play",
)
PLAIN_MODEL = Scope("the plain model", *_FORMULA_MOVES, metric=_FORMULA_COUNT)
DISTANCES = Scope("the table of distances", _OPEN)
LATTICE = Scope(
    "the explanation of the bound", _OPEN | _CONSTRAINED | {"autoplay": get_args(Autoplay)}
)

# The reductions that take fewer problems than their engines.
SEARCH_REDUCTIONS = {
    "safe_moves": Scope(
        "safe_moves",
        _OPEN | _ANY_RUNS | _SAFE_AUTOPLAY | {"metric": ["cards", "runs"]},
        _OPEN | _ANY_RUNS | {"metric": ["player"]},
        _OPEN | _CONSTRAINED,
        _KLONDIKE,
        autoplay="the game's own rule sends the cards home",
    ),
    "tight_safe_moves": Scope(
        "tight_safe_moves",
        *_with_fixed_foundation_cost(_OPEN | _ANY_RUNS),
        _OPEN | _CONSTRAINED,
        metric=_MANUAL_MOVES,
    ),
    "dead_ends": Scope(
        "dead_ends",
        _OPEN | _ANY_COUNT,
        _OPEN | _CONSTRAINED,
        run_moves="a position with no space may still move its runs",
    ),
    "useful_cards": Scope(
        "useful_cards",
        _OPEN | _ANY_COUNT | {"metric": ["runs", "player"]},
        _OPEN | _ANY_COUNT | {"run_moves": ["unlimited"]},
        metric="only the bounds that count runs look for such cards",
    ),
    "needless_digs": Scope(
        "needless_digs",
        _OPEN | _ANY_RUNS | _ANY_COUNT,
        _OPEN | _CONSTRAINED | {"max_cell_moves": [False]},
        max_cell_moves="the cheaper way back may fill more cells than the cap allows",
    ),
}
FORMULA_REDUCTIONS = {
    "safe_moves": Scope(
        "safe_moves",
        *(kind | _SAFE_AUTOPLAY | {"home_before": [False]} for kind in _FORMULA_MOVES),
        home_before="it could send a card home before one that must go first",
    )
}

# Certificates. A DRAT proof takes what SOLVERS does.
CLOSED_SET = Scope(
    "a closed set", *_with_fixed_foundation_cost(_OPEN | _ANY_RUNS), _KLONDIKE, metric=_MANUAL_MOVES
)
LOSS = Scope("a proof of a loss in format 4 or 8", _OPEN | _ANY_RUNS | _ANY_COUNT)
# Only where every game ends within some number of moves can SAT refute every horizon.
DRAT_LOSS = Scope("a DRAT proof of a loss", _HOLE)
LEAN = Scope("the proved checker", _OPEN | _SAFE_AUTOPLAY)

# The games of the notations, which formats/solutions/notations.py lists.
OPEN_GAMES: list[Kind] = [_OPEN | _ANY_RUNS | _ANY_COUNT | _CONSTRAINED]
NARROW_GAMES: list[Kind] = [kind | {"columns": range(1, 11)} for kind in OPEN_GAMES]
PDDL_GAMES: list[Kind] = [
    _OPEN | _ANY_COUNT | _CONSTRAINED | {"metric": ["cards"], "fill": ["any", "kings"]}
]
WHY_NOT_PDDL = {
    "metric": ONE_CARD_A_MOVE,
    "run_moves": ONE_CARD_A_MOVE,
    "fill": "a task has no fact to say that empty columns stay empty",
}
HOLE_GAMES: list[Kind] = [_HOLE]
SIMON_GAMES: list[Kind] = [_SIMON]
KLONDIKE_GAMES: list[Kind] = [_KLONDIKE]
EVERY_GAME: list[Kind] = [*OPEN_GAMES, _HOLE, _SPIDER, _SIMON, _KLONDIKE]
