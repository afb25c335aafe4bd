"""A formula in conjunctive normal form, with named variables."""

from collections.abc import Iterable, Sequence
from itertools import combinations

# Variable 1 is always true, so that constants can stand wherever a literal can.
TRUE = 1
FALSE = -1
# The literals that `count_within` adds at a time. One more would double the clauses.
_BATCH = 4
# What a clause takes as a list of Python's integers, on average.
_BYTES_PER_CLAUSE = 160


class Formula:
    def __init__(self) -> None:
        self.clauses: list[list[int]] = [[TRUE]]
        self.names: dict[int, str] = {TRUE: "true"}
        self.variables = 1
        # The numbers that are kept for a solver to decide first, and those of them in use.
        self.reserved = range(0)
        self.leading: list[int] = []

    @property
    def memory_bytes(self) -> int:
        return _BYTES_PER_CLAUSE * len(self.clauses)

    def new(self, name: str = "") -> int:
        self.variables += 1
        if name:
            self.names[self.variables] = name
        return self.variables

    def reserve(self, count: int) -> None:
        self.reserved = range(self.variables + 1, self.variables + count + 1)
        self.variables += count

    def new_reserved(self, name: str) -> int:
        """Returns the next reserved variable, or an ordinary one if they have run out."""
        if len(self.leading) == len(self.reserved):
            return self.new(name)
        self.leading.append(variable := self.reserved[len(self.leading)])
        self.names[variable] = name
        return variable

    def add(self, *literals: int) -> None:
        if TRUE not in literals:
            kept = dict.fromkeys(literals)
            kept.pop(FALSE, None)
            self.clauses.append(list(kept) or [FALSE])

    def any_of(self, literals: Iterable[int], name: str = "") -> int:
        """A literal that is true exactly when one of these is."""
        kept = [literal for literal in literals if literal != FALSE]
        if TRUE in kept or len(kept) < 2:
            return TRUE if TRUE in kept else kept[0] if kept else FALSE
        either = self.new(name)
        for literal in kept:
            self.add(-literal, either)
        self.add(-either, *kept)
        return either

    def all_of(self, literals: Iterable[int], name: str = "") -> int:
        return -self.any_of((-literal for literal in literals), name and f"not {name}")

    def implied_by_all(self, literals: Iterable[int]) -> int:
        """Returns a literal that is true if all these are. It may be true otherwise too."""
        implied = self.new()
        self.add(*(-literal for literal in literals), implied)
        return implied

    def at_most_one(self, literals: Sequence[int]) -> list[int]:
        """Returns, for each literal, one that says that an earlier literal is true."""
        earlier = [FALSE]
        for literal in literals:
            self.add(-earlier[-1], -literal)
            earlier.append(self.any_of([earlier[-1], literal]))
        return earlier

    def at_most_one_in_groups(self, groups: Iterable[Sequence[int]]) -> list[int]:
        """Forbids two true literals in all the groups, which should be small.

        Returns, for each group, a literal that is true if one of an earlier group is, and false if
        one of this group or a later one is. Unlike in `at_most_one`, false literals imply nothing.
        """
        earlier = [FALSE]
        for group in groups:
            before, so_far = earlier[-1], self.new()
            self.add(-before, so_far)
            for literal in group:
                self.add(-literal, -before)
                self.add(-literal, so_far)
            self._at_most_one_of_few(group)
            earlier.append(so_far)
        return earlier[:-1]

    def exactly_one_of_few(self, literals: Sequence[int]) -> None:
        self.add(*literals)
        self._at_most_one_of_few(literals)

    def _at_most_one_of_few(self, literals: Sequence[int]) -> None:
        for index, literal in enumerate(literals):
            for other in literals[:index]:
                self.add(-literal, -other)

    def sum_of(self, literals: Sequence[int], most: int | None = None) -> list[int]:
        """A count in unary: item k is true if more than k of the literals are. A totalizer."""
        if len(literals) < 2:
            return list(literals)[:most]
        middle = len(literals) // 2
        return self.add_sums(
            self.sum_of(literals[:middle], most), self.sum_of(literals[middle:], most), most
        )

    def count_within(self, literals: Sequence[int], most: int) -> list[int]:
        """Forbids more than `most` true literals, and returns their exact count in unary.

        Item k is true exactly if more than k are. This is a sequential counter that takes several
        literals at a time, and so has a third of a totalizer's variables.
        """
        count: list[int] = []
        for start in range(0, len(literals), _BATCH):
            batch = literals[start : start + _BATCH]
            total = [self.new() for _ in range(min(most, len(count) + len(batch)))]
            for size in range(len(batch) + 1):
                for some in combinations(batch, size):
                    for old in range(len(count) + 1):
                        if (low := old + size) <= most + 1:
                            self.add(
                                -at_least(count, old), *(-x for x in some), at_least(total, low)
                            )
                        high = old + len(batch) - size
                        self.add(at_least(count, old + 1), *some, -at_least(total, high + 1))
            count = total
        return count

    def reaches(self, literals: Sequence[int], number: int) -> int:
        """A literal that is true if `number` of these are. It may be true otherwise too."""
        return at_least(self.sum_of(literals, number), number)

    def add_sums(self, left: list[int], right: list[int], most: int | None = None) -> list[int]:
        size = len(left) + len(right)
        total = [self.new() for _ in range(size if most is None else min(size, most))]
        for i, first in enumerate([TRUE, *left]):
            for j, second in enumerate([TRUE, *right]):
                if 0 < i + j <= len(total):
                    self.add(-first, -second, total[i + j - 1])
        return total


def at_least(count: Sequence[int], number: int) -> int:
    """The literal of a whole unary count that says it has reached `number`."""
    return TRUE if number <= 0 else count[number - 1] if number <= len(count) else FALSE
