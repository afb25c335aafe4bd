"""`decide` beside Solvitaire, of github.com/thecharlieblake/Solvitaire.

Each core takes half of the deals, and runs the two programs on each in turn. Each has 10 s a deal,
and a deal that is left open counts with the time that it took. Our times leave out the start of the
interpreter. A game has Solvitaire's name: `klondike` draws three, and `klondike-deal-1` one.
"""

import argparse
import os
import re
import tempfile
from concurrent.futures import ProcessPoolExecutor

from common import deal_numbers, header, output_of, row, timed, two_cores

import fewmoves

LIMIT_S = 10
# Our rules for the games whose names do not say it all.
RULES = {
    "klondike": {"game": "klondike", "draw": 3},
    "klondike-deal-1": {"game": "klondike", "draw": 1},
}
# Whether the deal can be won, or None if that was left open; and the CPU seconds.
Answer = tuple[bool | None, float]


def ours(board: fewmoves.Board) -> Answer:
    result, seconds = timed(fewmoves.decide, board, time_limit_s=LIMIT_S)
    return {"unknown": None, "unsolvable": False}.get(result.status, True), seconds


def theirs(board: fewmoves.Board, game: str, program: str) -> Answer:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        print(fewmoves.format_board(board, "solvitaire"), file=file, flush=True)
        options = ["--type", game, "--timeout", str(1000 * LIMIT_S), "--classify"]
        text, seconds = timed(output_of, [program, *options, file.name])
    word = re.search("solved|unsolvable|timed-out|memory-limit", text)[0]
    return {"solved": True, "unsolvable": False}.get(word), seconds


def both(
    core: int, boards: list[fewmoves.Board], game: str, program: str
) -> list[tuple[Answer, Answer]]:
    os.sched_setaffinity(0, [core])
    ours(boards[0])  # Loads the modules.
    return [(theirs(board, game, program), ours(board)) for board in boards]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solvitaire", help="the peer's program")
    parser.add_argument("--deals", default="100001-100200")
    games = ["streets-and-alleys", "beleaguered-castle", "klondike"]
    parser.add_argument("--games", nargs="+", default=games)
    options = parser.parse_args()
    header("Game", "Deals", "Solvitaire open", "Its s", "Our open", "Our s", "Ratio")
    for game in options.games:
        rules = RULES.get(game, {"game": game})
        boards = [fewmoves.deal(number, **rules) for number in deal_numbers(options.deals)]
        with ProcessPoolExecutor(2) as pool:
            halves = boards[::2], boards[1::2]
            first, second = pool.map(
                both, two_cores(), halves, [game] * 2, [options.solvitaire] * 2
            )
        peer, own = zip(*first, *second, strict=True)
        assert all({a, b} != {True, False} for (a, _), (b, _) in zip(peer, own, strict=True))
        (peer_open, peer_s), (own_open, own_s) = (
            (sum(won is None for won, _ in side), sum(seconds for _, seconds in side))
            for side in (peer, own)
        )
        row(game, options.deals, peer_open, peer_s, own_open, own_s, peer_s / own_s)


if __name__ == "__main__":
    main()
