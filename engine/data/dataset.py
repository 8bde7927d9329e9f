"""Rows, their classes, and where they came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple, TypeVar

from engine.base.arrays import Array, Floats, np
from engine.base.numbers import Exact, places_of, show, unscale

# A row's class is its side. Two classes are LOW and HIGH; any other number of them count from 1.
HIGH, LOW, UNKNOWN = 1, -1, 0  # a new row may have no class
T = TypeVar("T")
TYPED_NAME = "points"


class Origin(NamedTuple):
    kind: Literal["gate", "file", "typed", "generated"]
    word: str  # the DATA argument that loads it again,
    choices: tuple[tuple[str, str], ...] = ()  # with these file options


class SchemaColumn(NamedTuple):
    """A column of a file that the inputs or the classes come from."""

    position: int  # among the columns that hold anything
    heading: str  # empty if the file has no header
    words: tuple[str, ...] = ()  # all that a column of words holds


class Schema(NamedTuple):
    """How a file was read, so that new rows can be read the same way."""

    inputs: tuple[SchemaColumn, ...]
    targets: tuple[SchemaColumn, ...]
    width: int  # the number of columns that hold anything
    sides: Mapping[object, int]  # of each class, UNKNOWN if left out; none where there are values
    left_out: tuple[str, ...] = ()  # columns that might have been inputs
    first_index: int | None = None  # that the first column has in a sparse file


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Inputs are whole numbers, 10**places times their value, so exact runs need only ints."""

    name: str
    inputs: tuple[str, ...]
    rows: Sequence[tuple[int, ...]]
    sides: Sequence[int]
    origin: Origin
    places: int = 0
    classes: tuple[str, ...] | None = None  # their names in order; None for plain low and high
    targets: tuple[tuple[Exact, ...], ...] = ()  # each class as numbers, if all are numbers
    has_values: bool = False  # whether those were read as values to reach, whole numbers or not
    lines: Sequence[int] = ()  # where each row stands in its file
    notes: tuple[str, ...] = ()  # what was used and what was left out
    schema: Schema | None = None
    test: "Dataset | None" = None  # rows to score but not to learn from
    is_edited: bool = False  # then its origin holds the rows, but not the names

    @property
    def width(self) -> int:
        return len(self.inputs)

    @property
    def is_gate(self) -> bool:
        return self.origin.kind == "gate"

    @property
    def has_named_inputs(self) -> bool:
        return self.inputs != numbered_inputs(self.width)

    @property
    def target_count(self) -> int:
        """With several targets to a row, each combination of them is a class."""
        return len(self.targets[0]) if self.targets else 1

    @property
    def has_two_sides(self) -> bool:
        return self.class_sides[0] == LOW

    @property
    def class_sides(self) -> Sequence[int]:
        """The side of each class, in order."""
        return sides_for(len(self.classes), self.target_count) if self.classes else (LOW, HIGH)

    @cached_property
    def class_codes(self) -> tuple[int, ...]:
        """What t is for each class, where each has a neuron: its own number, or else its place."""
        if not self.classes:
            return (0, 1)
        if self.targets and all(t.denominator == 1 and t >= 0 for t, *_ in self.targets):
            return tuple(int(t) for t, *_ in self.targets)
        return tuple(range(1, len(self.classes) + 1))

    def by_side(self, for_classes: Sequence[T], unknown: T) -> list[T]:
        """A list to index with a side, from a value for each class in order."""
        return [unknown, *(for_classes[::-1] if self.has_two_sides else for_classes)]

    def x(self, row: int) -> tuple[Exact, ...]:
        scaled = self.rows[row]
        return tuple([unscale(value, self.places) for value in scaled]) if self.places else scaled

    @cached_property
    def floats(self) -> list[tuple[float, ...]]:
        """Raises OverflowError if a value is beyond floats."""
        unit = 10**self.places
        return [tuple([value / unit for value in row]) for row in self.rows]

    @cached_property
    def array(self) -> Floats:
        """To about 15 digits, for guessing. NaN throughout if floats cannot hold the values."""
        try:
            values = np.fromiter(chain.from_iterable(self.rows), np.float64) / 10.0**self.places
        except OverflowError:
            values = np.full(len(self.rows) * self.width, np.nan)
        return values.reshape(len(self.rows), self.width)

    @cached_property
    def side_array(self) -> Array:
        return np.array(self.sides, np.int8 if self.has_two_sides else np.int32)

    @cached_property
    def largest(self) -> int:
        """The size of the largest scaled value, and at least 1."""
        return max(1, max(map(max, self.rows)), -min(map(min, self.rows)))

    def only(self, rows: Sequence[int]) -> "Dataset":
        return replace(
            self,
            rows=[self.rows[row] for row in rows],
            sides=[self.sides[row] for row in rows],
            lines=[self.lines[row] for row in rows] if self.lines else (),
        )


def sides_for(classes: int, targets: int = 1) -> Sequence[int]:
    return (LOW, HIGH) if (classes, targets) == (2, 1) else range(1, classes + 1)


def numbered_inputs(count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, count + 1))


def typed_points(
    points: Sequence[Sequence[Exact]], sides: Sequence[int], like: Dataset | None = None
) -> Dataset:
    """Rows that live in no file, with the classes of `like`. Their DATA argument is the rows."""
    places = max(places_of(value) for point in points for value in point)
    labels = {HIGH: ":1", LOW: ":0", UNKNOWN: ""}
    if like and like.classes:
        labels |= zip(like.class_sides, (f":{name}" for name in like.classes), strict=True)
    pairs = zip(points, sides, strict=True)
    word = " ".join(",".join(map(show, point)) + labels[side] for point, side in pairs)
    return Dataset(
        name=TYPED_NAME,
        inputs=numbered_inputs(len(points[0])),
        rows=[tuple(int(value * 10**places) for value in point) for point in points],
        sides=list(sides),
        origin=Origin("typed", word),
        places=places,
        classes=like.classes if like else None,
        targets=like.targets if like else (),
        has_values=bool(like and like.has_values),
    )
