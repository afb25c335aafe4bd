"""Runs the checker that is proved correct in Lean, and hands its sources to a referee."""

import os
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

import psutil

from fewmoves.cards import scopes
from fewmoves.cards.errors import InputError, quote
from fewmoves.certificates.board_text import write_board
from fewmoves.certificates.claim import Claim, NotValidError
from fewmoves.certificates.watch import LimitError, Watch
from fewmoves.verify import closed_sets

_VERIFY = Path(closed_sets.__file__).resolve().parent
_VARIABLE = "FEWMOVES_LEAN_CHECKER"
_SOURCES = (
    "HOW-TO-CHECK.txt",
    "closed_set/*.?pp",
    "loss/*.?pp",
    "lean/build.sh",
    "lean/lake*.*",
    "lean/lean-toolchain",
    "lean/*.lean",
    "lean/Checker/*.lean",
    "lean/Proofs/*.lean",
)
_POLL_S = 0.02
_REFUSAL = "Not valid: "
# The program's words for the rules.
_BUILDING = {"colour": "alternating colours", "suit": "suit", "rank": "any suit"}
_FILLERS = {"any": "any card", "kings": "only the highest rank", "none": "no card"}


def sources() -> dict[str, Iterable[bytes]]:
    """Returns the sources of the checkers of closed sets and a note on using them, by path."""
    paths = [path for pattern in _SOURCES for path in sorted(_VERIFY.glob(pattern))]
    return {path.relative_to(_VERIFY).as_posix(): [path.read_bytes()] for path in paths}


def require_covered(claim: Claim, kind: str) -> None:
    """Raises `InputError` unless the proved checker takes this kind of certificate."""
    scopes.LEAN.require(claim.problem)
    if kind == "drat":
        raise InputError("the proved checker takes closed sets only, not DRAT proofs")


def check(claim: Claim, files: Mapping[str, Iterable[bytes]], watch: Watch) -> None:
    """Has the proved checker confirm the claim.

    Args:
        claim: The claim, which the program must print back.
        files: The unpacked certificate, by name.
        watch: The limits, which cover the program's time and memory.

    Raises:
        NotValidError: The program refused the certificate.
        LimitError: It reached a limit, and has been ended.
        InputError: It is not built, or it gave no verdict.
    """
    program = _find_program()
    with ExitStack() as exits:
        # These files have no names, so nothing is left on disk however this process ends.
        inputs = [exits.enter_context(tempfile.TemporaryFile()) for _ in range(2)]
        _fill(inputs[0], files["claim.txt"], watch)
        _fill(inputs[1], files["members.bin"], watch)
        status, output = _run(program, [file.fileno() for file in inputs], watch)
    if status == 0 and output.endswith(_statement_of(claim)):
        return
    if status == 1 and output.startswith(_REFUSAL):
        raise NotValidError(output.removeprefix(_REFUSAL).rstrip(".\n"))
    # The system kills a process when the machine has no memory left.
    if status == -signal.SIGKILL or "out of memory" in output:
        raise LimitError("memory_limit")
    raise InputError(f"{program} gave no verdict on the claim: status {status}, {quote(output)}")


def _find_program() -> Path:
    named = os.environ.get(_VARIABLE)
    program = Path(named or _VERIFY / "lean/.lake/build/bin/checker").absolute()
    if not (program.is_file() and os.access(program, os.X_OK)):
        fault = f"{_VARIABLE} names no program: {named}" if named else "it is not built"
        command = shlex.join(["sh", str(_VERIFY / "lean/build.sh")])
        raise InputError(
            f"cannot run the proved checker: {fault}; "
            f"build it with `{command}`, which is what `make lean` runs"
        )
    return program


def _fill(file: IO[bytes], pieces: Iterable[bytes], watch: Watch) -> None:
    for piece in pieces:
        # The program holds the whole file in memory.
        watch.tick(0, file.tell() + len(piece))
        file.write(piece)
    file.seek(0)


def _run(program: Path, descriptors: list[int], watch: Watch) -> tuple[int, str]:
    """Returns the program's exit status and all that it printed."""
    command = [str(program), *(f"/dev/fd/{number}" for number in descriptors), "--watch-stdin"]
    with (
        tempfile.TemporaryFile("w+", errors="replace") as output,
        # Its standard input closes, and so ends it, even if this process is killed.
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=output, stderr=output, pass_fds=descriptors
        ) as process,
    ):
        try:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    watch.tick(0, psutil.Process(process.pid).memory_info().rss)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_S)
        finally:
            process.kill()
            process.wait()
        output.seek(0)
        return process.returncode, output.read()


def _statement_of(claim: Claim) -> str:
    """Returns what the program prints once it has proved this claim, and no other."""
    rules = claim.problem.board.rules
    plan = f"Valid: the plan wins in {claim.upper_bound} moves."
    bound = f"Valid: every solution has at least {claim.lower_bound} moves."
    lines = [
        f"Rules: {rules.ranks} ranks, one card a move, columns build in {_BUILDING[rules.build]}, "
        f"and {_FILLERS[rules.fill]} may fill an empty one.",
        "No plan is claimed." if claim.plan is None else plan,
        "Valid: there is no solution." if claim.lower_bound is None else bound,
    ]
    return write_board(claim.problem.board) + "".join(f"{line}\n" for line in lines)
