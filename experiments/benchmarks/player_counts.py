"""Measures the `player` and `runs` metrics, and the autoplay rules."""

import argparse
import json
import re
import statistics
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from common import deal_numbers, header, row, timed

import fewmoves

RULES = ("greedy", "horne", "raymond")
MACROXUE = {"metric": "player", "autoplay": "greedy"}


class Screen:
    """A FreeCell program that takes moves in the standard notation. It uses none of our rules."""

    def __init__(self, deal: int, rule: str) -> None:
        columns = fewmoves.deal(deal).to_dict()["columns"]
        self.piles: dict[str, list[str]] = dict(zip("12345678", columns, strict=True))
        self.piles |= {cell: [] for cell in "abcd"}
        self.home = dict.fromkeys("CDHS", 0)
        self.rule = rule

    def wins(self, words: list[str]) -> bool:
        """Plays the moves, with autoplay after each and none before the first."""
        for word in words:
            if not self.play(word):
                return False
            self.autoplay()
        return not any(self.piles.values())

    def send_home(self, cards: list[str]) -> None:
        for card in cards:
            [place] = [place for place, pile in self.piles.items() if pile[-1:] == [card]]
            assert self.play(place + "h")

    def autoplay(self) -> bool:
        """Sends home the cards that the rule takes, and says whether there were any."""
        for place, pile in self.piles.items():
            if pile and self.is_taken(pile[-1]) and self.play(place + "h"):
                self.autoplay()
                return True
        return False

    def is_taken(self, card: str) -> bool:
        opposite = min(self.home[suit] for suit in ("CS" if card[1] in "DH" else "DH"))
        return self.rule == "greedy" or rank(card) <= max(2, opposite + 1)

    def play(self, word: str) -> bool:
        """Makes the move if it is legal. With no count, an empty column takes the longest run."""
        source, target = self.piles[word[0]], self.piles.get(word[1])
        if not source:
            return False
        if target is None:
            is_due = rank(source[-1]) == self.home[source[-1][1]] + 1
            if is_due:
                self.home[source.pop()[1]] += 1
            return is_due
        spare = [place for place, pile in self.piles.items() if not pile and place != word[1]]
        room = (sum(map(str.isalpha, spare)) + 1) << sum(map(str.isdigit, spare))
        run = 1
        while run < min(len(source), room) and fits(source[-run], source[-run - 1]):
            run += 1
        if word[1].isalpha():
            count = 0 if target else 1
        elif target:
            count = next((n for n in range(1, run + 1) if fits(source[-n], target[-1])), 0)
        else:
            count = int(word[3:], 16) if word[3:] else run
        if not 0 < count <= run:
            return False
        target += source[-count:]
        del source[-count:]
        return True


def rank(card: str) -> int:
    return "A23456789TJQK".index(card[0]) + 1


def fits(card: str, below: str) -> bool:
    return rank(card) + 1 == rank(below) and (card[1] in "DH") != (below[1] in "DH")


def proofs(options: argparse.Namespace) -> None:
    """How many deals are proved under each rule, within the time limit. Two run at a time."""
    header("Rule", "Proved", "Mean length", "Median s", "Widest gap left")
    for rule in options.rules.split(","):
        keywords = {"metric": "player", "autoplay": rule, "time_limit_s": options.time_limit}
        with ProcessPoolExecutor(2) as pool:
            runs = list(pool.map(partial(timed, fewmoves.solve, **keywords), options.deals))
        results = [result for result, _ in runs]
        row(
            rule,
            sum(result.status == "optimal" for result in results),
            statistics.fmean(result.upper_bound for result in results),
            statistics.median(seconds for _, seconds in runs),
            max(result.upper_bound - result.lower_bound for result in results),
        )


def notation(options: argparse.Namespace) -> None:
    """Solutions that are written for each rule replay under it; Horne's changes no optimum."""
    for deal in options.deals:
        by_cards = fewmoves.solve(deal, autoplay="horne")
        assert by_cards.upper_bound == fewmoves.published(deal).upper_bound, deal
        by_player = [fewmoves.solve(deal, metric="player", autoplay=r, fast=True) for r in RULES]
        for result in (by_cards, *by_player):
            counting = {"metric": result.metric, "autoplay": result.autoplay}
            text = fewmoves.format_solution(deal, result.moves, "standard", **counting)
            verdict = fewmoves.verify_solution(deal, text, **counting)
            assert verdict.valid, (deal, counting)
            assert len(verdict.moves) == result.upper_bound, (deal, counting)
    print(f"All {len(options.deals)} deals replay under each rule.")


