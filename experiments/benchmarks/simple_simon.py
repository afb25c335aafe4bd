"""Simple Simon: compares our lengths with fc-solve's, or checks our losses by a plain search.

A move is a run of one suit, or a removal. `verify` expands fc-solve's false sequences into those.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import pairwise
from statistics import mean, median

from common import deal_numbers, header, output_of, row, timed

import fewmoves

Columns = tuple[tuple[int, ...], ...]


def compare_lengths(options: argparse.Namespace) -> None:
    command = [options.program, "-g", "simple_simon", *options.flags.split()]
    command += ["-m", "-mi", str(options.iterations)]
    effort = {"state_limit": options.states, "fast": not options.prove, "jobs": 1}
    results, verdicts, our_seconds, their_seconds = {}, {}, [], []
    for number in deal_numbers(options.deals):
        board = fewmoves.deal(number, game="simple-simon")
        results[number], seconds = timed(fewmoves.solve, board, **effort)
        our_seconds.append(seconds)
        output, seconds = timed(output_of, command, fewmoves.format_board(board))
        their_seconds.append(seconds)
        verdicts[number] = fewmoves.verify_solution(board, output)

    ours = {number: len(result.moves) for number, result in results.items() if result.moves}
    theirs = {number: len(verdict.moves) for number, verdict in verdicts.items() if verdict.valid}
    both = ours.keys() & theirs.keys()
    header("Solver", "Outcomes", "Mean length where both win", "Median CPU s", "Mean CPU s")
    for name, outcomes, lengths, times in [
        ("fewmoves", (result.status for result in results.values()), ours, our_seconds),
        ("fc-solve", (verdict.outcome for verdict in verdicts.values()), theirs, their_seconds),
    ]:
        counts = ", ".join(f"{count} {word}" for word, count in Counter(outcomes).most_common())
        row(name, counts, mean(lengths[n] for n in both), median(times), mean(times))
    print(f"\nOurs is shorter on {sum(ours[n] < theirs[n] for n in both)} of {len(both)}.")
    print(f"fc-solve writes {mean(verdicts[n].moves_written for n in both):.1f} moves on average.")
    print(f"Our wins: mean {mean(ours.values()):.1f}, {min(ours.values())} to {max(ours.values())}")
    print("Won only by fc-solve:", sorted(theirs.keys() - ours.keys()))
    for status in ("unsolvable", "unknown", *["solved"] * options.prove):
        print(f"Ours {status}:", ",".join(str(n) for n in results if results[n].status == status))


def successors(columns: Columns, *, singly: bool) -> Iterator[Columns]:
    """With `singly`, a suit's lowest card goes home by itself, as in FreeCell."""
    in_play = {card for column in columns for card in column}
    for source, column in enumerate(columns):
        for size in range(1, len(column) + 1):
            run = column[-size:]
            if run[0] != run[-1] + 4 * (size - 1):
                break
            rest = [*columns[:source], column[:-size], *columns[source + 1 :]]
            if size == 13 or (singly and size == 1 and run[0] - 4 not in in_play):
                yield tuple(sorted(rest))
            for target, pile in enumerate(columns):
                if target != source and (not pile or pile[-1] // 4 == run[0] // 4 + 1):
                    yield tuple(sorted([*rest[:target], pile + run, *rest[target + 1 :]]))


def outcome(start: Columns, most_states: int, *, singly: bool) -> str:
    """Tries every move, first in the positions that have the fewest cards out of order."""

    def disorder(columns: Columns) -> int:
        gaps = (below - card for pile in columns for below, card in pairwise((99, *pile)))
        return sum(gap != 4 for gap in gaps) + sum(map(bool, columns))

    seen, waiting = {start}, [(0, start)]
    while waiting and len(seen) < most_states:
        for child in successors(heappop(waiting)[1], singly=singly):
            if not any(child):
                return "won"
            if child not in seen:
                seen.add(child)
                heappush(waiting, (disorder(child), child))
    return "open" if waiting else "lost"


def check_losses(options: argparse.Namespace) -> None:
    """A deal that we win is also won where cards go home singly, so only the others are played."""
    boards = [fewmoves.deal(number, game="simple-simon") for number in deal_numbers(options.deals)]
    results = [fewmoves.decide(board, state_limit=options.states, jobs=1) for board in boards]
    others = [board for board, result in zip(boards, results, strict=True) if not result.moves]
    print(f"fewmoves: {dict(Counter(result.status for result in results))}\n")
    header("The deals that it does not win, if", "Won", "Lost", "Open")
    for singly, rule in (False, "only whole suits go home"), (True, "cards go home singly"):
        counts = Counter(outcome(b.columns, options.plain_states, singly=singly) for b in others)
        row(rule, counts["won"], counts["lost"], counts["open"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["lengths", "losses"])
    parser.add_argument("--deals", default="1-1000")
    parser.add_argument("--states", type=int, help="our limit")
    parser.add_argument("--prove", action="store_true", help="solve without --fast")
    parser.add_argument("--program", default="fc-solve")
    parser.add_argument("--flags", default="", help="fc-solve's, such as a preset")
    parser.add_argument("--iterations", type=int, default=100_000, help="fc-solve's limit")
    parser.add_argument("--plain-states", type=int, default=200_000, help="the plain search's")
    options = parser.parse_args()
    (compare_lengths if options.what == "lengths" else check_losses)(options)


if __name__ == "__main__":
    main()
