"""The verifier's move rules. They share no code with the move generator or with any engine."""

from dataclasses import replace

from fewmoves.cards.board import Board
from fewmoves.cards.card import Card, card_name, is_red, make_card, rank_of, suit_of
from fewmoves.cards.moves import (
    CELL_INDEX,
    CELL_NAMES,
    COLUMN_NAMES,
    FOUNDATION_INDEX,
    HOME,
    STOCK,
    WASTE,
    Move,
    place_name,
)
from fewmoves.cards.rules import Metric


class IllegalMoveError(Exception):
    """The message names the card and the broken rule."""


class Referee:
    """Holds a position, makes the legal moves in it and refuses all others."""

    def __init__(self, board: Board, metric: Metric = "cards") -> None:
        self.start = board
        self.rules = board.rules
        self.metric = metric
        self.columns = dict(zip(COLUMN_NAMES, map(list, board.columns), strict=False))
        self.cells = {
            name: [] if card is None else [card]
            for name, card in zip(CELL_NAMES, board.cells, strict=False)
        }
        self.piles = self.columns | self.cells
        self.foundations = list(board.foundations)
        self.hole = board.hole
        self.stock = list(board.stock)
        self.waste = list(board.waste)
        self.face_down = dict(zip(self.columns, board.face_down, strict=False))
        # A card that starts in a cell has used it.
        self.cell_uses = sum(map(len, self.cells.values()))

    def play(self, move: Move) -> Card | None:
        """Makes the move and returns the first card moved, or raises and changes nothing."""
        if move.source == STOCK and self.rules.stock == "rows":
            self._deal_row()
            return None
        if move.source == STOCK and self.rules.stock == "waste":
            self._draw()
            return None
        is_removal = move.target == HOME and self.rules.foundations == "runs"
        if is_removal:
            move = move._replace(cards=self.rules.ranks)
        source = self.source(move)
        card = source[-move.cards]
        if move.cards > 1:
            self._check_run(card, move, is_removal)
        if move.target == HOME:
            self._send_home(card, move)
        else:
            self._check_landing(card, move)
            self.piles[move.target] += source[-move.cards :]
            self.cell_uses += move.target in self.cells
        del source[-move.cards :]
        if move.source in FOUNDATION_INDEX:
            self.foundations[suit_of(card)] -= 1
        if move.source in self.face_down:
            self.face_down[move.source] = min(self.face_down[move.source], max(0, len(source) - 1))
        return card

    def cards_left(self) -> int:
        return sum(map(len, self.piles.values())) + len(self.stock) + len(self.waste)

    def board(self) -> Board:
        return replace(
            self.start,
            columns=tuple(map(tuple, self.columns.values())),
            cells=tuple(cell[0] if cell else None for cell in self.cells.values()),
            foundations=tuple(self.foundations),
            hole=self.hole,
            stock=tuple(self.stock),
            face_down=tuple(self.face_down.values()),
            waste=tuple(self.waste),
        )

    def pile(self, place: str) -> list[Card]:
        if place in self.piles:
            return self.piles[place]
        if place == WASTE and self.rules.stock == "waste":
            return self.waste
        if place in FOUNDATION_INDEX and self.rules.take_back:
            if not self.cards_left():
                raise IllegalMoveError("the game is won, so no card can come back")
            suit = FOUNDATION_INDEX[place]
            return [make_card(rank, suit) for rank in range(1, self.foundations[suit] + 1)]
        if place == HOME and self.rules.take_back:
            raise IllegalMoveError("a card that comes back must name its foundation, as in FH3")
        if place == HOME or place in FOUNDATION_INDEX:
            raise IllegalMoveError("no card may leave a foundation")
        if place in (STOCK, WASTE):
            raise IllegalMoveError(f"there is no {'stock' if place == STOCK else 'waste'}")
        hint = f" (the game has {len(self.cells)})" if place in CELL_INDEX else ""
        raise IllegalMoveError(f"there is no {place_name(place)}{hint}")

    def source(self, move: Move) -> list[Card]:
        pile = self.pile(move.source)
        if len(pile) < move.cards:
            holds = f"has fewer than {move.cards} cards" if pile else "is empty"
            raise IllegalMoveError(f"{place_name(move.source)} {holds}")
        return pile

    def run_length(self, place: str) -> int:
        """Counts the face-up cards at the end of the pile that are in sequence."""
        pile = self.pile(place)[self.face_down.get(place, 0) :]
        length = min(len(pile), 1)
        while length < len(pile):
            card, below = pile[-length], pile[-length - 1]
            is_mixed = self.rules.run_moves == "in_suit" and suit_of(card) != suit_of(below)
            if is_mixed or self._fault_in_pair(card, below):
                break
            length += 1
        return length

    def spare_places(self, target: str) -> tuple[list[str], list[str]]:
        """Returns the free cells, and the empty columns that could hold part of a run."""
        cells = [name for name, cell in self.cells.items() if not cell]
        columns = [name for name, column in self.columns.items() if not column and name != target]
        return cells, columns if self.rules.fill == "any" else []

    def capacity(self, target: str) -> int:
        """Returns the length of the longest run that there is room to move to this column."""
        if self.rules.run_moves != "limited":
            return self.rules.ranks
        cells, columns = self.spare_places(target)
        return (len(cells) + 1) << len(columns)

    def _fault_in_pair(self, card: Card, below: Card) -> str | None:
        """Says why the card may not lie on the other, or returns None if it may."""
        build = self.rules.build
        if build == "none":
            return "no card may move to another pile"
        if rank_of(card) + 1 != rank_of(below):
            return "it must be one rank lower"
        if build == "suit" and suit_of(card) != suit_of(below):
            return "columns build in suit"
        if build == "colour" and is_red(card) == is_red(below):
            return "they have the same colour"
        return None

    def _check_run(self, card: Card, move: Move, is_removal: bool) -> None:
        name = card_name(card)
        if self.metric == "cards" and self.rules.run_moves == "limited":
            raise IllegalMoveError(f"{name} cannot take other cards along")
        if move.source not in self.columns:
            raise IllegalMoveError(f"{place_name(move.source)} gives one card at a time")
        if (move.target == HOME and not is_removal) or move.target in self.cells:
            raise IllegalMoveError(f"{place_name(move.target)} takes one card at a time")
        is_hidden = len(self.columns[move.source]) - move.cards < self.face_down.get(move.source, 0)
        if is_hidden and self.rules.stock == "waste":
            raise IllegalMoveError(f"{name} lies face down")
        if self.run_length(move.source) < move.cards:
            run = "a face-up run of one suit" if self.rules.run_moves == "in_suit" else "a run"
            raise IllegalMoveError(f"the {move.cards} cards from {name} on are not {run}")
        if move.cards > (capacity := self.capacity(move.target)):
            raise IllegalMoveError(
                f"the run from {name} has {move.cards} cards, but the free cells and other "
                f"empty columns can move only {capacity}"
            )

    def _check_landing(self, card: Card, move: Move) -> None:
        rules, target = self.rules, self.pile(move.target)
        if move.target == move.source:
            fault = f"is already in {place_name(move.target)}"
        elif move.target not in self.piles:
            fault = f"cannot be put on {place_name(move.target)}"
        elif move.target in self.cells:
            if not target and self.cell_uses != rules.cell_uses:
                return
            state = f"holds {card_name(target[0])}" if target else "has been used up"
            fault = f"cannot go to {place_name(move.target)}: it {state}"
        elif target:
            if not (reason := self._fault_in_pair(card, target[-1])):
                return
            fault = f"cannot go on {card_name(target[-1])}: {reason}"
        elif rules.fill == "any" or (rules.fill == "kings" and rank_of(card) == rules.ranks):
            return
        else:
            takers = "only a king" if rules.fill == "kings" else "no card"
            fault = f"cannot fill an empty column: {takers} can"
        raise IllegalMoveError(f"{card_name(card)} {fault}")

    def _send_home(self, card: Card, move: Move) -> None:
        """Puts the card on its foundation or in the hole, or removes the run that it starts."""
        rules, suit = self.rules, suit_of(card)
        if move.source in FOUNDATION_INDEX:
            raise IllegalMoveError(f"{card_name(card)} is home already")
        if self.hole is None:
            if rules.foundations == "suits" and rank_of(card) != self.foundations[suit] + 1:
                due = card_name(make_card(self.foundations[suit] + 1, suit))
                raise IllegalMoveError(f"{card_name(card)} cannot go home before {due}")
            self.foundations[suit] += 1
            return
        name = card_name(card)
        if (rank_of(card) - rank_of(self.hole)) % rules.ranks not in (1, rules.ranks - 1):
            raise IllegalMoveError(
                f"{name} cannot go on {card_name(self.hole)}: it must be one rank above or below"
            )
        if rules.cell_plays_last and move.source in self.cells and self.cards_left() > 1:
            raise IllegalMoveError(f"{name} cannot leave the cell until the piles are empty")
        self.hole = card

    def _deal_row(self) -> None:
        if not self.stock:
            raise IllegalMoveError("the stock is empty")
        for name, column in self.columns.items():
            if not column:
                raise IllegalMoveError(f"the stock cannot be dealt while column {name} is empty")
        for column in self.columns.values():
            column.append(self.stock.pop(0))

    def _draw(self) -> None:
        if not self.stock and not self.waste:
            raise IllegalMoveError("the stock and the waste are empty")
        if not self.stock:
            self.stock, self.waste = self.waste, []
        for _ in range(min(self.rules.draw, len(self.stock))):
            self.waste.append(self.stock.pop(0))
