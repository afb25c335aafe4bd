"""Phrases that several outputs share."""

from fewmoves.cards.board import Board


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def title(board: Board) -> str:
    rules = board.rules
    size = plural(rules.suits, "suit") if rules.family == "spider" else plural(rules.cells, "cell")
    return f"{board.name or 'Board'} ({rules.game}, {size})"
