"""Steps of a proof in binary DRAT: a letter, literals of seven bits a byte, and a zero."""

import re
from collections.abc import Iterable

# Solvers tell each other their lemmas of up to this length. Certificates depend on the number.
MAX_SHARED_LITERALS = 16


def lemma_bytes(literals: Iterable[int]) -> bytes:
    step = bytearray(b"a")
    for literal in literals:
        number = 2 * abs(literal) + (literal < 0)
        while number > 0x7F:
            step.append(number & 0x7F | 0x80)
            number >>= 7
        step.append(number)
    return bytes(step) + b"\0"


def literals_in(step: bytes) -> list[int] | None:
    """Returns the literals of a step that lacks its closing zero, or None if it is malformed."""
    codes = re.findall(rb"[\x80-\xff]{0,3}[\x01-\x7f]", step[1:])
    if step[:1] not in (b"a", b"d") or sum(map(len, codes)) != len(step) - 1:
        return None
    numbers = (sum((byte & 0x7F) << 7 * i for i, byte in enumerate(code)) for code in codes)
    return [-(number // 2) if number & 1 else number // 2 for number in numbers]


def shared_lemmas(proof: bytes) -> list[list[int]]:
    short = (step for step in proof.split(b"\0") if len(step) <= 1 + 4 * MAX_SHARED_LITERALS)
    lemmas = (literals_in(step) for step in short if step.startswith(b"a"))
    return [lemma for lemma in lemmas if lemma and len(lemma) <= MAX_SHARED_LITERALS]
