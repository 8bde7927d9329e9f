"""Whether weights exist that get every row right. Both answers are checked in whole numbers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from heapq import nsmallest
from itertools import combinations
from time import monotonic
from typing import NamedTuple

from engine.base.jobs import stop_if_cancelled
from engine.base.numbers import Number, as_whole_numbers
from engine.data.dataset import HIGH, LOW, Dataset, numbered_inputs
from engine.learning.problem import Problem
from engine.learning.settings import Settings
from engine.proofs.simplex import Inequality, contradiction, dot, is_contradiction

TIME_BUDGET = 10.0  # seconds
FEW_INPUTS = 8  # up to here, deciding exactly is quicker than importing HiGHS
SIMPLEX_ROWS = 64
ROWS_PER_LOOK = 2000  # rows tested between looks at the clock


class Proof(NamedTuple):
    exists: bool | None  # None: not established in time
    # Where none exists: rows, with amounts in which their demands add up to a contradiction.
    conflict: tuple[tuple[int, int], ...] = ()
    high: tuple[int, ...] = (HIGH,)  # the classes on one side of it; none if it has more sides
    output: int = 0  # which of a layer's neurons it is about

    @property
    def rows(self) -> list[int]:
        return [row for row, _ in self.conflict]


def any_line(data: Dataset, deadline: float, hunch: Sequence[Number] | None = None) -> Proof:
    """Do any weights and any offset separate the classes? `hunch` is tried first."""
    unit = 10**data.places
    question = _Question(data, {1: unit, -1: -unit}, {1: True, -1: True}, deadline)
    proof = question.settle(hunch)
    return proof if proof.exists or len(proof.conflict) == 2 else _twins(data) or proof


def _twins(data: Dataset) -> Proof | None:
    """The shortest proof: one point in both classes."""
    first: dict[tuple[int, ...], int] = {}
    for row, x in enumerate(data.rows):
        if data.sides[earlier := first.setdefault(x, row)] != data.sides[row]:
            return Proof(False, ((earlier, 1), (row, 1)))
    return None


def line_with_offset(data: Dataset, settings: Settings, deadline: float) -> Proof:
    """Do any weights get every row right with the start offset, its band and its tie rule?"""
    bias, band = settings.start(data.width)[-1], settings.band or 0
    unit = bias.denominator * band.denominator
    last = {side: int((side * bias - band) * unit) for side in (1, -1)}
    strict = {side: settings.y_between != side for side in (1, -1)}
    question = _Question(data, last, strict, deadline)
    # The last unknown only scales the weights, so it must be positive.
    question.suspects.append(Inequality((0,) * len(data.inputs) + (1,), True, None))
    return question.settle(None)


class _Question:
    """Is there a v with (side*x, last[side]).v above zero, or at least zero, for every row?"""

    def __init__(
        self, data: Dataset, last: dict[int, int], strict: dict[int, bool], deadline: float
    ) -> None:
        self._data, self._last, self._strict, self._deadline = data, last, strict, deadline
        self.suspects: list[Inequality] = []  # tested before all the rows are
        # Batches take every nth row, because files are often sorted by class.
        self._batches = -(-len(data.rows) // ROWS_PER_LOOK)
        self._batch = 0

    def settle(self, hunch: Sequence[Number] | None) -> Proof:
        data = self._data
        try:
            if hunch and self._is_solution(hunch):
                return Proof(True)
            if len(data.inputs) > FEW_INPUTS and len(data.rows) > SIMPLEX_ROWS and not data.is_gate:
                with suppress(OverflowError):  # beyond floats, only the exact method can help
                    if self._ask_highs():
                        return Proof(True)
            mix = contradiction(len(data.inputs) + 1, self._broken_by)
        except TimeoutError:
            return Proof(None)
        if mix is None:
            return Proof(True)
        if not is_contradiction(mix):
            return Proof(None)
        return Proof(False, tuple(sorted((a.row, n) for a, n in mix.items() if a.row is not None)))

    def _ask_highs(self) -> bool:
        from engine.proofs.highs import guess

        v, rows = guess(self._data.rows, self._data.sides, self._last, self._deadline)
        if self._is_solution(v):
            return True
        self.suspects = [a for a in self.suspects if a.row is None] + [*map(self._inequality, rows)]
        return False

    def _is_solution(self, v: Sequence[Number]) -> bool:
        whole, _ = as_whole_numbers(v)
        return self._broken_by(whole) is None

    def _inequality(self, row: int) -> Inequality:
        side = self._data.sides[row]
        a = (*(side * x for x in self._data.rows[row]), self._last[side])
        return Inequality(a, self._strict[side], row)

    def _broken_by(self, v: list[int]) -> Inequality | None:
        """An inequality that v breaks badly. In whole numbers, above 0 is at least 1."""
        self._mind_the_time()
        slacks = [dot(each.a, v) - each.strict for each in self.suspects]
        if slacks and min(slacks) < 0:
            return self.suspects[slacks.index(min(slacks))]
        rows, sides = self._data.rows, self._data.sides
        rest = {side: v[-1] * self._last[side] - self._strict[side] for side in (1, -1)}
        for _ in range(self._batches):
            self._mind_the_time()
            batch = range(self._batch, len(rows), self._batches)
            self._batch = (self._batch + 1) % self._batches
            tested = ((sides[row] * dot(rows[row], v) + rest[sides[row]], row) for row in batch)
            if broken := nsmallest(len(v), (pair for pair in tested if pair[0] < 0)):
                self.suspects += [self._inequality(row) for _, row in broken]
                return self._inequality(broken[0][1])
        return None

    def _mind_the_time(self) -> None:
        stop_if_cancelled()
        if monotonic() > self._deadline:
            raise TimeoutError


MOST_IN_LONG_ROWS = 2_000_000  # numbers, in Kesler's construction


def any_layer(problem: Problem, deadline: float) -> Proof:
    """About one layer with the problem's outputs, whether or not it has a hidden one too."""
    data, wiring = problem.data, problem.wiring
    if wiring.has_values:
        return Proof(None)
    if problem.has_rivals:
        return _any_argmax(data, deadline)
    proofs = []
    for k in range(wiring.outputs):
        high = tuple(side for side in data.class_sides if problem.targets[side][k] > 0)
        proofs.append(_between(data, high, deadline)._replace(output=k))
        if proofs[-1].exists is False:
            return proofs[-1]
    return Proof(all(proof.exists for proof in proofs) or None)


