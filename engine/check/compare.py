"""Compares a sheet with a run, under whichever reading of the sheet fits best.

A sheet does not say whether its weights are from before or after the update, whether it counts
from 0, or whether it shows every step. Each reading is tried. The best is the one whose *second*
difference comes last, so that one slip, however early, cannot make a wrong reading look right.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, pairwise, product
from typing import NamedTuple

from engine.check.names import COUNTERS, WEIGHTS, Meaning
from engine.check.sheet import Sheet, SheetColumn, Value
from engine.columns import UNDECIDED, Cells, columns, unchanged
from engine.machine import Step
from engine.numbers import Exact, Number
from engine.run import Run
from engine.state import NEVER, Until

NOISE = Fraction(1, 10**11)
COUNTED = {"step": ("step", "taken"), "epoch": ("epoch",), "row": ("row", "taken")}
COUNTED["count"] = ("step", "row", "epoch")


class Reading(NamedTuple):
    """What a column of the sheet is taken for: a true value, times `sign`, plus `shift`."""

    column: SheetColumn
    name: str  # as the CSV calls it
    source: int  # where `_Truth` has it
    sign: int = 1
    shift: int = 0
    after: bool = False


class Difference(NamedTuple):
    row: int  # among the sheet's steps
    position: int
    reading: Reading
    step: Step
    found: Value
    expected: Number | None


class Comparison(NamedTuple):
    rows_checked: int
    readings: list[Reading]
    differences: list[Difference]  # the first two
    only_corrections: bool

    @property
    def fit(self) -> tuple[int, ...]:
        return _fit(self.differences, self.rows_checked)


def _fit(differences: list[Difference], rows: int) -> tuple[int, ...]:
    first, second = ([each.row for each in differences] + [rows, rows])[:2]
    return second, -len(differences), first


class _Truth:
    """Every value of a step that a sheet might hold."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._before, self._after = (
            Cells(run.machine, unchanged, after) for after in (False, True)
        )
        names = [column.name for column in columns(run.machine)]
        names += [f"new {name}" for name in names] + ["taken", "t-y"]
        self._sources = {name: index for index, name in enumerate(names)}

    def __call__(self, step: Step) -> list[Number | None]:
        return [*self._before(step), *self._after(step), step.after.taken, step.t_minus_y]

    def choices(self, sheet: Sheet) -> list[list[list[Reading]]]:
        """For each group of columns that stand or fall together, the ways to read the group."""
        unsure = [column for column in sheet.of_kind(*WEIGHTS) if column.meaning.after is None]
        signed = [c for c in sheet.of_kind("w0", "dw0") if c not in unsure]
        groups = [[self._ways(column) for column in unsure + signed]] * bool(unsure or signed)
        groups += [[self._ways(c)] for c in sheet.columns if c not in unsure and c not in signed]
        return [_distinct(zip(*group, strict=True)) for group in groups]

    def _ways(self, column: SheetColumn) -> list[Reading]:
        meaning = column.meaning
        if meaning.kind in COUNTERS:
            ways = product(COUNTED[meaning.kind], (0, -1))
            return [
                Reading(column, meaning.kind, self._sources[name], 1, shift) for name, shift in ways
            ]
        if meaning.kind == "error":
            return [Reading(column, "error", self._sources[name]) for name in ("error", "t-y")]
        return [self._reading(column, *way) for way in product(("b", "theta"), (False, True))]

    def _reading(self, column: SheetColumn, w0: str, after: bool) -> Reading:
        meaning, settings = column.meaning, self._run.settings
        name = source = Meaning(meaning.kind.replace("w0", w0), meaning.number).name
        sign = 1
        if (offset := name.removeprefix("d")) in ("b", "theta"):
            source = name.replace(offset, settings.offset_name)
            sign = 1 if offset == settings.offset_name else -1
        after = meaning.kind in WEIGHTS and (after if meaning.after is None else meaning.after)
        return Reading(column, name, self._sources["new " * after + source], sign, after=after)


def _distinct(ways: Iterator[tuple[Reading, ...]]) -> list[list[Reading]]:
    return [*{tuple(reading[1:] for reading in way): list(way) for way in ways}.values()]


