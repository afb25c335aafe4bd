"""A formula in the DIMACS format, and the answer that a solver prints."""

import re
from collections.abc import Iterable, Iterator

from fewmoves.cards.errors import InputError, quote
from fewmoves.encode.formula import Formula

_UNSATISFIABLE = re.compile(r"[ \t]*+(s[ \t]++)?UNSAT(ISFIABLE)?\s*+$")
_CP_SAT_FIELD = re.compile(r"^(status|solution): *+(\[[^\]]*+|\S++)", re.MULTILINE)


def dimacs_lines(formula: Formula, *, with_names: bool = True) -> Iterator[str]:
    if with_names:
        yield from legend(formula)
    yield f"p cnf {formula.variables} {len(formula.clauses)}\n"
    yield from clause_lines("", formula.clauses)


def legend(formula: Formula) -> Iterator[str]:
    return (f"c {variable} = {name}\n" for variable, name in formula.names.items())


def clause_lines(weight: str, clauses: Iterable[list[int]]) -> Iterator[str]:
    return (f"{weight}{' '.join(map(str, [*clause, 0]))}\n" for clause in clauses)


def read_model(text: str) -> set[int] | None:
    """Returns the true literals of the solver's model, or None if it says that there is none.

    A model is lines of literals, with or without the competitions' `v`, or one word of 0s and 1s.
    An anytime solver prints ever better models, so the last whole one counts.
    """
    best: set[int] = set()
    model: set[int] = set()
    is_unsatisfiable = False
    for number, line in enumerate(text.split("\n"), 1):
        if _UNSATISFIABLE.match(line):
            is_unsatisfiable = True
            continue
        literals = _literals(line, number)
        if any(-literal in literals for literal in literals):
            raise InputError("the model gives a variable both values", line=number)
        if any(literal in model or -literal in model for literal in literals):
            model = set()
        model |= literals
        # A solver that is killed may leave its last model cut short.
        if len(model) >= len(best):
            best = model
    if not best and not is_unsatisfiable:
        raise InputError("no answer found; it should be lines such as 'v 1 -2 3'")
    return best or None


def _literals(line: str, number: int) -> set[int]:
    words = re.findall(r"[^\s,\[\]]+", line)
    if not words or words[0][0] in "csoS":
        return set()
    words = words[1:] if words[0] == "v" else words
    if len(words) == 1 and re.fullmatch("[01]{12,}", words[0]):
        return set(literals_of_values(map(int, words[0])))
    for word in words:
        if not re.fullmatch("-?[0-9]{1,9}", word):
            raise InputError(f"{quote(word)} is not a literal", line=number)
    return set(map(int, words)) - {0}


def literals_of_values(values: Iterable[int]) -> list[int]:
    """Turns the 0 or 1 of each variable in turn, as CP-SAT gives them, into literals."""
    return [variable if value else -variable for variable, value in enumerate(values, 1)]


def is_cp_sat_response(text: str) -> bool:
    return bool(_CP_SAT_FIELD.search(text))


def read_cp_sat_response(text: str) -> set[int] | None:
    """As `read_model`, for a `CpSolverResponse` as a text protocol buffer."""
    fields = _CP_SAT_FIELD.findall(text)
    if ("status", "INFEASIBLE") in fields:
        return None
    listed = " ".join(value for name, value in fields if name == "solution")
    if not (values := re.findall(r"-?\d{1,18}", listed)):
        raise InputError("CP-SAT's response holds no solution")
    return set(literals_of_values(map(int, values)))
