"""The games and their parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from fewmoves.cards.card import Card, is_red, rank_of, suit_of
from fewmoves.cards.errors import InputError, quote

Family = Literal["freecell", "hole", "spider"]
Metric = Literal["cards", "runs", "player"]
Autoplay = Literal["none", "horne", "raymond", "greedy"]

MAX_CELLS = 10


@dataclass(frozen=True)
class Rules:
    game: str
    family: Family
    columns: int
    cells: int = 0
    ranks: int = 13
    suits: int = 4
    builds_in_suit: bool = False
    kings_only: bool = False
    cell_uses: int | None = None
    # The card in the cell stays there until the piles are empty.
    cell_plays_last: bool = False

    def parameters(self) -> dict[str, Any]:
        """Returns the arguments from which `make_rules` rebuilds these rules."""
        names = ("game", "cells", "suits", "ranks", "columns")
        return {name: getattr(self, name) for name in names}

    def departures(self) -> dict[str, int]:
        """Returns the ranks and the columns, where they are not the game's own."""
        sizes = {name: getattr(self, name) for name in ("ranks", "columns")}
        return {
            name: size for name, size in sizes.items() if size != getattr(GAMES[self.game], name)
        }

    def builds_on(self, card: Card, below: Card) -> bool:
        """Whether the card may lie on the other, in the FreeCell family."""
        is_in_suit = suit_of(card) == suit_of(below)
        fits = is_in_suit if self.builds_in_suit else is_red(card) != is_red(below)
        return fits and rank_of(card) + 1 == rank_of(below)


GAMES = {
    rules.game: rules
    for rules in (
        Rules("freecell", "freecell", 8, 4),
        Rules("bakers", "freecell", 8, 4, builds_in_suit=True),
        Rules("seahaven", "freecell", 10, 4, builds_in_suit=True, kings_only=True),
        Rules("eight-off", "freecell", 8, 8, builds_in_suit=True, kings_only=True),
        Rules("black-hole", "hole", 17),
        Rules("worm-hole", "hole", 17, 1),
        Rules("unstable-worm-hole", "hole", 17, 1, cell_uses=1),
        Rules("strict-worm-hole", "hole", 17, 1, cell_uses=1, cell_plays_last=True),
        Rules("spider", "spider", 10),
    )
}

# The values that each adjustable field of the rules may take.
_ADJUSTABLE: Mapping[Family, Mapping[str, Sequence[int]]] = {
    "freecell": {"cells": range(MAX_CELLS + 1), "ranks": range(1, 14), "columns": range(1, 11)},
    "hole": {"ranks": range(3, 14), "columns": range(1, 18)},
    "spider": {"suits": (1, 2, 4), "ranks": range(2, 14), "columns": range(2, 11)},
}


def make_rules(
    game: str = "freecell",
    *,
    cells: int | None = None,
    suits: int | None = None,
    ranks: int | None = None,
    columns: int | None = None,
) -> Rules:
    standard = GAMES[check_choice("game", game, tuple(GAMES))]
    allowed = _ADJUSTABLE[standard.family]
    changes: dict[str, Any] = {}
    for name, value in dict(cells=cells, suits=suits, ranks=ranks, columns=columns).items():  # noqa: C408
        if value is None:
            continue
        choices = allowed.get(name, (getattr(standard, name),))
        if type(value) is not int or value not in choices:
            span = isinstance(choices, range)
            wanted = f"{choices[0]} to {choices[-1]}" if span else " or ".join(map(str, choices))
            raise InputError(f"{name} must be {wanted} in {game}, not {value!r}")
        changes[name] = value
    return replace(standard, **changes)


def check_choice(what: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise InputError(f"unknown {what} {quote(str(value))}; choose from {', '.join(choices)}")
    return value


def check_metric(metric: str) -> None:
    check_choice("metric", metric, get_args(Metric))
