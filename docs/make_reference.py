"""Prints reference.md: what works with what, from the scopes, and the API, from the docstrings.

python docs/make_reference.py > docs/reference.md
"""

import inspect
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import get_args

import fewmoves
from fewmoves.cards import scopes
from fewmoves.cards.board import Board
from fewmoves.cards.constraints import check_constraints
from fewmoves.cards.problem import Problem
from fewmoves.cards.rules import ADJUSTABLE, GAMES, Autoplay, Metric
from fewmoves.formats.card_names import parse_card
from fewmoves.formats.solutions import notations

INTRODUCTION = """\
# Reference

This page is made from the code, by `make_reference.py`. It says what works with what, and then
describes every public function and record. [The Python API](api.md) has examples.

## What works with what

Under each [metric](counting.md#metrics), "yes" means with any [autoplay](counting.md#autoplay) that
the game has; otherwise the autoplay rules that work are listed.
[Side constraints](commands.md#side-constraints) are shown for `cards` with no autoplay. Asking for
what does not work gives an error that says why. The planner does without its own helpers, such as
[reductions](search.md), where they do not apply."""

# An example of each side constraint, in cards that the smallest decks have.
CONSTRAINTS = {"never_in_cell": ["AC"], "home_before": [("AC", "AD")], "max_cell_moves": 1}

# For each column of a game's table, the problems that it covers, by name.
Cases = dict[str, dict[str, Problem]]


def all_scopes() -> Iterator[tuple[str, str, scopes.Scope]]:
    """Yields every scope, after the title of the table that holds it, if any, and its own name."""
    for name, value in (vars(scopes) | {"NOTATIONS": notations.SCOPES}).items():
        if isinstance(value, scopes.Scope):
            yield "", value.name, value
        elif isinstance(value, Mapping):
            title = name.capitalize().replace("_", " ")
            yield from ((title, f"`{k}`", v) for k, v in value.items() if type(v) is scopes.Scope)


def cases_of(board: Board) -> Cases:
    """Returns each way to count, and each side constraint, that the board's game has."""
    cases: Cases = defaultdict(dict)
    for metric in get_args(Metric):
        for rule in get_args(Autoplay):
            with suppress(fewmoves.InputError):
                cases[f"`{metric}`"][rule] = Problem(board, metric, autoplay=rule)
    for name, value in CONSTRAINTS.items():
        with suppress(fewmoves.InputError):
            checked = check_constraints(fewmoves.Constraints(**{name: value}), board, parse_card)
            cases["Side constraints"][name] = Problem(board, constraints=checked)
    return cases


def answer(scope: scopes.Scope, problems: Mapping[str, Problem]) -> str:
    taken = [f"`{name}`" for name, problem in problems.items() if scope.takes(problem)]
    return "yes" if len(taken) == len(problems) else ", ".join(taken) or "no"


def row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table_of(game: str) -> str:
    """Says what takes the game. Scopes of one table that give the same answers share a row."""
    # Klondike's seven columns take the cards of seven ranks.
    kind = GAMES[game].kind
    fewest_ranks = 7 if kind == "klondike" else ADJUSTABLE[kind]["ranks"][0]
    whole, small = (cases_of(fewmoves.deal(1, game=game, ranks=n)) for n in (None, fewest_ranks))
    rows = defaultdict(list)
    for title, name, scope in all_scopes():
        answers = [answer(scope, problems) for problems in whole.values()]
        if set(answers) == {"no"}:
            answers = [answer(scope, problems) for problems in small.values()]
            answers = [text.replace("yes", "small boards only") for text in answers]
        rows[title, *answers].append(name)
    lines = [row(["What", *whole]), "|---" * (len(whole) + 1) + "|"]
    for (title, *answers), names in sorted(rows.items(), key=lambda item: item[0][0]):
        what = f"{title}: {', '.join(names)}" if title else "; ".join(names)
        lines.append(row([what[0].upper() + what[1:], *answers]))
    return "\n".join(lines)


def what_works() -> Iterator[str]:
    """Yields a section for each group of games that have the same table."""
    games_by_table = defaultdict(list)
    for game in GAMES:
        games_by_table[table_of(game)].append(f"`{game}`")
    for table, games in games_by_table.items():
        yield f"### {', '.join(games)}\n\n{table}"


def signature(name: str, function: object) -> str:
    """Returns the call with its defaults, and without its annotations."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    text = name + str(inspect.Signature(parameters))
    return re.sub(r"<function (\w+).*?>|functools.partial\(.*?\)(?=,)", "...", text)


def markdown(docstring: str) -> str:
    """Turns sections such as `Args:` into lists."""
    blocks = []
    for block in docstring.split("\n\n"):
        heading, _, body = block.partition("\n")
        if heading in ("Args:", "Attributes:", "Raises:"):
            items = re.split(r"\n(?=\S)", textwrap.dedent(body))
            lines = ["- `{}`: {}".format(*" ".join(item.split()).split(": ", 1)) for item in items]
            block = "\n".join([f"**{heading}**", "", *lines])
        elif heading == "Returns:":
            block = "**Returns:** " + " ".join(body.split())
        blocks.append(block)
    return "\n\n".join(blocks)


def members(cls: type) -> Iterator[str]:
    """Describes the class's own public methods and properties that have docstrings."""
    for name, member in vars(cls).items():
        if not name.startswith("_") and (text := getattr(member, "__doc__", None)):
            if inspect.isfunction(member):
                name = signature(name, member)
            elif not inspect.isdatadescriptor(member) and not hasattr(member, "func"):
                continue
            yield f"### `{cls.__name__}.{name}`\n\n{markdown(inspect.cleandoc(text))}"


def reference() -> str:
    public = {name: getattr(fewmoves, name) for name in fewmoves.__all__ if name[0] != "_"}
    parts = [INTRODUCTION, *what_works()]
    for name, value in sorted(public.items(), key=lambda item: (item[0][0].isupper(), item[0])):
        parts.append(f"## {name}")
        if inspect.isfunction(value):
            call = textwrap.fill(signature(name, value), 96, subsequent_indent="    ")
            parts.append(f"```text\n{call}\n```")
        parts.append(markdown(inspect.getdoc(value)))
        if inspect.isclass(value):
            parts += members(value)
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(reference(), end="")
