"""The CPU time and lengths of random deals, in one mode.

It uses only the public API, so a release's interpreter can run it too, on the other core.
"""

import argparse
import random
import time

import fewmoves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--metric", default="cards")
    parser.add_argument("--fast", action="store_true")
    options = parser.parse_args()
    numbers = random.Random(options.seed).sample(range(1001, 100_000), options.size)
    total = 0.0
    for number in numbers:
        before = time.process_time()
        result = fewmoves.solve(number, metric=options.metric, fast=options.fast)
        seconds = time.process_time() - before
        total += seconds
        print(number, result.status, result.upper_bound, f"{seconds:.3f}", sep="\t", flush=True)
    print(f"{total:.2f} CPU seconds in all")


if __name__ == "__main__":
    main()
