"""The rules by which a game sends cards home by itself."""

from collections.abc import Iterator, Sequence

from fewmoves.cards.card import Card, card_name, rank_of, suit_of
from fewmoves.cards.moves import HOME, Move
from fewmoves.cards.rules import Rules
from fewmoves.verify.referee import IllegalMoveError, Referee


def goes_home(rule: str, card: Card, heights: Sequence[int], rules: Rules) -> bool:
    """Whether an exposed card goes home by itself, with the foundations at these heights."""
    rank, suit = rank_of(card), suit_of(card)
    if heights[suit] != rank - 1 or rule not in ("horne", "raymond", "greedy"):
        return False
    if rule == "greedy" or rules.build == "suit" or rank <= 2:
        return True
    # The lowest foundation of the suits whose cards could lie on this one.
    twin = heights[suit ^ 3]
    lowest = min(heights) if rules.build == "rank" else min(heights[suit ^ 1], heights[suit ^ 2])
    return lowest >= rank - 1 or (rule == "raymond" and lowest >= rank - 2 and twin >= rank - 3)


def waiting_moves(referee: Referee, rule: str) -> list[Move]:
    """Lists the automatic moves that can be made now. Their order makes no difference."""
    return [
        Move(name, HOME)
        for name, pile in referee.piles.items()
        if pile and goes_home(rule, pile[-1], referee.foundations, referee.rules)
    ]


def require_automatic_first(referee: Referee, rule: str, move: Move) -> None:
    """Refuses any other move while an automatic one is waiting."""
    waiting = waiting_moves(referee, rule)
    if waiting and move not in waiting:
        card = card_name(referee.piles[waiting[0].source][-1])
        raise IllegalMoveError(f"{card} goes home first, under {rule} autoplay")


def automatic_moves(referee: Referee, rule: str) -> Iterator[Move]:
    """Yields automatic moves until there are none. The caller makes each in its turn."""
    while moves := waiting_moves(referee, rule):
        yield from moves
