"""Finds the fewest cells with which each of Microsoft deals 1 to 32,768 can be won.

It writes the published table of those numbers. Every win is replayed, and every loss is confirmed
by the independent checker. It can be stopped and rerun, and does only what the table still lacks.
"""

import argparse
import lzma
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

import fewmoves
from fewmoves.files import replacing_text

TABLE = Path(__file__).parents[1] / "results" / "microsoft-32768-cells.tsv.xz"
LAST_DEAL = 32_768


def row_of(deal: int) -> str:
    decision = fewmoves.decide(fewmoves.deal(deal, cells=0), fewest_cells=True, audit=True)
    assert decision.is_complete, (deal, decision.stop_reason)
    return f"{deal}\t{decision.fewest_cells}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", type=Path, default=TABLE)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    lines = ["deal\tfewest_cells\n"]
    if options.table.exists():
        lines = lzma.decompress(options.table.read_bytes()).decode().splitlines(keepends=True)
    with Pool(options.jobs) as pool:
        for line in pool.imap(row_of, range(len(lines), LAST_DEAL + 1), chunksize=16):
            lines.append(line)
            if len(lines) % 1024 == 1:
                with replacing_text(options.table) as file:
                    file.writelines(lines)
    for last in (32_000, LAST_DEAL):
        counts = Counter(int(line.split()[1]) for line in lines[1 : last + 1])
        print(f"Deals 1-{last}:", dict(sorted(counts.items())))


if __name__ == "__main__":
    main()
