"""A plan in the notations of other programs, or in words."""

from collections.abc import Sequence

from fewmoves.cards.autoplay import home_first
from fewmoves.cards.moves import CELL_NAMES, COLUMN_INDEX, HOME, Move
from fewmoves.cards.problem import Problem
from fewmoves.choices import require_notation
from fewmoves.formats.solutions.solution import STANDARD_CELLS
from fewmoves.formats.words import home_first_note
from fewmoves.verify.replay import Played, play_out


def write_solution(problem: Problem, moves: Sequence[Move], name: str) -> str:
    """Returns legal moves in one of OUTPUT_FORMATS."""
    require_notation(problem.board.rules, name)
    plan = list(play_out(problem, moves))
    # Standard notation is for typing into a program. Our own have the moves that the metric counts.
    if name == "standard" or (name in ("golf", "steps") and problem.omits_automatic_moves):
        # A comment, so that the text still reads as the same moves.
        cards = home_first(problem, moves)
        note = f"# {home_first_note(cards)}\n" if cards else ""
        return note + _as_text(problem, [each for each in plan if not each.is_automatic], name)
    return _as_text(problem, plan, name)


def _as_text(problem: Problem, plan: list[Played], name: str) -> str:
    if name == "pddl":
        # This and fc-solve's module hold readers too, which `solve` need not load.
        from fewmoves.formats.solutions.pddl_plans import write_plan

        return write_plan(plan)
    if name == "golf":
        return " ".join(str(played.move) for played in plan) + "\n"
    if name == "standard":
        words = [_standard_word(played) for played in plan]
        return "".join(" ".join(words[i : i + 10]) + "\n" for i in range(0, len(words), 10))
    if name == "steps":
        width = len(str(len(plan)))
        return "".join(f"{n:>{width}}. {played.in_words()}\n" for n, played in enumerate(plan, 1))
    from fewmoves.formats.solutions import fc_solve

    is_hole = problem.board.rules.foundations == "hole"
    sentences = (fc_solve.sentence(played.move, played.card, is_hole) for played in plan)
    body = "".join(f"{sentence}\n\n{'=' * 20}\n\n" for sentence in sentences)
    return f"Solved!\n{body}" if is_hole else f"{'-=' * 11}-\n\n{body}This game is solveable.\n"


_STANDARD_LETTERS = {HOME: "h"} | dict(zip(CELL_NAMES, STANDARD_CELLS, strict=True))


def _standard_word(played: Played) -> str:
    """Returns a move in the standard notation, with any count that a reader could get wrong."""
    move, board = played.move, played.before
    word = "".join(_STANDARD_LETTERS.get(place, place) for place in (move.source, move.target))
    if move.source not in COLUMN_INDEX or move.target not in COLUMN_INDEX:
        return word
    source, target = (board.columns[COLUMN_INDEX[place]] for place in (move.source, move.target))
    ends_in_run = len(source) > 1 and board.rules.builds_on(source[-1], source[-2])
    return f"{word}v{move.cards:x}" if ends_in_run and not target else word
