"""A board as a task, and the domain that gives the task its meaning."""

import re
import textwrap
from dataclasses import replace
from importlib.resources import files

from fewmoves.cards.board import Board
from fewmoves.cards.moves import CELL_NAMES
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import Rules
from fewmoves.cards.scopes import PDDL_GAMES, WHY_NOT_PDDL, Scope
from fewmoves.formats.pddl import facts
from fewmoves.formats.pddl.facts import Fact
from fewmoves.formats.pddl.names import card_object, has_typed_numbers, spelt


def require_pddl(rules: Rules) -> None:
    Scope("PDDL", *PDDL_GAMES, **WHY_NOT_PDDL).require(Problem(Board(rules, ())))


def domain_text(rules: Rules) -> str:
    require_pddl(rules)
    text = files(__package__).joinpath("domain.pddl").read_text("utf-8")
    # Only where kings alone fill a column does the domain differ from the competitions'.
    return text if rules.fill == "kings" else re.sub(r"\s*\(king \?card\)", "", text)


def task_text(board: Board) -> str:
    """Returns the board as a task of our domain."""
    require_pddl(board.rules)
    if has_typed_numbers(board):
        board = replace(board, pddl_names=())

    def line(group: list[Fact], comment: str = "") -> str:
        words = " ".join(spelt(board, fact) for fact in group)
        if not group:
            return ""
        return f"    {words} ; {comment}\n" if comment else f"    {words}\n"

    held = zip(CELL_NAMES.lower(), board.cells, strict=False)
    init = [
        *(line([fact]) for fact in facts.counting_facts(board)),
        *map(line, facts.card_facts(board)),
        *(line(facts.rule_facts(board, card)) for card in sorted(board.cards_in_play())),
        # PDDL has no names for columns and cells, so comments keep them.
        *(line(facts.column_facts(pile), f"column {n}") for n, pile in enumerate(board.columns, 1)),
        *(line([("incell", card_object(c))], f"cell {name}") for name, c in held if c is not None),
        line(facts.space_facts(board)),
        line(facts.home_facts(board.foundations)),
    ]
    names = dict.fromkeys(name for fact in facts.all_facts(board) for name in fact[1:])
    objects = textwrap.fill(spelt(board, (":objects", *names)), 96, subsequent_indent=" " * 4)
    title = "-".join(re.findall("[a-z0-9]+", f"{board.rules.game} {board.name}".lower()))
    goal = line(facts.home_facts((board.rules.ranks,) * 4)).strip()
    return (
        f"(define (problem {title})\n  (:domain freecell)\n  {objects}\n"
        f"  (:init\n{''.join(init)}  )\n  (:goal (and {goal})))\n"
    )
