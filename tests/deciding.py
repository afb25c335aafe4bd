"""Ways to run the kernel's decision searches, and the checker of their losses."""

from fewmoves.cards.problem import Problem
from fewmoves.planner import _kernel
from fewmoves.verify import _checkers
from fewmoves.verify.closed_sets import claim_for

MEMORY = 1 << 30


def decider_for(board, without=()):
    return _kernel.decider(board, without)


def finish(search):
    return search.advance(_kernel.NO_COST_LIMIT, 1e6, 1 << 60)


def loss_records(board, without=(), threads=1):
    """The members.bin of a board that is lost, taken in pieces as the search goes on."""
    search = decider_for(board, without).layered_search(threads, MEMORY, True)
    pieces, outcome = [], _kernel.Outcome.RUNNING
    while outcome == _kernel.Outcome.RUNNING:
        outcome = search.advance(_kernel.NO_COST_LIMIT, 1e6, 5000)
        pieces.append(search.take_records())
    assert outcome == _kernel.Outcome.EXHAUSTED
    return b"".join(pieces)


def loss_is_proved(board, records):
    """Returns True, or raises ValueError."""
    checker = _checkers.LossChecker(claim_for(Problem(board), None)[0])
    while records:
        records = records[checker.read(records) :]
    while not checker.finish():
        continue
    return True
