"""The trace's columns and flags, shared by the screen and every export."""

from collections.abc import Callable
from enum import Enum
from functools import lru_cache, partial
from typing import Generic, NamedTuple, TypeVar

from engine.base.numbers import Printable, show
from engine.learning.keeping import result
from engine.learning.problem import Problem
from engine.learning.step import Step
from engine.learning.worksheet import UNDECIDED_MARK, Numbers, Stage

T = TypeVar("T")
CACHED_CELLS = 20_000
COUNTERS = ("step", "epoch", "row")


class TraceColumn(NamedTuple):
    name: str
    stage: str  # or a counter, "kept" or "loss"


def _stages(problem: Problem) -> list[Stage]:
    """The new weights are those of the next row."""
    return [each for each in problem.worksheet.stages.values() if each.cells and each.name != "new"]


def columns(problem: Problem, with_error: bool = False) -> list[TraceColumn]:
    """`with_error` adds Adaline's squared error in the step, and in its epoch so far."""
    kept = () if problem.settings.keep == "last" else problem.worksheet.stages["w"].cells
    return [
        *(TraceColumn(name, name) for name in COUNTERS),
        *(TraceColumn(cell, stage.name) for stage in _stages(problem) for cell in stage.cells),
        *(TraceColumn(f"kept_{name}", "kept") for name in kept),
        *(TraceColumn(name, "loss") for name in ("squared_error", "epoch_error") if with_error),
    ]


def cell_text(value: Printable | None) -> str:
    return str(value) if type(value) is int else UNDECIDED_MARK if value is None else show(value)


def unchanged(value: Printable | None) -> Printable | None:
    return value


class CellMaker(Generic[T]):
    """Turns a step into one cell for each column. Most cells recur, so each is made once."""

    def __init__(
        self,
        problem: Problem,
        make: Callable[[Printable | None], T],
        after: bool = False,
        with_error: bool = False,
    ) -> None:
        self._problem, self._make, self._with_error = problem, make, with_error
        self._makers = []
        for stage in _stages(problem):
            maker = lru_cache(max(16, CACHED_CELLS // len(stage.cells)))(
                partial(self._cells, stage.name)
            )
            self._makers.append(("new" if after and stage.name == "w" else stage.name, maker))

    def __call__(self, step: Step) -> list[T]:
        problem, make, after, values = self._problem, self._make, step.after, step.values
        cells = [make(after.step), make(after.epoch), make(step.row + 1)]
        for stage, maker in self._makers:
            cells += maker(values[stage])
        if after.kept:
            cells += map(make, problem.in_notation(result(problem, after)))
        if self._with_error:
            cells += (make(problem.shown(n)) for n in (sum(e * e for e in values["e"]), after.loss))
        return cells

    def _cells(self, stage: str, values: Numbers) -> list[T]:
        shown = self._problem.worksheet.shown
        return [self._make(shown(stage, value)) for value in values]


class Flag(Enum):
    """How a pattern has fared in this epoch. It is history, not how the pattern stands now."""

    WAITING = "waiting"
    PASSED = "passed"
    CORRECTED = "corrected"


def raise_flag(flags: list[Flag], step: Step) -> None:
    """Bring the flags, one for each row, up to date with the next step."""
    if step.after.taken == 1:
        flags[:] = [Flag.WAITING] * len(flags)
    if flags[step.row] is not Flag.CORRECTED:  # an order may show a row twice
        flags[step.row] = Flag.CORRECTED if step.is_correction else Flag.PASSED
