"""Decides a list of deals with no cells, such as those that Shlomi Fish's search left open.

LIST has a deal number on each line, and may be compressed with xz. Every win is replayed, and every
loss is confirmed by the independent checker. The script can be stopped and rerun: it saves its
place each minute, and a rerun first tries again the deals that a limit left open.
"""

import argparse
import json
import lzma
import time
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import fewmoves
from fewmoves.files import replacing_text

RESULTS = Path(__file__).parents[1] / "results"


def verdict_of(deal: int, limits: dict[str, float]) -> tuple[int, str, float]:
    before = time.process_time()
    board = fewmoves.deal(deal, cells=0)
    result = fewmoves.decide(board, audit=True, **limits)
    is_lost = result.status == "unsolvable" and result.audited
    verdict = "won" if result.moves else "lost" if is_lost else "open"
    return deal, verdict, time.process_time() - before


def read_numbers(path: Path) -> list[int]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt") as lines:
        return [int(line) for line in lines if line.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("--folder", type=Path, default=RESULTS, help="for the results")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--time-limit", type=float, help="for each deal")
    parser.add_argument("--memory-limit", type=float, default=4000, metavar="MB", help="likewise")
    options = parser.parse_args()
    deals = read_numbers(options.list)
    wins_path = options.folder / "zero-cell-wins.txt.xz"
    summary_path = options.folder / "zero-cell-summary.json"
    summary = {"listed": len(deals), "tried": 0, "won": 0, "lost": 0, "open": [], "cpu_seconds": 0}
    wins = set()
    if summary_path.exists():
        summary, wins = json.loads(summary_path.read_text()), set(read_numbers(wins_path))
        assert summary["listed"] == len(deals), "the results are of another list"

    def save() -> None:
        with replacing_text(wins_path) as file:
            file.writelines(f"{deal}\n" for deal in sorted(wins))
        with replacing_text(summary_path) as file:
            file.write(json.dumps(summary | {"cpu_seconds": round(summary["cpu_seconds"])}) + "\n")

    limits = {"time_limit_s": options.time_limit, "memory_limit_mb": options.memory_limit}
    waiting, saved_at = summary["open"] + deals[summary["tried"] :], time.monotonic()
    with Pool(options.jobs) as pool:
        for deal, verdict, seconds in pool.imap(partial(verdict_of, limits=limits), waiting):
            if deal in summary["open"]:
                summary["open"].remove(deal)
            else:
                summary["tried"] += 1
            if verdict == "open":
                summary["open"].append(deal)
            else:
                summary[verdict] += 1
            if verdict == "won":
                wins.add(deal)
            summary["cpu_seconds"] += seconds
            if time.monotonic() - saved_at > 60:
                save()
                saved_at = time.monotonic()
    save()
    assert summary["won"] == len(wins)
    print(summary)


if __name__ == "__main__":
    main()