def _agrees(found: Value, expected: Number | None, rounding: Exact, unit: Exact) -> bool:
    if expected is None or isinstance(found, str):
        return expected is None and found == UNDECIDED
    exact = Fraction(expected)
    if found.denominator == 1 and not isinstance(expected, float):
        return abs(found - exact) <= rounding
    return abs(found - exact) <= rounding + NOISE * max(abs(exact), unit)


def _follow(
    sheet: Sheet, run: Run, steps: Iterator[Step], only_corrections: bool, patience: int = 2
) -> Comparison:
    """Go down the sheet until every reading of some column has `patience` differences."""
    truth, unit = _Truth(run), min(1, run.settings.rate)
    groups: list[list[tuple[list[Reading], list[Difference]]]] = [
        [(way, []) for way in ways] for ways in truth.choices(sheet)
    ]
    live = [(group, way, found) for group in groups for way, found in group]
    rows = 0
    for (_, cells), step in zip(sheet.rows, steps, strict=False):
        values, failed = truth(step), False
        for _, way, differences in live:
            for reading in way:
                column, _, source, sign, shift, _ = reading
                found, expected = column.values.get(cells[column.position]), values[source]
                if expected is not None and (shift or sign < 0):
                    expected = expected * sign + shift
                if (
                    found is None
                    or found == expected
                    or _agrees(found, expected, column.rounding, unit)
                ):
                    continue
                differences.append(
                    Difference(rows, column.position, reading, step, found, expected)
                )
                failed = True
        rows += 1
        if failed:
            live = [entry for entry in live if len(entry[2]) < patience]
            if any(
                all(len(found) >= patience for _, found in group) and not _is_vague(group[0][0])
                for group in groups
            ):
                break
    best = [max(group, key=lambda way: _fit(way[1], rows)) for group in groups]
    best = [(way, found) for way, found in best if not (found and _is_vague(way))]
    readings = sorted((each for way, _ in best for each in way), key=lambda r: r.column.position)
    differences = sorted((each for _, found in best for each in found), key=lambda d: d[:2])
    return Comparison(rows, readings, differences[:2], only_corrections)


def _is_vague(way: list[Reading]) -> bool:
    """A column headed `n` or `iteration` that counts nothing we know is ignored, not wrong."""
    return way[0].name == "count"


def _selections(sheet: Sheet, run: Run) -> Iterator[tuple[Iterator[Step], bool]]:
    """The steps that the sheet's rows may stand for, and whether they are only corrections."""
    numbered = [
        [column.number(cells) for _, cells in sheet.rows] for column in sheet.of_kind("step")
    ]
    stated = [int(n) for n in numbered[0] if n is not None and 0 < n < NEVER] if numbered else []
    # The second row tells where the sheet starts if the first row's number is the slip.
    for first in dict.fromkeys([1, *stated[:1], *(max(1, n - 1) for n in stated[1:2])]):
        yield _from(run, first, run.steps(first, NEVER)), False
    for first in dict.fromkeys(
        [1, *stated[:1], *(_correction_before(run, n) for n in stated[1:2])]
    ):
        yield _from(run, first, run.corrections(first, NEVER)), True
    if len(stated) == len(sheet.rows) and all(a < b for a, b in pairwise(stated)):
        yield (step for n in stated for step in _from(run, n, run.steps(n, n))), False


def _from(run: Run, first: int, steps: Iterator[Step]) -> Iterator[Step]:
    run.scan_to(Until(first))
    yield from steps


def _correction_before(run: Run, step: int) -> int:
    return max(1, run.state(Until(corrections=run.state(Until(step - 1)).corrections)).step)


def compare(sheet: Sheet, run: Run) -> Comparison:
    tried = []
    for selection, only_corrections in _selections(sheet, run):
        steps = islice(selection, len(sheet.rows))
        comparison = _follow(sheet, run, steps, only_corrections)
        if not comparison.differences and comparison.rows_checked == len(sheet.rows):
            return comparison
        tried.append((comparison, steps))
    best, rest = max(tried, key=lambda pair: pair[0].fit)
    return best._replace(rows_checked=best.rows_checked + sum(1 for _ in rest))


def matches(sheet: Sheet, run: Run, rows: int) -> bool:
    """Whether some reading finds no difference, with the run lasting for so many rows at least."""
    selections = _selections(sheet, run)
    tried = (_follow(sheet, run, steps, only, patience=1) for steps, only in selections)
    return any(not each.differences and each.rows_checked >= rows for each in tried)
