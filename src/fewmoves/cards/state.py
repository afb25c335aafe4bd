"""Where the cards lie. `Board` adds the public methods, whose code needs only this."""

from dataclasses import dataclass, field

from fewmoves.cards.card import Card
from fewmoves.cards.rules import Rules


@dataclass(frozen=True, repr=False)
class BoardState:
    rules: Rules
    # Buried card first.
    columns: tuple[tuple[Card, ...], ...]
    cells: tuple[Card | None, ...] = ()
    # For each suit, the cards that are home; in Spider, the runs that were removed.
    foundations: tuple[int, ...] = (0, 0, 0, 0)
    # The top card of the hole, in games that have one.
    hole: Card | None = None
    # Next card first.
    stock: tuple[Card, ...] = ()
    # For each column, how many cards lie face down; empty in games with none.
    face_down: tuple[int, ...] = ()
    name: str = field(default="", compare=False)
    # From a PDDL task: our name and the task's for each object, since its plans must use those.
    pddl_names: tuple[tuple[str, str], ...] = field(default=(), compare=False)

    def cards_in_play(self) -> list[Card]:
        held = [card for card in self.cells if card is not None]
        return [card for column in self.columns for card in column] + held + list(self.stock)
