"""Checks a proof in binary DRAT with dratify, which shares nothing with the solver or with us."""

import importlib
import re
from collections.abc import Iterator, Sequence
from functools import cache

_KINDS = {ord("a"): "a", ord("d"): "d"}


class ProofError(Exception):
    """The bytes are no proof."""


def _steps(proof: bytes) -> Iterator[tuple[str, list[int]]]:
    """A step is a letter, then literals of seven bits a byte, then a zero."""

    @cache
    def literal(code: bytes) -> int:
        number = sum((byte & 0x7F) << 7 * index for index, byte in enumerate(code))
        if not 2 <= number < 1 << 25:
            raise ProofError("the proof names a variable that cannot exist")
        # dratify numbers literals in the same way, but from 0.
        return number - 2

    codes = re.compile(rb"[\x80-\xff]*[\x01-\x7f]").findall
    *steps, rest = proof.split(b"\0")
    if rest:
        raise ProofError("the proof is cut off in the middle of a step")
    for number, step in enumerate(steps, 1):
        if not step or step[0] not in _KINDS or step[-1] > 0x7F:
            raise ProofError(f"step {number} of the proof is malformed")
        yield _KINDS[step[0]], list(map(literal, codes(step, 1)))
    # The solver refutes the horizon as an assumption, and so never writes this last step.
    yield "a", []


def proof_lines(proof: bytes) -> Iterator[str]:
    for kind, literals in _steps(proof):
        signed = [str((-1 if code & 1 else 1) * (code // 2 + 1)) for code in literals]
        yield " ".join([*["d"] * (kind == "d"), *signed, "0\n"])


def find_proof_fault(variables: int, clauses: Sequence[Sequence[int]], proof: bytes) -> str | None:
    """None if each step follows by unit propagation, and the last is the empty clause."""
    import dratify

    dratify.register_native(importlib.import_module("cdclkit_native"))
    formula = dratify.CNF(variables)
    for clause in clauses:
        formula.add_dimacs(clause)
    try:
        result = dratify.check_proof(formula, _steps(proof), check_rat=False)
    except (ProofError, ValueError) as error:
        return str(error)
    return None if result.ok else f"the proof does not establish the claim: {result.reason}"