def losses(options: argparse.Namespace) -> None:
    """The two deals that macroxue reports as lost under the greedy rule."""
    header("Deal", "Status", "States", "Seconds")
    for deal in (1941, 98714):
        result, seconds = timed(fewmoves.decide, deal, metric="player", autoplay="greedy")
        row(deal, result.status, result.states, seconds)


def openings(options: argparse.Namespace) -> None:
    """Solutions to type win whether or not cards leave before the first move, or say what to do."""
    counts: Counter[str] = Counter()
    for deal in options.deals:
        result = fewmoves.solve(deal, metric="player", time_limit_s=options.time_limit)
        text = fewmoves.format_solution(deal, result.moves, "standard", metric="player")
        note, moves = text.split("\n", 1) if text.startswith("#") else ("", text)
        assert len(moves.split()) == result.upper_bound, deal
        eager, waiting = Screen(deal, "horne"), Screen(deal, "horne")
        counts["Cards leave before the first move"] += eager.autoplay()
        waiting.send_home(re.findall(r"\b[A2-9TJQK][CDHS]\b", note))
        assert eager.wins(moves.split()), deal
        assert waiting.wins(moves.split()), deal
        counts["Proved shortest"] += result.status == "optimal"
        counts["Say what to do first"] += bool(note)
        if note or result.status != "optimal":
            print(f"Deal {deal}: {result.status} {note}", flush=True)
    header("Deals", *counts)
    row(len(options.deals), *counts.values())


def catalogue(options: argparse.Namespace) -> None:
    """Counts the records in a file of macroxue's that we beat with moves that his program allows.

    It always moves the longest run that fits to an empty column, and we may move fewer cards. So
    our optimum is a lower bound for his game, but our plan need not be legal there.
    """
    saved = options.log.read_text().splitlines() if options.log.exists() else []
    results = {entry["deal"]: entry for entry in map(json.loads, saved)}
    counts: Counter[tuple[str, int]] = Counter()
    for line in options.file.read_text().split():
        number, record = line.split(":")
        deal = int(number)
        if results.get(deal, {}).get("status") != "optimal":
            start = results[deal]["moves"] if deal in results else line
            keywords = {"start_from": start, "state_limit": options.state_limit}
            result = fewmoves.solve(deal, **MACROXUE, **keywords)
            results[deal] = {"deal": deal, "status": result.status, "moves": result.moves}
            with options.log.open("a") as log:
                print(json.dumps(results[deal]), file=log)
        moves = results[deal]["moves"]
        if gap := len(record) // 2 - len(moves):
            counts["Beaten" if wins_in_his_program(deal, moves) else "Ours is illegal", gap] += 1
        else:
            counts["Shortest" if results[deal]["status"] == "optimal" else "Open", 0] += 1
    header("His record", "Moves above ours", "Deals")
    for outcome, count in sorted(counts.items()):
        row(*outcome, count)
    print(f"Our mean: {statistics.fmean(len(each['moves']) for each in results.values()):.2f}")


def wins_in_his_program(deal: int, moves: list[str]) -> bool:
    text = fewmoves.format_solution(deal, moves, "standard", **MACROXUE)
    screen = Screen(deal, "greedy")
    screen.autoplay()
    # His program takes no count of cards.
    return screen.wins([word[:2] for word in re.sub("#.*", "", text).split()])


def certificates(options: argparse.Namespace) -> None:
    """Certifies and checks the `runs` optima."""
    header("Deal", "Optimum", "Solve and certify s", "Check s", "MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "proof")
        for deal in options.deals:
            result, making = timed(fewmoves.solve, deal, metric="runs", certificate=path)
            check, checking = timed(fewmoves.check_certificate, path)
            assert (check.status, check.lower_bound) == ("optimal", result.upper_bound), deal
            row(deal, check.lower_bound, making, checking, path.stat().st_size / 2**20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for work in (proofs, notation, openings, losses, catalogue, certificates):
        command = commands.add_parser(work.__name__, help=work.__doc__)
        command.set_defaults(work=work)
        if work is catalogue:
            command.add_argument("file", type=Path)
            command.add_argument("log", type=Path, help="keeps the results, for a rerun to resume")
            command.add_argument("--state-limit", type=int, help="for each deal")
        elif work is not losses:
            default = {certificates: "1-30", openings: "1-200"}.get(work, "1-100")
            command.add_argument("--deals", type=deal_numbers, default=default)
        if work is proofs:
            command.add_argument("--rules", default="greedy,horne")
        if work in (proofs, openings):
            command.add_argument("--time-limit", type=float, default=60)
    options = parser.parse_args()
    options.work(options)


if __name__ == "__main__":
    main()