def _between(data: Dataset, high: tuple[int, ...], deadline: float) -> Proof:
    sides = [HIGH if side in high else LOW for side in data.sides]
    two_classes = replace(data, sides=sides, classes=None, targets=())
    return any_line(two_classes, deadline)._replace(high=high)


def _any_argmax(data: Dataset, deadline: float) -> Proof:
    """Two classes that no line parts are the shortest proof, so those are sought first."""
    present = sorted(set(data.sides))
    for pair in combinations(present, 2):
        rows = [row for row, side in enumerate(data.sides) if side in pair]
        proof = _between(data.only(rows), pair[1:], deadline)
        if not proof.exists:
            return proof._replace(conflict=tuple((rows[n], amount) for n, amount in proof.conflict))
    return _kesler(data, present, deadline) if present[2:] else Proof(True)


def _kesler(data: Dataset, present: list[int], deadline: float) -> Proof:
    """Each row must beat each rival: one long row for each, all on one side of the origin.

    Only differences between neurons count, so the last one is taken as zero.
    """
    rivals, nothing = len(present) - 1, (0,) * (data.width + 1)
    if len(data.rows) * rivals**2 * len(nothing) > MOST_IN_LONG_ROWS:
        return Proof(None)
    long_rows = []
    for x, side in zip(data.rows, data.sides, strict=True):
        own = (*x, 10**data.places)
        for rival in (other for other in present if other != side):
            parts = {side: own, rival: tuple([-value for value in own])}
            long_rows.append(sum((parts.get(each, nothing) for each in present[:-1]), ()))
    sides, origin = [HIGH] * len(long_rows) + [LOW], nothing * rivals
    names = numbered_inputs(len(origin))
    proof = any_line(Dataset("", names, [*long_rows, origin], sides, data.origin), deadline)
    rows = sorted({n // rivals for n in proof.rows if n < len(long_rows)})
    return Proof(proof.exists, tuple((row, 1) for row in rows), high=())
