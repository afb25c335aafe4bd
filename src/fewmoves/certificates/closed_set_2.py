"""Formats 2, 5 and 9: a closed set of positions, which no plan under the claim's bound can leave.

Format 5 has the same records. It is for the games in which runs move, or autoplay is greedy.
Format 9 is for Klondike, where a record names a step of several moves.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from fewmoves.cards import scopes
from fewmoves.cards.board import Board
from fewmoves.cards.card import card_name, card_names
from fewmoves.cards.problem import Problem
from fewmoves.certificates.claim import Claim, NotValidError
from fewmoves.certificates.container import Container, complete_container
from fewmoves.certificates.side_by_side import Work, run_side_by_side
from fewmoves.certificates.watch import Watch
from fewmoves.verify import _checkers, closed_sets

VERSION = 2
VERSION_WITH_RUNS = 5
VERSION_FOR_KLONDIKE = 9
MEMBERS = closed_sets.MEMBERS
_MEMBERS_AT_ONCE = 1 << 14
# Of a check's time, about this share goes to reading the members.
_READING_SHARE = 0.1


def write(path: Path, claim: Claim, proof: closed_sets.ClosedSet) -> None:
    fields = claim.to_dict(ClosedSetProof.kind, _version_for(claim))
    complete_container(path, fields, proof.archive)


def _version_for(claim: Claim) -> int:
    if claim.problem.board.rules.kind == "klondike":
        return VERSION_FOR_KLONDIKE
    return VERSION if closed_sets.is_plain_game(claim.problem) else VERSION_WITH_RUNS


class ClosedSetProof:
    kind = "closed_set"

    def __init__(self, claim: Claim, container: Container) -> None:
        if reason := scopes.CLOSED_SET.why_not(claim.problem):
            raise NotValidError(reason)
        if container.proof_format != _version_for(claim):
            raise NotValidError("this format is not for the claim's game, runs and autoplay")
        if not 0 <= (claim.lower_bound or 0) <= closed_sets.MAX_LOWER_BOUND:
            raise NotValidError(f"the bound must be 0 to {closed_sets.MAX_LOWER_BOUND}")
        self._claim = claim
        self._container = container

    def check(self, watch: Watch) -> None:
        try:
            members = self._read_members(watch)
            spare_bytes = watch.working_bytes - closed_sets.memory_bytes(len(members))
            jobs = min(watch.limits.jobs, 1 + max(0, spare_bytes) // closed_sets.BYTES_PER_THREAD)
            firsts = range(0, len(members), _MEMBERS_AT_ONCE)
            # The jobs draw from one iterator, so a faster core takes more pieces.
            waiting = iter(firsts)
            parts = (_check_part(members, waiting) for _ in range(jobs))
            for work in run_side_by_side(parts, jobs):
                watch.tick(_READING_SHARE + (1 - _READING_SHARE) * work.done / len(firsts), 0)
        except ValueError as fault:
            raise NotValidError(fault) from None

    def _read_members(self, watch: Watch) -> _checkers.Members:
        members = closed_sets.members_for(self._claim.problem, self._claim.lower_bound)
        listed = 1 + self._container.size_of(MEMBERS) // _checkers.RECORD_BYTES
        for records in self._records():
            size = len(members) + len(records) // _checkers.RECORD_BYTES
            watch.tick(_READING_SHARE * size / listed, closed_sets.memory_bytes(size))
            members.read(records)
        return members

    def unpack(self) -> dict[str, Iterable[bytes]]:
        return {"claim.txt": claim_lines(self._claim), MEMBERS: self._records()}

    def _records(self) -> Iterator[bytes]:
        return self._container.pieces(MEMBERS, _checkers.RECORD_BYTES * _MEMBERS_AT_ONCE)


def _check_part(members: _checkers.Members, firsts: Iterator[int]) -> Iterator[Work]:
    """Checks the pieces that start at these members, and yields how many it has done."""
    checker = members.checker()
    for done, first in enumerate(firsts, start=1):
        checker.check(first, first + _MEMBERS_AT_ONCE)
        yield Work(done, 0)


def claim_lines(claim: Claim) -> list[bytes]:
    """Returns the claim as the checkers that build alone read it."""
    board, bound = claim.problem.board, claim.lower_bound
    lines = [f"lower_bound {-1 if bound is None else bound}", f"ranks {board.rules.ranks}"]
    is_klondike = board.rules.kind == "klondike"
    lines += _klondike_lines(board) if is_klondike else _open_game_lines(claim.problem)
    if claim.plan is not None:
        lines.append(" ".join(["plan", *map(str, claim.plan)]))
    return [f"{line}\n".encode() for line in lines]


def _klondike_lines(board: Board) -> list[str]:
    columns = zip(board.columns, board.face_down, strict=True)
    return [
        f"draw {board.rules.draw}",
        f"take_back {'yes' if board.rules.take_back else 'no'}",
        f"columns {board.rules.columns}",
        " ".join(["waste", *card_names(board.waste)]),
        " ".join(["stock", *card_names(board.stock)]),
        *(" ".join([f"face_down {count} column", *card_names(pile)]) for pile, count in columns),
    ]


def _open_game_lines(problem: Problem) -> list[str]:
    board, rules = problem.board, problem.board.rules
    # Empty cells before a card are written too, since the plan names cells by their places.
    in_cells = ["-" if card is None else card_name(card) for card in board.cells]
    lines = [
        f"build {rules.build}",
        f"fill {rules.fill}",
        f"cells {rules.cells}",
        f"columns {rules.columns}",
        " ".join(["in_cells", *in_cells]).rstrip(" -"),
        *(" ".join(["column", *card_names(column)]) for column in board.columns),
    ]
    if problem.moves_runs:
        lines.append("moves_runs")
    if rules.run_moves == "unlimited":
        lines.append("unlimited_runs")
    if closed_sets.plays_greedily(problem):
        lines.append("greedy_autoplay")
    if problem.omits_automatic_moves:
        lines.append("counts_detours_only")
    return lines
