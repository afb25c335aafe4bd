"""Ways to run the kernel's decision searches, and the checker of their losses."""

import random
from itertools import product

import fewmoves
from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.verify import _checkers
from fewmoves.verify.closed_sets import claim_for

MEMORY = 1 << 30
# Every way to build, to fill a column and to move a run.
EVERY_RULE = [
    {"build": build, "fill": fill, "run_moves": run_moves}
    for build, fill, run_moves in product(
        ["colour", "suit", "rank"], ["any", "kings", "none"], ["limited", "unlimited"]
    )
]


def rule_id(options):
    return "-".join(options.values())


def board_under(options, seed, ranks):
    """A cramped board, which is about as often lost as won."""
    generator = random.Random(seed)
    room = generator.randint(0, 2) + (options["build"] != "rank") + (options["fill"] != "any")
    cells = generator.randint(0, min(room, 2))
    columns = (ranks + 1) // 2 + room - cells
    aces_home = generator.choice([0, 0, 2])
    board = fewmoves.deal(
        seed + 1, ranks=ranks, columns=columns, cells=cells, aces_home=aces_home, **options
    )
    for _ in range(generator.choice([0, 0, 4])):
        if moves := board.legal_moves():
            board = board.play(generator.choice(moves))
    return board


def decider_for(board, without=(), **options):
    return _kernel.decider(board, without, **options)


def finish(search):
    return search.advance(_kernel.NO_COST_LIMIT, 1e6, 1 << 60)


def loss_records(board, without=(), threads=1, **options):
    """The members.bin of a board that is lost, taken in pieces as the search goes on."""
    search = decider_for(board, without, **options).layered_search(threads, MEMORY, True)
    pieces, outcome = [], _kernel.Outcome.RUNNING
    while outcome == _kernel.Outcome.RUNNING:
        restarts, outcome = search.restarts, search.advance(_kernel.NO_COST_LIMIT, 1e6, 5000)
        if search.restarts != restarts:
            pieces.clear()
        pieces.append(search.take_records())
    assert outcome == _kernel.Outcome.EXHAUSTED
    return b"".join(pieces)


def small_losses_under(options, count):
    """Yields boards that are lost, with their records of some dozens of members."""
    for seed in range(5000):
        board = board_under(options, seed, 5 + seed % 3)
        search = decider_for(board, ["joining"]).layered_search(1, MEMORY, True)
        if search.advance(0, 1e6, 60) == _kernel.Outcome.EXHAUSTED and search.expansions > 15:
            yield board, search.take_records()
            if not (count := count - 1):
                return
    raise AssertionError("too few small losses")


def loss_is_proved(board, records):
    """Returns True, or raises ValueError."""
    checker = _checkers.LossChecker(claim_for(Problem(board), None)[0])
    while records:
        records = records[checker.read(records) :]
    while not checker.finish():
        continue
    return True
