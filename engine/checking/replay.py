"""A program's run as a problem, so that `train` can end it and the app can open it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from math import isclose

from engine.base.errors import InputError
from engine.base.numbers import Exact, Number
from engine.base.words import listed
from engine.checking.conventions import SHORT_FORMAT, Convention
from engine.checking.step_lines import StepLine
from engine.data.dataset import Dataset, typed_points
from engine.data.gates import gate, gate_name
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.settings import Settings

LONGEST_ORDER = 200  # steps
COMPARED_PLACES = 4  # of rows and start weights that were given


def _exact(value: float) -> Exact:
    return Fraction(repr(value))


def _row(line: StepLine) -> tuple[tuple[Exact, ...], int]:
    return tuple(map(_exact, line.x)), line.side


def replay(convention: Convention, steps: int) -> tuple[Problem, bool]:
    """With whether it takes the very steps that the program took, as far as those are right."""
    candidates = _candidates(convention, steps)
    first = next(candidates)
    own = (each for each in chain([first], candidates) if _agrees(each, convention.lines[:steps]))
    problem = next(own, None)
    return problem or first, problem is not None


def _candidates(convention: Convention, steps: int) -> Iterator[Problem]:
    lines = convention.lines
    epoch = lines[: convention.epoch]
    shown = [*map(_row, epoch if len(epoch) < len(lines) else {e.row: e for e in lines}.values())]
    data, bipolar_inputs = _as_data(shown)
    settings = _starting(convention)._replace(bipolar_inputs=bipolar_inputs)
    rows = [*shown] if not data.is_gate else sorted(shown)
    own = [rows.index(row) + 1 for row in shown] if data.is_gate else []
    orders: list[str | tuple[int, ...]] = [tuple(own) if own != sorted(own) else "cyclic"]
    if not settings.batch:
        orders += [] if settings.rule.every_row else ["restart"]
        if steps <= LONGEST_ORDER:
            listed = [rows.index(_row(line)) + 1 for line in lines[:steps]]
            orders.append((*listed, *sorted({*range(1, len(rows) + 1)} - {*listed})))
    for order in orders:
        for in_floats in (False, True):
            yield Problem(data, settings._replace(order=order, float=in_floats))


def _as_data(rows: Sequence[tuple[tuple[Exact, ...], int]]) -> tuple[Dataset, bool]:
    """A named gate, and whether its inputs are -1 and +1; or else typed rows."""
    values = {x for point, _ in rows for x in point}
    table = "".join("01"[side > 0] for _, side in sorted(rows))
    is_whole = len({point for point, _ in rows}) == len(rows) == 2 ** len(rows[0][0])
    if is_whole and values in ({0, 1}, {-1, 1}) and (name := gate_name(table)):
        return gate(name), -1 in values
    return typed_points([x for x, _ in rows], [side for _, side in rows]), False


def _agrees(problem: Problem, lines: Sequence[StepLine]) -> bool:
    """As far as both go. A program may go on after its run has converged."""
    try:
        steps = list(Run(problem, with_twin=False).steps(1, len(lines)))
    except InputError:
        return False
    doubt = float(problem.settings.rate) / 10
    ours = (n for step in steps for n in (*step.values["x"], *step.values["w"]))
    theirs = (n for line in lines for n in (*line.x, *line.w))
    return all(map(partial(isclose, rel_tol=SHORT_FORMAT, abs_tol=doubt), ours, theirs))


def unlike(
    convention: Convention, asked: Settings, named: set[str], problem: Problem | None
) -> str:
    """How the lines depart from the start, the DATA or the order that was given; or empty."""
    lines, start = convention.lines, _starting(convention).start(len(convention.lines[0].x))
    wanted = asked.start(len(start) - 1)
    for name in () if asked.starts_at_random else ("weights", "bias", "threshold"):
        part = slice(-1) if name == "weights" else slice(-1, None)
        if name in named and _near(start[part]) != _near(wanted[part]):
            return f"It does not start from the --{name} given."
    if problem is None:
        return ""
    data = problem.data
    known = {(_near(data.x(row)), side): row + 1 for row, side in enumerate(data.sides)}
    shown = [(_near(line.x), line.side) for line in lines]
    for line, key in zip(lines, shown, strict=True):
        if key not in known:
            return f"The row on line {line.number} is not a row of {data.name}."
    # Where it goes round and round the same rows, one that it lacks is never coming.
    counts = Counter(shown)
    goes_round = 1 < min(counts.values()) >= max(counts.values()) - 1
    if goes_round and (lacking := [row for key, row in known.items() if key not in counts]):
        return f"It never shows the neuron row {listed(lacking, 4)} of {data.name}."
    ordered = _starting(convention)._replace(order=asked.order, seed=asked.seed, float=asked.float)
    if "order" in named and not _agrees(Problem(data, ordered), lines):
        return "It does not take the rows in the --order given."
    return ""


def _near(values: Sequence[Number]) -> tuple[float, ...]:
    return tuple([round(float(value), COMPARED_PLACES) for value in values])


def _starting(convention: Convention) -> Settings:
    *w, offset = map(_exact, convention.lines[0].w)
    return convention.settings.starting_from((*w, offset * convention.settings.notation.sign))
