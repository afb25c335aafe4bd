"""What closed-set certificates and audits cost, beside another installation's plain `solve`.

Each job runs beside that `solve`, one on each core, and then they change cores.
"""

import argparse
import resource
import sys
import tempfile
from pathlib import Path

from common import deal_numbers, header, random_deals, row, side_by_side, timed

import fewmoves

_JOB = """
import sys, fewmoves
for deal in map(int, sys.argv[2:]):
    path = f"{sys.argv[1]}/{deal}"
    assert fewmoves."""
_PLAIN = "solve(deal)"
_JOBS = {
    "`solve --certificate`": "solve(deal, engine='search', certificate=path).certified",
    "`check`": "check_certificate(path).valid",
    "`solve --audit`": "solve(deal, audit=True).audited",
}


def compare(python: str, numbers: list[int], folder: str) -> None:
    header("Job", "Plain `solve` s", "This s", "Ratio")
    arguments = [folder, *map(str, numbers)]
    plain = [python, "-P", "-c", _JOB + _PLAIN, *arguments]
    for name, job in _JOBS.items():
        other, this = side_by_side([plain, [sys.executable, "-P", "-c", _JOB + job, *arguments]])
        row(name, other, this, this / other)


def certify_all(numbers: list[int], folder: str) -> None:
    header("Deal", "Claim", "Solve s", "Check s", "File MB", "Peak MB so far")
    path = Path(folder, "certificate")
    for number in numbers:
        result, solve_s = timed(fewmoves.solve, number, engine="search", certificate=path)
        outcome, check_s = timed(fewmoves.check_certificate, path)
        assert outcome.status == result.status in ("optimal", "unsolvable"), number
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        claim = outcome.lower_bound or outcome.status
        row(number, claim, solve_s, check_s, path.stat().st_size / 2**20, peak_mb)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="PYTHON", help="without it, only list each deal")
    parser.add_argument("--deals", default="1-30")
    parser.add_argument("--random", type=int, metavar="SEED", help="20 random deals instead")
    options = parser.parse_args()
    numbers = deal_numbers(options.deals)
    if options.random is not None:
        numbers = random_deals(options.random)
    with tempfile.TemporaryDirectory() as folder:
        if options.beside:
            compare(options.beside, numbers, folder)
        else:
            certify_all(numbers, folder)


if __name__ == "__main__":
    main()
