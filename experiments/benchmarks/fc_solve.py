"""Checks fc-solve's output in every mode, or grades its presets against the optimum."""

import argparse
import runpy
from collections import Counter
from pathlib import Path

from common import deal_numbers, header, output_of, row, timed

import fewmoves

OPTIMA = runpy.run_path(str(Path(__file__).parents[2] / "tests/oracles/known.py"))["OPTIMA"]
MODES = ["", "-p -t", "-m", "-sam -p -t", "-m -sn", "-m -snx", "-sam -snx"]
# The default, and the presets that fc-solve offers for short solutions.
PRESETS = ["", "-l video-editing", "-l slick-rock", "-l children-playing-ball"]


def solution(options: argparse.Namespace, number: int, flags: str) -> str:
    command = [options.program, *flags.split(), "-mi", str(options.iterations)]
    return output_of(command, fewmoves.format_board(fewmoves.deal(number)))


def check_modes(options: argparse.Namespace) -> None:
    header("Mode", "Valid", "fc-solve gave up", "Refused")
    for mode in MODES:
        outcomes, refused = Counter(), []
        for number in deal_numbers(options.deals or "1-1000"):
            verdict = fewmoves.verify_solution(number, solution(options, number, mode))
            outcomes[verdict.outcome] += 1
            refused += [number] * (verdict.outcome in ("illegal", "unfinished"))
        row(f"`{mode}`" if mode else "none", outcomes["won"], outcomes["no_solution"], refused)


def grade_presets(options: argparse.Namespace) -> None:
    header("Preset", "Solved", "Mean length", "Mean excess", "Least", "Most", "CPU s")
    for preset in PRESETS:
        lengths, seconds = {}, 0.0
        for number in deal_numbers(options.deals or "1-100"):
            text, spent = timed(solution, options, number, preset + " -m -snx")
            seconds += spent
            if (verdict := fewmoves.verify_solution(number, text)).valid:
                lengths[number] = verdict.single_card_moves
        excess = [length - OPTIMA[number] for number, length in lengths.items()]
        means = [sum(values) / len(excess) for values in (lengths.values(), excess)]
        name = f"`{preset}`" if preset else "default"
        row(name, len(excess), *means, min(excess), max(excess), seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["modes", "presets"])
    parser.add_argument("--program", default="fc-solve")
    parser.add_argument("--deals")
    parser.add_argument("--iterations", type=int, default=100_000, help="fc-solve's limit")
    options = parser.parse_args()
    (check_modes if options.what == "modes" else grade_presets)(options)


if __name__ == "__main__":
    main()
