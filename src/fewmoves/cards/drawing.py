"""A board as it lies on the screen, in pieces that a terminal or a notebook can colour."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from fewmoves.cards.card import RANKS, SUIT_SYMBOLS, SUITS, Card, card_name, is_red, make_card
from fewmoves.cards.moves import CELL_NAMES
from fewmoves.cards.rules import Rules

if TYPE_CHECKING:
    from fewmoves.cards.board import Board


class Span(NamedTuple):
    text: str
    style: str = ""


_SPACE = Span("  ")


def drawing(board: "Board", *, with_symbols: bool = False) -> list[Span]:
    """Returns the pieces of the drawing, with the ends of its lines."""
    suits = SUIT_SYMBOLS if with_symbols else SUITS
    lines = [*_shelves(board, suits), [], *_rows(board, suits)]
    return [span for line in lines for span in (*line, Span("\n"))]


def as_text(board: "Board") -> str:
    """Returns the board as it shows itself at a prompt."""
    return f"<Board: {_heading(board)}\n{''.join(span.text for span in drawing(board))}>"


def as_html(board: "Board") -> str:
    """Returns the board as it shows itself in a notebook."""
    import html

    pieces = [
        f'<span style="color:#d32f2f">{text}</span>' if "red" in style else text
        for text, style in drawing(board, with_symbols=True)
    ]
    return f"<b>{html.escape(_heading(board))}</b><pre>{''.join(pieces)}</pre>"


def _heading(board: "Board") -> str:
    game = ", ".join([board.rules.game, *changes_in_words(board.rules)])
    return f"{board.name} ({game})" if board.name else game


def changes_in_words(rules: Rules) -> list[str]:
    """Names the changed rules that a drawing does not show, as their flags do: "build rank"."""
    return [rule_in_words(name, value) for name, value in rules.changes_of_play().items()]


def rule_in_words(name: str, value: object) -> str:
    rule = name.replace("_", "-")
    return rule if value is True else f"no {rule}" if value is False else f"{rule} {value}"


def _face(card: Card | None, suits: str, is_face_down: bool = False) -> Span:
    if card is None:
        return Span("--", "dim")
    colour = "red" if is_red(card) else "default"
    if is_face_down:
        # A suit's symbol has no lower case, so a copy of the text would lose the mark.
        return Span(card_name(card).lower(), f"dim {colour}")
    return Span(RANKS[card // 4] + suits[card % 4], f"bold {colour}")


def _spaced(items: list[list[Span]]) -> list[Span]:
    return [span for item in items for span in (_SPACE, *item)][1:]


def _shelves(board: "Board", suits: str) -> Iterator[list[Span]]:
    def shelf(label: str, items: list[list[Span]]) -> list[Span]:
        return [Span(f"{label:<13}", "dim"), *_spaced(items)]

    if board.cells:
        cells = zip(CELL_NAMES.lower(), board.cells, strict=False)
        yield shelf("Cells", [[Span(f"{name}:", "dim"), _face(c, suits)] for name, c in cells])
    if board.hole is not None:
        yield shelf("Hole", [[_face(board.hole, suits)]])
    elif board.rules.foundations == "runs":
        runs = sum(board.foundations)
        # The cards that are left no longer show these suits, and a deck may have any.
        gone = [suits[s] for s, n in enumerate(board.foundations) if n * board.rules.suits == 8]
        note = f" (all of {' '.join(gone)})" if gone and board.rules.suits < 4 else ""
        yield shelf("Removed", [[Span(("1 run" if runs == 1 else f"{runs} runs") + note)]])
    else:
        tops = [make_card(top, suit) if top else None for suit, top in enumerate(board.foundations)]
        yield shelf("Foundations", [[_face(card, suits)] for card in tops])
    # A line of Spider's stock is a row that it deals.
    has_waste = board.rules.stock == "waste"
    width = 12 if has_waste else board.rules.columns
    piles = ("Stock", board.stock, "next card first"), ("Waste", board.waste, "top card last")
    for label, pile, order in piles:
        for start in range(0, len(pile), width):
            row = [[_face(card, suits)] for card in pile[start : start + width]]
            # Programs list these piles in either order, so a user must be able to see ours.
            comment = [[Span(f"# {order}", "dim")]] if has_waste and not start else []
            yield shelf("" if start else label, row + comment)


def _rows(board: "Board", suits: str) -> Iterator[list[Span]]:
    yield [Span("  ".join(f"{index + 1:>2}" for index in range(len(board.columns))), "dim")]
    hidden = board.face_down or (0,) * len(board.columns)
    for depth, row in enumerate(zip_longest(*board.columns)):
        faces = [
            [_SPACE if card is None else _face(card, suits, depth < count)]
            for card, count in zip(row, hidden, strict=True)
        ]
        while faces[-1] == [_SPACE]:
            faces.pop()
        yield _spaced(faces)
