"""The move rules of FreeCell, Baker's Game, Seahaven Towers and Eight Off."""

from fewmoves.cards.card import Card, card_name, is_red, make_card, rank_of, suit_of
from fewmoves.cards.moves import HOME, Move, place_name
from fewmoves.verify.referee import IllegalMoveError, Referee


class FreeCellReferee(Referee):
    def play(self, move: Move) -> Card:
        source = self.source(move)
        card = source[-move.cards]
        if move.cards > 1:
            if self.metric == "cards":
                raise IllegalMoveError(f"{card_name(card)} cannot take other cards along")
            self.check_run(move)
        if move.target == HOME:
            suit = suit_of(card)
            if rank_of(card) != self.foundations[suit] + 1:
                due = card_name(make_card(self.foundations[suit] + 1, suit))
                raise IllegalMoveError(f"{card_name(card)} cannot go home before {due}")
            self.foundations[suit] += 1
        else:
            self.check_landing(card, move)
            self.piles[move.target] += source[-move.cards :]
        del source[-move.cards :]
        return card

    def fault_in_pair(self, card: Card, below: Card) -> str | None:
        if rank_of(card) + 1 != rank_of(below):
            return "it must be one rank lower"
        if self.rules.builds_in_suit:
            return None if suit_of(card) == suit_of(below) else "columns build in suit"
        return None if is_red(card) != is_red(below) else "they have the same colour"

    def check_landing(self, card: Card, move: Move) -> None:
        target = self.pile(move.target)
        if move.target == move.source:
            raise IllegalMoveError(f"{card_name(card)} is already in {place_name(move.target)}")
        if move.target in self.cells:
            if target:
                raise IllegalMoveError(
                    f"{card_name(card)} cannot go to {place_name(move.target)}: "
                    f"it holds {card_name(target[0])}"
                )
        elif target:
            if fault := self.fault_in_pair(card, target[-1]):
                raise IllegalMoveError(
                    f"{card_name(card)} cannot go on {card_name(target[-1])}: {fault}"
                )
        elif self.rules.kings_only and rank_of(card) != self.rules.ranks:
            raise IllegalMoveError(
                f"{card_name(card)} cannot fill an empty column: only a king can"
            )

    def run_length(self, place: str) -> int:
        """Counts the cards at the end of the pile that are in sequence."""
        pile = self.pile(place)
        length = min(len(pile), 1)
        while length < len(pile) and not self.fault_in_pair(pile[-length], pile[-length - 1]):
            length += 1
        return length

    def spare_places(self, target: str) -> tuple[list[str], list[str]]:
        """Returns the free cells, and the empty columns that could hold part of a run."""
        cells = [name for name, cell in self.cells.items() if not cell]
        columns = [name for name, column in self.columns.items() if not column and name != target]
        return cells, [] if self.rules.kings_only else columns

    def capacity(self, target: str) -> int:
        cells, columns = self.spare_places(target)
        return (len(cells) + 1) << len(columns)

    def check_run(self, move: Move) -> None:
        name = card_name(self.source(move)[-move.cards])
        if move.target == HOME or move.target in self.cells:
            raise IllegalMoveError(f"{place_name(move.target)} takes one card at a time")
        if self.run_length(move.source) < move.cards:
            raise IllegalMoveError(f"the {move.cards} cards from {name} on are not a run")
        if move.cards > (capacity := self.capacity(move.target)):
            raise IllegalMoveError(
                f"the run from {name} has {move.cards} cards, but the free cells and other "
                f"empty columns can move only {capacity}"
            )
