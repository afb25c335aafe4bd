"""`decide` beside Solvitaire, of github.com/thecharlieblake/Solvitaire, on the open games.

The two run at once, one on each core, and change cores after half of the deals. Each has 10 s a
deal, and a deal that is left open counts with the time that it took. Our times leave out the start
of the interpreter.
"""

import argparse
import os
import re
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from common import deal_numbers, header, output_of, row, timed, two_cores

import fewmoves

LIMIT_S = 10
# Whether the deal can be won, or None if that was left open; and the CPU seconds.
Answer = tuple[bool | None, float]


def ours(core: int, boards: list[fewmoves.Board]) -> list[Answer]:
    os.sched_setaffinity(0, [core])
    runs = [timed(fewmoves.decide, board, time_limit_s=LIMIT_S) for board in boards]
    return [({"unknown": None, "unsolvable": False}.get(r.status, True), s) for r, s in runs]


def theirs(core: int, boards: list[fewmoves.Board], program: str) -> list[Answer]:
    os.sched_setaffinity(0, [core])
    answers = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "deal.json")
        for board in boards:
            path.write_text(fewmoves.format_board(board, "solvitaire"))
            options = ["--type", board.rules.game, "--timeout", str(1000 * LIMIT_S), "--classify"]
            text, seconds = timed(output_of, [program, *options, str(path)])
            word = re.search("solved|unsolvable|timed-out|memory-limit", text)[0]
            answers.append(({"solved": True, "unsolvable": False}.get(word), seconds))
    return answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solvitaire", help="the peer's program")
    parser.add_argument("--deals", default="100001-100200")
    parser.add_argument("--games", nargs="+", default=["streets-and-alleys", "beleaguered-castle"])
    options = parser.parse_args()
    header("Game", "Deals", "Solvitaire open", "Its s", "Our open", "Our s", "Ratio")
    for game in options.games:
        boards = [fewmoves.deal(number, game=game) for number in deal_numbers(options.deals)]
        peer, own, cores = [], [], two_cores()
        with ProcessPoolExecutor(2) as pool:
            for half, (first, second) in (boards[::2], cores), (boards[1::2], cores[::-1]):
                running = pool.submit(theirs, first, half, options.solvitaire)
                own += pool.submit(ours, second, half).result()
                peer += running.result()
        assert all({a, b} != {True, False} for (a, _), (b, _) in zip(peer, own, strict=True))
        (peer_open, peer_s), (own_open, own_s) = (
            (sum(won is None for won, _ in side), sum(seconds for _, seconds in side))
            for side in (peer, own)
        )
        row(game, options.deals, peer_open, peer_s, own_open, own_s, peer_s / own_s)


if __name__ == "__main__":
    main()
