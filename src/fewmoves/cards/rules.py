"""The rules by which a game is played, and the games: presets that say how they differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal, cast, get_args

from fewmoves.cards.card import Card, is_red, rank_of, suit_of
from fewmoves.cards.errors import InputError, check_choice, quote

Metric = Literal["cards", "runs", "player"]
Autoplay = Literal["none", "horne", "raymond", "greedy"]
Foundations = Literal["suits", "hole", "runs"]
Layout = Literal[
    "rows", "kings_buried", "due_cards_home", "last_alone", "spider", "staircase", "triangle"
]
# Each kind of game has a search, a formula and a text of its own. Simple Simon is of Spider's kind.
GameKind = Literal["open", "hole", "spider", "klondike"]
_METRICS, _AUTOPLAY_RULES = get_args(Metric), get_args(Autoplay)

MAX_CELLS = 10
MAX_COLUMNS = 18


@dataclass(frozen=True)
class Rules:
    """How a game is played. The defaults are FreeCell's.

    Stores and certificates record the fields that differ from these defaults. So a default must
    never change, and that of a new field must leave every game as it was.
    """

    game: str = "freecell"

    # The deck and the piles.
    ranks: int = 13
    suits: int = 4
    decks: int = 1
    columns: int = 8
    cells: int = 4
    # "suits": one for each suit, built up from the ace. "hole": one pile, which takes a card that
    # is a rank above or below its last. "runs": a whole run of one suit is removed in one move.
    foundations: Foundations = "suits"
    # "rows": a move deals a card to each column, and needs every column filled. "waste": a move
    # turns `draw` cards onto the waste, whose top card may be played. If the stock is empty, that
    # move first turns the waste over.
    stock: Literal["none", "rows", "waste"] = "none"
    draw: int = 1

    # The play. A card may lie on one of the next rank: of the other colour, of its own suit, of any
    # suit, or not at all.
    build: Literal["colour", "suit", "rank", "none"] = "colour"
    # The cards that may fill an empty column. In a smaller deck, the highest rank is the kings.
    fill: Literal["any", "kings", "none"] = "any"
    # "limited": a run moves only if single moves could carry it. "unlimited": it moves whatever the
    # room, and counts as one move under every metric. "in_suit": the same, for runs of one suit.
    run_moves: Literal["limited", "unlimited", "in_suit"] = "limited"
    # How many times a card may enter the cell; None for any number.
    cell_uses: Literal[1] | None = None
    # The card in the cell stays there until the columns are empty.
    cell_plays_last: bool = False
    # The top card of a foundation may move back to a column.
    take_back: bool = False

    # The deal. "rows": face up, from the left. The others differ from that as follows.
    # "kings_buried": each king changes places with the deepest other card under it.
    # "due_cards_home": a card that can go home when it is dealt does, and its column loses a turn.
    # "last_alone": the last column gets only the last card.
    # "spider": about half of the deck stays in the stock, and only the last row is face up.
    # "staircase": each row is a card shorter, down to three cards, and the last row is whole.
    # "triangle": each column is a card longer, only its last card is face up, and the rest of the
    # deck stays in the stock.
    layout: Layout = "rows"
    # How many aces start on the foundations: those that would be dealt last.
    aces_home: int = 0
    # The cells, from 0, that take the last cards of the deck.
    dealt_cells: tuple[int, ...] = ()
    # Whose deal a bare number names.
    numbering: Literal["microsoft", "pysol"] = "microsoft"

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Unpickles. Version 0.3 had other fields, so its games would all pass for FreeCell."""
        if "family" in state:
            state = vars(make_rules(state["game"], **{name: state[name] for name in SIZES}))
        vars(self).update(state)

    @property
    def kind(self) -> GameKind:
        if self.foundations == "suits":
            return "open" if self.stock == "none" else "klondike"
        return "hole" if self.foundations == "hole" else "spider"

    @property
    def hides_cards(self) -> bool:
        """Whether a player would not see every card."""
        return self.stock != "none"

    def caveats(self) -> dict[str, bool]:
        """Returns the keys that a result adds, where the solver knows more than a player would."""
        return {"sees_face_down": True} if self.hides_cards else {}

    def builds_on(self, card: Card, below: Card) -> bool:
        """Whether the card may be put on the other in a column."""
        if rank_of(card) + 1 != rank_of(below):
            return False
        if self.build == "colour":
            return is_red(card) != is_red(below)
        return self.build == "rank" or (self.build == "suit" and suit_of(card) == suit_of(below))

    def fills(self, card: Card) -> bool:
        """Whether the card may be put in an empty column."""
        return self.fill == "any" or (self.fill == "kings" and rank_of(card) == self.ranks)

    @cached_property
    def children(self) -> list[list[Card]]:
        """For each card, those that may be put on it."""
        lower = [range(max(0, card // 4 * 4 - 4), card // 4 * 4) for card in range(4 * self.ranks)]
        return [[c for c in cards if self.builds_on(c, card)] for card, cards in enumerate(lower)]

    @cached_property
    def parents(self) -> list[frozenset[Card]]:
        """For each card, those on which it may be put."""
        deck = range(4 * self.ranks)
        return [frozenset(p for p in deck[c : c + 8] if c in self.children[p]) for c in deck]

    def with_cell_spent(self) -> "Rules":
        """Returns the game that is left once a cell that can be used only once has been."""
        rules = replace(self, cells=0, cell_uses=None, cell_plays_last=False)
        presets = (
            replace(preset, ranks=self.ranks, columns=self.columns) for preset in GAMES.values()
        )
        return next((each for each in presets if replace(each, game=self.game) == rules), rules)

    def options(self) -> dict[str, Any]:
        """Returns the keywords from which `make_rules` makes these rules."""
        names = (*_OPTIONS, *WASTE_OPTIONS) if self.stock == "waste" else _OPTIONS
        return {"game": self.game} | {name: getattr(self, name) for name in names}

    def departures(self) -> dict[str, Any]:
        """Returns the options that the user has changed, but for `size`, which is always named."""
        return {name: value for name, value in self.changes().items() if name not in self.size()}

    def changes_of_play(self) -> dict[str, Any]:
        """Returns the changed options that a board's piles do not show, and always the draw."""
        options = self.size() | self.changes()
        return {name: value for name, value in options.items() if name not in SIZES}

    def changes(self) -> dict[str, Any]:
        """Returns the options that differ from the game's own."""
        own = GAMES[self.game]
        names = (*_OPTIONS, *WASTE_OPTIONS)
        return {n: getattr(self, n) for n in names if getattr(self, n) != getattr(own, n)}

    def size(self) -> dict[str, int]:
        """Returns the option that players name along with the game: its draw, suits or cells."""
        if self.stock == "waste":
            return {"draw": self.draw}
        return {"suits": self.suits} if self.decks > 1 else {"cells": self.cells}

    def cards_home_at_once(self) -> int:
        """Returns how many cards a move to the foundations takes: one, or a whole run."""
        return self.ranks if self.foundations == "runs" else 1

    def choices(self, name: str) -> Sequence[Any]:
        """Returns the values that a user may give a rule in this game."""
        # Only a game of two decks is played with fewer suits.
        is_fixed = name not in ADJUSTABLE[self.kind] or (name == "suits" and self.decks == 1)
        return (getattr(self, name),) if is_fixed else ADJUSTABLE[self.kind][name]

    def to_dict(self) -> dict[str, Any]:
        """Returns the whole rules for a file: the options, and all else that is not the default."""
        changed = (f.name for f in fields(self) if getattr(self, f.name) != f.default)
        return self.options() | {name: getattr(self, name) for name in changed}

    @staticmethod
    def from_dict(record: Mapping[str, Any]) -> "Rules":
        """Reads what `to_dict` wrote. A rule that is left out is the game's own.

        Raises:
            InputError: A rule is unknown, or is not one that the game may have.
        """
        if unknown := record.keys() - {field.name for field in fields(Rules)}:
            raise InputError(f"this fewmoves has no rule {quote(min(unknown))}")
        rules: dict[str, Any] = {n: tuple(v) if type(v) is list else v for n, v in record.items()}
        return make_rules(**rules)


_FREECELL = Rules()
_IN_SUIT = replace(_FREECELL, build="suit")
_SEAHAVEN = replace(_IN_SUIT, columns=10, fill="kings", dealt_cells=(1, 2))
_BY_RANK = Rules(cells=0, build="rank", numbering="pysol")
_DOZEN = replace(_BY_RANK, columns=13, fill="none", layout="kings_buried")
_HOLE = Rules(columns=17, foundations="hole", build="none", fill="none", numbering="pysol")
_RUNS = replace(_BY_RANK, columns=10, foundations="runs", run_moves="in_suit")

_PRESETS = {
    "freecell": _FREECELL,
    "bakers": _IN_SUIT,
    "seahaven": _SEAHAVEN,
    "eight-off": replace(_IN_SUIT, cells=8, fill="kings", dealt_cells=(0, 2, 4, 6)),
    "forecell": replace(_FREECELL, fill="kings", dealt_cells=(0, 1, 2, 3), numbering="pysol"),
    "kings-only-bakers": replace(_IN_SUIT, fill="kings", numbering="pysol"),
    "relaxed-freecell": replace(_FREECELL, run_moves="unlimited", numbering="pysol"),
    "relaxed-seahaven": replace(_SEAHAVEN, run_moves="unlimited", numbering="pysol"),
    "streets-and-alleys": _BY_RANK,
    "beleaguered-castle": replace(_BY_RANK, aces_home=4),
    "citadel": replace(_BY_RANK, aces_home=4, layout="due_cards_home"),
    "bakers-dozen": _DOZEN,
    "good-measure": replace(_DOZEN, columns=10, aces_home=2),
    "fan": replace(
        _IN_SUIT, columns=18, cells=0, fill="kings", layout="last_alone", numbering="pysol"
    ),
    "black-hole": replace(_HOLE, cells=0),
    "worm-hole": replace(_HOLE, cells=1),
    "unstable-worm-hole": replace(_HOLE, cells=1, cell_uses=1),
    "strict-worm-hole": replace(_HOLE, cells=1, cell_uses=1, cell_plays_last=True),
    "spider": replace(_RUNS, decks=2, stock="rows", layout="spider"),
    "simple-simon": replace(_RUNS, layout="staircase"),
    "klondike": Rules(
        columns=7,
        cells=0,
        stock="waste",
        fill="kings",
        run_moves="unlimited",
        take_back=True,
        layout="triangle",
        numbering="pysol",
    ),
}
GAMES = {game: replace(rules, game=game) for game, rules in _PRESETS.items()}
# Other spellings, of games as fc-solve has them and of values.
_SPELLINGS = {
    "bakers-game": "bakers",
    "ko-bakers-game": "kings-only-bakers",
    "kings-only-bakers-game": "kings-only-bakers",
    "seahaven-towers": "seahaven",
    "relaxed-seahaven-towers": "relaxed-seahaven",
    "color": "colour",
    "alternate-color": "colour",
    "all": "any",
}
GAME_NAMES = {
    name: game for name in (*GAMES, *_SPELLINGS) if (game := _SPELLINGS.get(name, name)) in GAMES
}

# The rules that a user may change, and their values, by the kind of game.
ADJUSTABLE: Mapping[GameKind, Mapping[str, Sequence[Any]]] = {
    "open": {
        "cells": range(MAX_CELLS + 1),
        "ranks": range(1, 14),
        "columns": range(1, MAX_COLUMNS + 1),
        "build": ("colour", "suit", "rank"),
        "fill": ("any", "kings", "none"),
        "run_moves": ("limited", "unlimited"),
        "aces_home": range(5),
    },
    "hole": {"ranks": range(3, 14), "columns": range(1, 18)},
    "spider": {"suits": (1, 2, 4), "ranks": range(2, 14), "columns": range(2, 11)},
    "klondike": {
        "ranks": range(1, 14),
        "columns": range(1, 8),
        "draw": (1, 2, 3),
        "take_back": (True, False),
    },
}
SIZES = ("cells", "suits", "ranks", "columns")
_OPTIONS = (*SIZES, "build", "fill", "run_moves", "aces_home")
# Only a game with a waste states these.
WASTE_OPTIONS = ("draw", "take_back")


def make_rules(game: str | None = None, **options: Any) -> Rules:
    """Returns a game's rules with these changes. None leaves a rule as the game has it."""
    own = GAMES[check_choice("game", "freecell" if game is None else respelt(game), tuple(GAMES))]
    changes = {
        name: value if value == getattr(own, name) else respelt(value)
        for name, value in options.items()
        if value is not None
    }
    for name, value in changes.items():
        choices = own.choices(name)
        if type(value) is not type(choices[0]) or value not in choices:
            span = isinstance(choices, range)
            wanted = f"{choices[0]} to {choices[-1]}" if span else " or ".join(map(str, choices))
            raise InputError(f"{name} must be {wanted} in {own.game}, not {value!r}")
    return replace(own, **changes) if changes else own


def respelt(value: Any) -> Any:
    """Returns our own spelling of a game's name, or of the value of a rule that users may set."""
    if not isinstance(value, str):
        return value
    return _SPELLINGS.get(word := value.lower().replace("_", "-"), word)


def choose_autoplay(rule: str | None, metric: str) -> Autoplay:
    """Returns the rule that was given, or else the metric's own: Horne's for `player`."""
    if rule is None or rule == "auto":
        return "horne" if metric == "player" else "none"
    return cast(Autoplay, check_choice("autoplay rule", rule, _AUTOPLAY_RULES))


def autoplay_for(rules: Rules, metric: str, rule: str | None) -> Autoplay:
    """As `choose_autoplay`, and checks that the game can be played and counted so."""
    if metric == "cards" and rule is None:
        return "none"
    check_choice("metric", metric, _METRICS)
    chosen = choose_autoplay(rule, metric)
    if rules.kind != "open" and (metric == "player" or chosen != "none"):
        what = "the player metric" if metric == "player" else "autoplay"
        raise InputError(f"{what} is for the open games, not {rules.game}")
    return chosen
