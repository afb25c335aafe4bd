"""What the benchmarks share."""

import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from fewmoves.cards.rules import make_rules
from fewmoves.formats.deal_lists import read_deal_list

Value = TypeVar("Value")


def deal_numbers(text: str) -> list[int]:
    return [int(deal) for deal in read_deal_list(text, make_rules(), keep_order=True)]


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
