"""The answer that a SAT or MaxSAT solver prints."""

import re

from fewmoves.cards.errors import InputError, quote

_UNSATISFIABLE = re.compile(r"[ \t]*+(s[ \t]++)?UNSAT")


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
        return {index if bit == "1" else -index for index, bit in enumerate(words[0], 1)}
    for word in words:
        if not re.fullmatch("-?[0-9]{1,9}", word):
            raise InputError(f"{quote(word)} is not a literal", line=number)
    return set(map(int, words)) - {0}
