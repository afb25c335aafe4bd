"""The model that a SAT or MaxSAT solver prints."""

import re

from fewmoves.cards.errors import InputError, quote


def read_model(text: str) -> set[int]:
    """Lines of literals, with or without the `v` of the competitions; or one word of 0s and 1s."""
    if re.search(r"^[ \t]*+(s[ \t]++)?UNSAT", text, re.MULTILINE):
        raise InputError("the solver found the formula unsatisfiable, so there is no model")
    literals: set[int] = set()
    for number, line in enumerate(text.split("\n"), 1):
        words = re.findall(r"[^\s,\[\]]+", line)
        if not words or words[0][0] in "csoS":
            continue
        words = words[1:] if words[0] == "v" else words
        if len(words) == 1 and re.fullmatch("[01]{12,}", words[0]):
            return {index if bit == "1" else -index for index, bit in enumerate(words[0], 1)}
        for word in words:
            if not re.fullmatch("-?[0-9]{1,9}", word):
                raise InputError(f"line {number}: {quote(word)} is not a literal")
            literals.add(int(word))
    if not literals:
        raise InputError("no model found; it should be lines such as 'v 1 -2 3'")
    if any(literal > 0 and -literal in literals for literal in literals):
        raise InputError("the model gives a variable both values; give one model at a time")
    return literals
