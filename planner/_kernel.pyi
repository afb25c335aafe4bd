import enum
from collections.abc import Iterable, Sequence

from fewmoves.cards.board import Board

NO_COST_LIMIT: int
MAX_CELL_MOVES: int
NETWORK_SHAPE: dict[str, int]
SPIDER_NETWORK_SHAPE: dict[str, int]
FREECELL_REDUCTIONS: list[str]
CLAUSE_REDUCTIONS: list[str]
DECISION_REDUCTIONS: list[str]
KLONDIKE_DECISION_REDUCTIONS: list[str]
HOLE_REDUCTIONS: list[str]
SPIDER_REDUCTIONS: list[str]
KLONDIKE_REDUCTIONS: list[str]
PILE_COUNT: int

class Outcome(enum.Enum):
    RUNNING = 0
    FOUND = 1
    EXHAUSTED = 2
    OUT_OF_MEMORY = 3

class Search:
    def advance(self, cost_limit: int, seconds: float, states: int, /) -> Outcome: ...
    def prefer_plans(self) -> None: ...
    def plan(self) -> list[tuple[int, int]]: ...
    @property
    def has_plan(self) -> bool: ...
    @property
    def lower_bound(self) -> int: ...
    @property
    def expansions(self) -> int: ...
    @property
    def memory_bytes(self) -> int: ...

class Inspector:
    def bound(self, position: Sequence[Sequence[int]], /) -> int: ...
    # Each child's position, cost, bound and summary.
    def children(
        self, position: Sequence[Sequence[int]], summary: int, slack: int, /
    ) -> list[tuple[list[list[int]], int, int, int]]: ...
    # Each child's position and cost, its rival, and the highest cost at which that beats it.
    def rivals(
        self, position: Sequence[Sequence[int]], /
    ) -> list[tuple[list[list[int]], int, list[list[int]], int]]: ...

class Series:
    def exact_search(
        self, root: Sequence[Sequence[int]], threads: int, memory_bytes: int, /
    ) -> Search: ...

class Game:
    def root_bound(self) -> int: ...
    def exact_search(self, threads: int, memory_bytes: int, /) -> Search: ...
    def beam_search(self, width: int, threads: int, memory_bytes: int, /) -> Search: ...
    def series(self, memory_bytes: int, /) -> Series: ...
    def inspector(self) -> Inspector: ...

class DecisionSearch(Search):
    """Ends in FOUND for a win, and EXHAUSTED for a loss. It ignores the cost limit."""

    @property
    def effort(self) -> int:
        """Its expansions, and more where they were slow."""

    @property
    def restarts(self) -> int:
        """How often it has started again. The records taken before that are void."""

    def take_records(self) -> bytes:
        """The next bytes of a loss's members.bin. They count as memory until they are taken."""

class Decider:
    def layered_search(
        self, threads: int, memory_bytes: int, keeps_records: bool, /
    ) -> DecisionSearch: ...
    def best_first_search(self, threads: int, memory_bytes: int, /) -> DecisionSearch: ...
    def shortening(self, plan: Sequence[tuple[int, int]], memory_bytes: int, /) -> Search:
        """A search whose `plan()` gets ever shorter, and stays valid whatever the outcome.

        The given plan must win by moves of single cards, and columns must not build by rank, or
        ValueError is raised. It ignores side constraints. FOUND means that its plan is a shortest
        one, which only small games reach.
        """

def decider(
    board: Board,
    without: Sequence[str],
    max_relatives: int = ...,
    merits: Sequence[int] | None = None,
) -> Decider: ...
def klondike_decision(
    board: Board, without: Sequence[str], memory_bytes: int, /
) -> DecisionSearch: ...
def freecell(
    board: Board,
    without: Sequence[str],
    runs: bool = False,
    autoplay: str = "none",
    never_in_cell: int = 0,
    home_before: Sequence[tuple[int, int]] = (),
    max_cell_moves: int | None = None,
) -> Game: ...
def under_clauses(
    board: Board,
    without: Sequence[str],
    phases: Iterable[Iterable[Iterable[tuple[str, int, int, bool, bool]]]],
    loop_start: int,
    never_in_cell: int = 0,
    home_before: Sequence[tuple[int, int]] = (),
    max_cell_moves: int | None = None,
) -> Game: ...
def klondike(board: Board, without: Sequence[str], /) -> Game: ...
def hole(board: Board, without: Sequence[str], /) -> Game: ...
def spider(
    board: Board,
    without: Sequence[str],
    haste: int = 100,
    trust: int = 100,
    crowding: int = 8,
    likeness: str = "runs",
) -> Game: ...
def spider_training_samples(
    board: Board, weights: bytes, width: int, group_size: int, /
) -> bytes: ...
def training_samples(
    board: Board, runs: bool, weights: bytes, width: int, negatives: int, /
) -> bytes: ...
def plain_lattice_bound(board: Board, /) -> int: ...

class QuickSearch(Search):
    """Ends in FOUND for a win. EXHAUSTED proves nothing. It ignores the cost limit."""

    def moves(self, cells: Sequence[int | None], moves_runs: bool, /) -> list[int]:
        """The plan. A move's digits, in base PILE_COUNT, are its cards less one, source and target.

        The piles are the most columns that a game can have, the most cells, and four foundations.
        """

def quick_search(
    board: Board, memory_bytes: int, weights: Sequence[int] = (), is_greedy: bool = False
) -> QuickSearch: ...

class DistanceTable(Search):
    """Ends in EXHAUSTED once every distance is known."""

    @property
    def size(self) -> int: ...
    def position(self, number: int, /) -> list[list[int]]: ...
    def distance(self, number: int, /) -> int | None: ...
    def find(self, position: Sequence[Sequence[int]], /) -> int | None: ...

def distance_table(board: Board, memory_bytes: int, /) -> DistanceTable: ...
