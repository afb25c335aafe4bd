from collections.abc import Callable, Sequence
from enum import Enum

from fewmoves.cards.moves import Move

RECORD_BYTES: int

class Build(Enum):
    colour = 0
    suit = 1
    rank = 2

class Fill(Enum):
    any = 0
    kings = 1
    none = 2

class Board:
    def __init__(
        self,
        columns: Sequence[Sequence[int]],
        cell_cards: Sequence[int],
        cells: int,
        ranks: int,
        build: Build,
        fill: Fill,
        moves_runs: bool,
        has_unlimited_runs: bool,
        is_greedy: bool,
        /,
    ) -> None: ...

class KlondikeBoard:
    def __init__(
        self,
        columns: Sequence[Sequence[int]],
        face_down: Sequence[int],
        waste: Sequence[int],
        stock: Sequence[int],
        ranks: int,
        draw: int,
        take_back: bool,
        /,
    ) -> None: ...

def wins(
    board: Board,
    cells: Sequence[int | None],
    plan: list[Move],
    piles: dict[str, int | None],
    /,
) -> bool:
    """Whether the plan is seen to win. `piles` numbers the places, as in replay.hpp."""

class Members:
    """The members of formats 2 and 5. `read` raises ValueError at a fault."""

    def __init__(self, board: Board, max_detours: int | None, /) -> None: ...
    def __len__(self) -> int: ...
    def read(self, records: bytes, /) -> None: ...
    def checker(self) -> ClosedSetChecker: ...

class KlondikeMembers(Members):
    """The members of format 9."""

    def __init__(self, board: KlondikeBoard, max_detours: int | None, /) -> None: ...

class ClosedSetChecker:
    """Checks members that have all been read. Each thread needs its own."""

    def check(self, first: int, end: int, /) -> None: ...

class Auditor:
    def __init__(
        self,
        board: Board,
        max_detours: int | None,
        keeps_records: bool,
        /,
        threads: int = 1,
        takes_shortcuts: bool = False,
    ) -> None: ...
    @property
    def members(self) -> int: ...
    @property
    def memory_bytes(self) -> int: ...
    @property
    def has_found_a_win(self) -> bool: ...
    @property
    def is_closed(self) -> bool: ...
    def advance(self, arrivals: int, /, meanwhile: Callable[[], object] | None = None) -> None:
        """Tries about so many positions. This thread first calls `meanwhile`, and then joins in."""

    def take_records(self) -> bytes: ...

class KlondikeAuditor(Auditor):
    def __init__(
        self, board: KlondikeBoard, max_detours: int | None, keeps_records: bool, threads: int, /
    ) -> None: ...

class LossChecker:
    """Checks formats 4 and 8. Methods work for milliseconds, and raise ValueError at a fault."""

    def __init__(self, board: Board, /) -> None: ...
    @property
    def members(self) -> int: ...
    @property
    def memory_bytes(self) -> int: ...
    def read(self, records: bytes, /) -> int:
        """Returns how many bytes it took, which may be 0. Give it the rest again."""

    def finish(self) -> bool:
        """After the last byte, call this until it returns True: the loss is then proved."""

class DratChecker:
    @property
    def memory_bytes(self) -> int: ...
    def add_to_formula(self, variables: int, clauses: Sequence[Sequence[int]], /) -> None: ...
    def read(self, proof: bytes, /) -> int: ...
    def import_shared(self, proof: bytes, max_literals: int, /) -> int: ...
    def finish(self, goals: Sequence[Sequence[int]], /) -> None: ...
