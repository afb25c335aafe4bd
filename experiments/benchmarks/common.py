"""What the benchmarks share."""

import csv
import lzma
import os
import random
import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from fewmoves.cards.rules import make_rules
from fewmoves.formats.deal_lists import read_deal_list

Value = TypeVar("Value")
TABLE = Path(__file__).parents[1] / "results" / "microsoft-32768.tsv.xz"


def deal_numbers(text: str) -> list[int]:
    return [int(deal) for deal in read_deal_list(text, make_rules(), keep_order=True)]


def random_deals(seed: int) -> list[int]:
    return random.Random(seed).sample(range(1001, 100_000), 20)


def optima() -> dict[int, int]:
    """The optimum of each deal of the published table that has one."""
    with lzma.open(TABLE, "rt") as lines:
        rows = [row for row in csv.DictReader(lines, delimiter="\t") if row["status"] == "optimal"]
    return {int(row["deal"]): int(row["length"]) for row in rows}


def table_sample(size: int, seed: int) -> dict[int, int]:
    """The optima of random deals of the published table."""
    return dict(random.Random(seed).sample(list(optima().items()), size))


def two_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))[:2]


def pinned(cores: list[int]) -> list[str]:
    """Before a command, keeps it and its children to the cores."""
    return ["taskset", "-c", ",".join(map(str, cores))]


def side_by_side(commands: list[list[str]]) -> list[float]:
    """The CPU seconds of each of two commands, as a mean over the two cores."""
    seconds = [0.0, 0.0]
    for cores in (two_cores(), two_cores()[::-1]):
        processes = []
        for command, core in zip(commands, cores, strict=True):
            processes.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))
            os.sched_setaffinity(processes[-1].pid, [core])
        for index, process in enumerate(processes):
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0, process.args
            seconds[index] += (usage.ru_utime + usage.ru_stime) / 2
    return seconds


def cpu_seconds() -> float:
    """Of this process and the children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work: Callable[..., Value], *arguments: object, **options: object) -> tuple[Value, float]:
    before = cpu_seconds()
    return work(*arguments, **options), cpu_seconds() - before


def output_of(command: Sequence[str], text: str = "", timeout_s: float | None = None) -> str:
    run = subprocess.run(command, input=text, capture_output=True, text=True, timeout=timeout_s)
    return run.stdout


def row(*cells: object) -> None:
    """One row of a Markdown table."""
    texts = [f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("| " + " | ".join(texts) + " |", flush=True)


def header(*names: str) -> None:
    row(*names)
    print("|" + "---|" * len(names))
