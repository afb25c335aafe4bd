"""A plan in the notations of other programs, or in words."""

from collections.abc import Sequence

from fewmoves.cards.autoplay import home_first
from fewmoves.cards.card import card_name
from fewmoves.cards.moves import CELL_NAMES, COLUMN_INDEX, HOME, Move
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Rules
from fewmoves.formats.solutions.notations import NOTATIONS, load, require_writer
from fewmoves.formats.solutions.solution import STANDARD_CELLS
from fewmoves.formats.words import home_first_note
from fewmoves.verify.replay import Played, play_out


def write_solution(problem: Problem, moves: Sequence[Move], name: str) -> str:
    """Returns legal moves in one of OUTPUT_FORMATS."""
    writer = load(require_writer(name, problem.board))
    plan, note, listed = list(play_out(problem, moves)), "", NOTATIONS[name].automatic_moves
    if listed == "never" or (listed == "if counted" and problem.omits_automatic_moves):
        plan = [played for played in plan if not played.is_automatic]
        if cards := home_first(problem, moves):
            # A comment, so that the text still reads as the same moves.
            note = f"# {home_first_note(cards)}\n"
    return f"{note}{writer(plan, problem.board.rules)}"


def write_golf(plan: Sequence[Played], rules: Rules) -> str:
    return " ".join(played.move.spelt(rules) for played in plan) + "\n"


def write_steps(plan: Sequence[Played], rules: Rules) -> str:
    width = len(str(len(plan)))
    return "".join(f"{n:>{width}}. {played.in_words()}\n" for n, played in enumerate(plan, 1))


def write_fc_solve(plan: Sequence[Played], rules: Rules) -> str:
    """Returns what `fc-solve -m` prints, or black-hole-solve for a hole game."""

    def place(name: str) -> str:
        if name == HOME:
            return "the foundations"
        return f"stack {int(name) - 1}" if name.isdigit() else f"freecell {CELL_NAMES.index(name)}"

    is_hole, body = rules.foundations == "hole", []
    for move, card, _, _, _ in plan:
        cards = f"{move.cards} cards" if (move.source + move.target).isdigit() else "a card"
        what = f"{cards} from {place(move.source)}"
        if move.target == HOME and rules.foundations == "runs":
            what = f"the sequence on top of {place(move.source).capitalize()}"
        body.append(f"Move {what} to {place(move.target)}")
        if is_hole and card is not None:
            body.append(f"Info: Card moved is {card_name(card)}")
        body.append("=" * 20)
    text = "".join(f"{line}\n\n" for line in body)
    return f"Solved!\n{text}" if is_hole else f"{'-=' * 11}-\n\n{text}This game is solveable.\n"


def write_standard(plan: Sequence[Played], rules: Rules) -> str:
    words = [_standard_word(played) for played in plan]
    return "".join(" ".join(words[i : i + 10]) + "\n" for i in range(0, len(words), 10))


_STANDARD_LETTERS = {HOME: "h"} | dict(zip(CELL_NAMES, STANDARD_CELLS, strict=True))


def _standard_word(played: Played) -> str:
    """Returns a move in the standard notation, with any count that a reader could get wrong."""
    move, board = played.move, played.before
    word = "".join(_STANDARD_LETTERS.get(place, place) for place in (move.source, move.target))
    if move.source not in COLUMN_INDEX or move.target not in COLUMN_INDEX:
        return word
    word = move._replace(cards=1).spelt(board.rules)
    source, target = (board.columns[COLUMN_INDEX[place]] for place in (move.source, move.target))
    ends_in_run = len(source) > 1 and board.rules.builds_on(source[-1], source[-2])
    return f"{word}v{move.cards:x}" if ends_in_run and not target else word
