"""Checks certificates with the checker that is proved in Lean, and times it beside plain `check`.

Each must pass, and must fail once its claim is made false. Run `make lean` first.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from common import deal_numbers, header, row

import fewmoves
from fewmoves.cards.rules import MAX_CELLS
from fewmoves.certificates.board_text import write_board
from fewmoves.certificates.claim import read_claim

_COMMAND = [sys.executable, "-P", "-m", "fewmoves"]
_STORED = Path(__file__).parents[2] / "tests" / "stored"
_RELATIVES = ("bakers", "seahaven", "eight-off")
_MAX_RATIO = 3.5
_MAX_MB = 3000


class Check(NamedTuple):
    record: dict[str, Any]
    cpu_s: float
    peak_mb: int


def check(path: Path, *options: str) -> Check:
    """Runs `check`. Its time includes the Lean program's, and its peak is the larger process's."""
    command = [*_COMMAND, "check", str(path), "--json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    assert output, f"no verdict from {' '.join(command)}"
    return Check(json.loads(output), usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024)


def is_closed_set(path: Path) -> bool:
    """Whether it is in one of the two formats that the proved checker takes."""
    return json.loads(zipfile.Path(path, "certificate.json").read_text())["version"] in (2, 4)


def falsify(source: Path, target: Path) -> None:
    """Raises an optimum by one, or gives a lost board enough cells to be won."""
    fields = json.loads(zipfile.Path(source, "certificate.json").read_text())
    if fields["lower_bound"] is None:
        board = read_claim(fields).problem.board
        cells = board.cells + (None,) * (MAX_CELLS - len(board.cells))
        board = replace(board, rules=replace(board.rules, cells=MAX_CELLS), cells=cells)
        assert fewmoves.solve(board, fast=True).moves, source
        fields |= {"rules": board.rules.to_dict(), "board": write_board(board)}
    else:
        fields |= {"lower_bound": len(fields["moves"]) + 1, "moves": None}
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        new.writestr("certificate.json", json.dumps(fields))
        # In pieces, since a child's peak memory starts from this process's.
        with old.open("members.bin") as members, new.open("members.bin", "w") as copy:
            shutil.copyfileobj(members, copy)


def certificates(options: argparse.Namespace, folder: Path) -> Iterator[Path]:
    """Yields each certificate, and first makes it unless the folder has it."""
    search = ["solve", "--engine", "search"]
    commands = {f"{deal}": [*search, f"{deal}"] for deal in deal_numbers(options.deals)}
    for game in _RELATIVES:
        for deal in deal_numbers(options.relatives):
            commands[f"{game}-{deal}"] = [*search, f"{deal}", "--game", game]
    for deal in deal_numbers(options.two_cells) if options.two_cells else []:
        commands[f"two-cells-{deal}"] = ["decide", f"{deal}", "--cells", "2"]
    for name, command in commands.items():
        path = folder / f"{name}.cert"
        if not path.exists():
            subprocess.run([*_COMMAND, *command, "--certificate", path], capture_output=True)
        yield path
    yield from filter(is_closed_set, sorted(_STORED.glob("*.cert")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", default="1-100,11982")
    parser.add_argument("--relatives", default="1-10", help="deals of each of the other games")
    parser.add_argument("--two-cells", default="384243", help="deals that are lost with two cells")
    parser.add_argument("--folder", type=Path, help="keep the certificates here, and reuse them")
    options = parser.parse_args()
    header("Certificate", "Claim", "`check` s", "`--verified` s", "Ratio", "`--verified` MB")
    plain_s, verified_s, peak_mb = 0.0, 0.0, 0
    with tempfile.TemporaryDirectory() as scratch:
        folder, false = options.folder or Path(scratch), Path(scratch, "false")
        folder.mkdir(parents=True, exist_ok=True)
        for path in certificates(options, folder):
            plain, verified = check(path), check(path, "--verified")
            assert plain.record["status"] in ("optimal", "unsolvable"), path
            assert verified.record == plain.record | {"checker": "lean"}, path
            falsify(path, false)
            refusal = check(false, "--verified").record
            assert not refusal["valid"], path
            assert "member" in refusal["reason"], (path, refusal["reason"])
            claim = plain.record["lower_bound"] or "lost"
            ratio = verified.cpu_s / plain.cpu_s
            row(path.stem, claim, plain.cpu_s, verified.cpu_s, ratio, verified.peak_mb)
            plain_s += plain.cpu_s
            verified_s += verified.cpu_s
            peak_mb = max(peak_mb, verified.peak_mb)
    row("All", "", plain_s, verified_s, verified_s / plain_s, peak_mb)
    if verified_s > _MAX_RATIO * plain_s or peak_mb > _MAX_MB:
        sys.exit(f"The targets are {_MAX_RATIO} times the CPU time of `check`, and {_MAX_MB} MB.")


if __name__ == "__main__":
    main()
