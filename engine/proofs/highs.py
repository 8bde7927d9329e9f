"""A quick guess at separability from HiGHS. It works in floats, so it proves nothing by itself."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, cycle
from operator import mul, sub
from threading import Event, Thread
from time import monotonic

import highspy
import numpy as np

from engine.base.arrays import Floats
from engine.base.jobs import stop_if_cancelled

FIRST_ROWS = 500
NO_MARGIN = 1e-9


def guess(
    rows: Sequence[Sequence[int]], sides: Sequence[int], last: dict[int, int], deadline: float
) -> tuple[list[Fraction], list[int]]:
    """A likely v with (side*x, last[side]).v > 0 for every row, and the rows that bind it.

    If there is no such v, those rows are the ones likely to conflict.
    """
    signs = np.array(sides, dtype=np.float64)
    # Where the last unknown is an offset, the rows may be moved: a column of time stamps would
    # otherwise look constant.
    centre = rows[0] if last[1] == -last[-1] != 0 else [0] * len(rows[0])
    moved = map(sub, chain.from_iterable(rows), cycle(centre))
    table = np.fromiter(moved, np.float64).reshape(len(rows), -1)
    offsets = np.where(signs > 0, float(last[1]), float(last[-1]))
    table = np.column_stack([table * signs[:, None], offsets])
    sizes = np.maximum(np.abs(table).max(axis=0), 1)
    table /= sizes
    batch = FIRST_ROWS + 3 * table.shape[1]
    chosen = np.unique(np.linspace(0, len(table) - 1, batch).astype(np.intp))
    while True:
        v, margin, duals = _widest_margin(table[chosen], deadline - monotonic())
        margins = table @ v
        worst = np.setdiff1d(np.argsort(margins)[:batch], chosen)
        worst = worst[margins[worst] < margin / 2]
        if margin < NO_MARGIN or not len(worst):
            *w, offset = map(Fraction, v / sizes)
            offset -= Fraction(sum(map(mul, w, centre)), last[1] or 1)
            return [*w, offset], chosen[duals != 0].tolist()
        chosen = np.concatenate([chosen, worst])


def _widest_margin(table: Floats, seconds: float) -> tuple[Floats, float, Floats]:
    """Maximise m with table.v >= m and v within the unit cube."""
    count, size = table.shape
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("time_limit", max(seconds, 0.001))
    solver.addVars(size + 1, np.full(size + 1, -1.0), np.ones(size + 1))
    solver.changeColCost(size, -1.0)
    solver.addRows(
        count,
        np.zeros(count),
        np.full(count, highspy.kHighsInf),
        count * (size + 1),
        np.arange(count, dtype=np.int32) * (size + 1),
        np.tile(np.arange(size + 1, dtype=np.int32), count),
        np.column_stack([table, -np.ones(count)]).ravel(),
    )
    _solve(solver)
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return np.zeros(size), 0.0, np.zeros(count)
    solution = solver.getSolution()
    return np.array(solution.col_value[:-1]), solution.col_value[-1], np.array(solution.row_dual)


def _solve(solver: highspy.Highs) -> None:
    """In a thread of its own, so that Ctrl+C or a cancelled job need not wait for it."""
    solver.HandleUserInterrupt = True
    # Not `Thread.join`: once Ctrl+C has interrupted that, it takes a running thread for ended.
    begun, ended = Event(), Event()

    def run() -> None:
        begun.set()
        try:
            solver.run()
        finally:
            ended.set()

    try:
        Thread(target=run, daemon=True).start()
        while not ended.wait(0.02):
            stop_if_cancelled()
    finally:
        solver.cancelSolve()
        if begun.is_set():  # Python aborts if it exits while the solver runs
            ended.wait()
