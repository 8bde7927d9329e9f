"""Rows that are being edited by hand, with every earlier version kept for undoing."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import floor, log10
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.numbers import Exact, parse, show
from engine.base.words import counted, listed, quoted
from engine.data.dataset import HIGH, Dataset, typed_points
from engine.learning.preparing import prepare
from engine.learning.problem import Problem, adapted
from engine.reading.labels import SHOWN_SIDES, class_key
from engine.reading.layout import fold

MAX_EDITED_ROWS, MAX_EDITED_INPUTS = 1000, 20


class Point(NamedTuple):
    x: tuple[Exact, ...]
    kind: int  # its class's place among all


def table_of(data: Dataset, classes: tuple[str, ...]) -> list[list[str]]:
    """A header and the rows."""
    target, count = "class", data.target_count
    while any(fold(name).startswith(target) for name in data.inputs):
        target += "_"
    headings = [f"{target}{k + 1}" for k in range(count)] if count > 1 else [target]
    labels = data.by_side([name.split(",", count - 1) for name in classes], [])
    rows = ([*map(show, data.x(row)), *labels[side]] for row, side in enumerate(data.sides))
    return [[*data.inputs, *headings], *rows]


class Draft:
    """Each change makes a new problem. One that would be refused changes nothing."""

    def __init__(self, problem: Problem) -> None:
        settings = problem.settings
        _, encoding, rows = prepare(problem.source, settings.with_rows_as_given())
        if len(rows.rows) > MAX_EDITED_ROWS or rows.width > MAX_EDITED_INPUTS:
            limit = f"{MAX_EDITED_ROWS:,} rows of {MAX_EDITED_INPUTS} inputs"
            raise InputError(f"The editor takes {limit}; edit the file itself.")
        test = problem.source.test
        self._data, self._settings, self._test = rows, settings, test and encoding.apply(test)
        kinds = rows.by_side(range(len(rows.class_sides)), 0)
        points = tuple(Point(rows.x(n), kinds[side]) for n, side in enumerate(rows.sides))
        self._versions, self.cursor = [(points, problem, 0)], 0

    @property
    def points(self) -> tuple[Point, ...]:
        return self._versions[-1][0]

    @property
    def problem(self) -> Problem:
        return self._versions[-1][1]

    @property
    def is_changed(self) -> bool:
        return len(self._versions) > 1

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._data.inputs

    @property
    def labels(self) -> tuple[str, ...]:
        return self._data.classes or self._settings.codes

    def usual_nudge(self, column: int) -> Exact:
        """A round tenth or so of an input's range; the same both ways if the ranges are alike."""
        columns = list(zip(*(point.x[:2] for point in self._versions[0][0]), strict=True))
        spans = [Fraction(max(values) - min(values)) for values in columns]
        are_alike = max(spans) <= 5 * min(spans) or not min(spans)
        span = (max(spans) if are_alike else spans[column]) or Fraction(10)
        power = Fraction(10) ** floor(log10(span.numerator) - log10(span.denominator) - 1 + 1e-9)
        return power * 5 if span >= 30 * power else power

    def _become(self, points: Sequence[Point], cursor: int) -> None:
        if not 1 <= len(points) <= MAX_EDITED_ROWS:
            raise InputError(f"There must be from 1 to {MAX_EDITED_ROWS:,} rows.")
        sides = [self._data.class_sides[point.kind] for point in points]
        data = typed_points([point.x for point in points], sides, self._data)
        data = replace(data, inputs=self.inputs, test=self._test)
        data = replace(data, schema=self._data.schema, is_edited=True)
        self._versions.append((tuple(points), adapted(data, self._settings), self.cursor))
        self.cursor = max(0, min(cursor, len(points) - 1))

    def _splice(self, count: int, *points: Point, move: int = 0) -> None:
        at = self.cursor
        self._become([*self.points[:at], *points, *self.points[at + count :]], at + move)

    def undo(self) -> None:
        if self.is_changed:
            self.cursor = self._versions.pop()[2]

    def add(self, text: str) -> None:
        here = self.points[self.cursor]
        self._splice(1, here, self._read(text, here.kind), move=1)

    def retype(self, text: str) -> None:
        self._splice(1, self._read(text, self.points[self.cursor].kind))

    def delete(self) -> None:
        self._splice(1)

    def flip(self) -> None:
        point = self.points[self.cursor]
        self._splice(1, point._replace(kind=(point.kind + 1) % len(self.labels)))

    def nudge(self, column: int, amount: Exact) -> None:
        point = self.points[self.cursor]
        x = tuple(value + amount if i == column else value for i, value in enumerate(point.x))
        self._splice(1, point._replace(x=x))

    def move(self, way: int) -> None:
        points, here, there = [*self.points], self.cursor, self.cursor + way
        if 0 <= there < len(points):
            points[here], points[there] = points[there], points[here]
            self._become(points, there)

    def as_typed(self) -> str:
        point = self.points[self.cursor]
        data, label = self._data, self.labels[point.kind]
        if data.has_two_sides and not data.targets:
            label = str(self._settings.coded(data.class_sides[point.kind]))
        return f"{','.join(map(show, point.x))}:{label}"

    def _read(self, text: str, usual_kind: int) -> Point:
        numbers, _, label = (part.strip() for part in text.partition(":"))
        x = tuple(map(parse, numbers.strip("()").replace(",", " ").split()))
        if len(x) != len(self.inputs):
            example = ",".join("1" * len(self.inputs))
            raise InputError(
                f"Give {counted(len(self.inputs), 'input')} and a class, as in {example}:0."
            )
        return Point(x, self._kind(label) if label else usual_kind)

    def _kind(self, label: str) -> int:
        data = self._data
        if self.problem.wiring.has_own_targets:
            values = tuple(map(parse, label.split(",")))
            if len(values) != data.target_count:
                raise InputError(f"Give {counted(data.target_count, 'target')} after the colon.")
            if values not in data.targets:
                names = (*self.labels, ",".join(map(show, values)))
                self._data = replace(data, classes=names, targets=(*data.targets, values))
            return self._data.targets.index(values)
        shown = {key: int(side == HIGH) for key, side in SHOWN_SIDES.items() if data.has_two_sides}
        kinds = shown | {class_key(name): kind for kind, name in enumerate(self.labels)}
        if class_key(label) not in kinds:
            known = "1 or 0" if data.has_two_sides else listed(self.labels, 6, "or")
            raise InputError(f"{quoted(label)} is not a class; write {known}.")
        return kinds[class_key(label)]

    def table(self) -> list[list[str]]:
        """A header and the rows, such that reading them gives the same two sides."""
        data = self.problem.source if self.is_changed else self._data
        if data.has_two_sides and not self.problem.wiring.has_own_targets:
            low, high = ((isinstance(key, str), key) for key in map(class_key, self.labels))
            if low > high or len(set(data.sides)) < 2:
                return table_of(data, self._settings.codes)
        return table_of(data, data.classes or self._settings.codes)
