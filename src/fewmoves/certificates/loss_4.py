"""Formats 4 and 8: a loss, as a closed set whose members each stand for many positions.

docs/certificate-formats.md defines them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from fewmoves.cards import scopes
from fewmoves.cards.problem import Problem
from fewmoves.certificates.claim import Claim, NotValidError
from fewmoves.certificates.closed_set_2 import MEMBERS, claim_lines
from fewmoves.certificates.container import Container, write_container
from fewmoves.certificates.watch import Watch
from fewmoves.verify import closed_sets

VERSION = 4
# Where columns build by rank, a member also has a set of ways for each rank.
VERSION_WITH_WAYS = 8
_PIECE_BYTES = 1 << 18


def write(path: Path, claim: Claim, proof: closed_sets.LossRecords) -> None:
    fields = claim.to_dict(LossProof.kind, _version_for(claim))
    write_container(path, fields, {MEMBERS: proof.records})


def _version_for(claim: Claim) -> int:
    return VERSION_WITH_WAYS if claim.problem.board.rules.build == "rank" else VERSION


class LossProof:
    kind = "closed_set"

    def __init__(self, claim: Claim, container: Container) -> None:
        if reason := scopes.LOSS.why_not(claim.problem):
            raise NotValidError(reason)
        if container.proof_format != _version_for(claim):
            raise NotValidError("this format is not for the claim's building rule")
        if claim.lower_bound is not None:
            raise NotValidError("this format proves losses only")
        self._claim = claim
        self._container = container

    def check(self, watch: Watch) -> None:
        size = max(1, self._container.size_of(MEMBERS))
        try:
            for done, memory_bytes in closed_sets.check_loss(
                self._claim.problem.board, self._records()
            ):
                watch.tick(done / size, memory_bytes)
        except ValueError as fault:
            raise NotValidError(fault) from None

    def unpack(self) -> dict[str, Iterable[bytes]]:
        # A metric changes only the count, and autoplay only takes plans away.
        claim = replace(self._claim, problem=Problem(self._claim.problem.board))
        return {"claim.txt": claim_lines(claim), MEMBERS: self._records()}

    def _records(self) -> Iterator[bytes]:
        return self._container.pieces(MEMBERS, _PIECE_BYTES)
