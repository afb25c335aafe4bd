"""Fuzzes `check` with atheris: `python certificates.py -max_total_time=600`.

The input replaces a stored certificate's claim or its proof. Any exception but our own input error
is a fault, and so is a valid claim that the search refutes.
"""

import contextlib
import functools
import sys
import tempfile
import zipfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["fewmoves"]):
    import fewmoves
    from fewmoves.certificates import checking  # noqa: F401

STORED = Path(__file__).parents[2] / "tests" / "stored"


def members_of(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


TARGETS = [
    (members, name)
    for members in map(members_of, sorted(STORED.glob("*.cert")))
    for name in members
]


@functools.cache
def best_known(board: fewmoves.Board) -> int | None:
    return fewmoves.solve(board, state_limit=10_000).upper_bound


def check(path: Path, data: bytes) -> None:
    """The first byte chooses the file and its member."""
    members, target = TARGETS[sum(data[:1]) % len(TARGETS)]
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {target: data[1:]}).items():
            archive.writestr(name, content)
    with contextlib.suppress(fewmoves.InputError):
        outcome = fewmoves.check_certificate(path, time_limit_s=1, memory_limit_mb=500)
        if outcome.valid and not outcome.constraints and (length := best_known(outcome.position)):
            assert outcome.lower_bound is not None
            assert outcome.lower_bound <= length


def main() -> None:
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as scratch:
        for index, (members, name) in enumerate(TARGETS):
            Path(corpus, str(index)).write_bytes(bytes([index]) + members[name])
        atheris.Setup([*sys.argv, corpus], functools.partial(check, Path(scratch, "certificate")))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
