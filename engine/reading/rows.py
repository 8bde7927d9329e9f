"""A table's chosen columns as a dataset, for training or new. No row is dropped without a word."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.jobs import stop_if_cancelled
from engine.base.numbers import show, unscale
from engine.base.words import counted, listed, quoted
from engine.data.dataset import UNKNOWN, Dataset, Origin, sides_for
from engine.reading.decimals import decimal_mark, scaled_column
from engine.reading.labels import NONE, YES_OR_NO, is_yes_or_no, sides_of
from engine.reading.layout import MISSING, fold
from engine.reading.table import TextColumn, TextTable

SKIP = "--skip-incomplete leaves such rows out"
MANY_CELLS = 15_000  # enough to be worth importing NumPy for

Inputs = dict[TextColumn, tuple[str, ...]]  # each with all that it may hold, if it holds words


class Selection(NamedTuple):
    inputs: Inputs
    targets: list[TextColumn]
    sides: Mapping[object, int]  # of each class, UNKNOWN if left out; none where there are values
    unused: list[TextColumn]
    needs_class: bool  # whether a row without one is incomplete
    keeps_others: bool = False  # the rows of classes that were left out

    @property
    def has_values(self) -> bool:
        return bool(self.targets) and not self.sides


def refuse_ragged(table: TextTable, choices: Mapping[str, str]) -> None:
    if table.ragged and not (choices.get("skip-incomplete") == "on" and table.lines):
        line, length = table.ragged[0]
        raise InputError(
            f"{table.name}, line {line}: {counted(length, 'cell')} where other rows have "
            f"{table.width}. Mend the line, or start it with # if it is a comment; {SKIP}.",
            "skip-incomplete",
        )


def read_rows(
    table: TextTable, chosen: Selection, origin: Origin, choices: Mapping[str, str]
) -> tuple[Dataset, str]:
    """The rows, with their inputs yet to be named; and a sentence on what was left out."""
    columns, sides, others = chosen.inputs, [UNKNOWN] * len(table.lines), set[int]()
    if chosen.has_values:  # they are read as inputs are
        if choices.get("classes", NONE) != NONE:
            problem = "--classes: these targets are values, not classes; drop it."
            raise InputError(problem, "classes")
        columns = columns | {t: YES_OR_NO if is_yes_or_no(t) else () for t in chosen.targets}
    elif chosen.targets:
        sides = sides_of(table, target := chosen.targets[0], chosen.sides)
        if UNKNOWN in sides and not chosen.keeps_others:
            others = {row for row, side in enumerate(sides) if side == UNKNOWN}
            others -= {row for row, _ in _gaps(target, is_input=False)}
    if len(others) == len(sides):
        raise InputError(f"{table.name} has no rows of the classes learned.", "test")

    required = [*columns, *chosen.targets] if chosen.needs_class else [*columns]
    gaps = [(*gap, c) for c in required for gap in _gaps(c, c in columns) if gap[0] not in others]
    if gaps and choices.get("skip-incomplete") != "on":
        raise _missing(table, others, *min(gaps, key=lambda gap: (gap[0], gap[2].index))[1:])
    if dropped := others | {row for row, _, _ in gaps}:
        keep = [row not in dropped for row in range(len(sides))]
        columns = {column.only(keep): words for column, words in columns.items()}
        had_two_classes, sides = len({*sides} - {UNKNOWN}) > 1, list(compress(sides, keep))
        if not sides:
            raise InputError(f"{table.name}: no complete row is left; fill in the gaps.", "inputs")
        if had_two_classes and len({*sides} - {UNKNOWN}) < 2 and not chosen.keeps_others:
            problem = f"{table.name}: only one class has complete rows; fill in the others."
            raise InputError(problem, "classes")

    rows, places = _numbers(table, columns, choices.get("decimal"))
    data = Dataset(table.name, (), rows, sides, origin, places, lines=next(iter(columns)).lines)
    if chosen.has_values:
        data = _with_values_as_classes(data, len(chosen.targets))
    incomplete = {table.lines[row] for row, _, _ in gaps} | {line for line, _ in table.ragged}
    return data, _left_out(table, chosen.unused, len(others), sorted(incomplete))


def _gaps(column: TextColumn, is_input: bool) -> Iterator[tuple[int, str]]:
    """Each row that has no value, and its cell. A lone dash is a gap in an input, but a class."""
    text, row, position = column.text, 0, 0
    dash = "|-" if is_input else ""
    for gap in re.finditer(rf"\n(?!-?+[0-9])({MISSING}{dash})(?=\n)", f"\n{text}\n"):
        row, position = row + text.count("\n", position, gap.start()), gap.start()
        yield row, gap[1]


def _missing(table: TextTable, others: set[int], cell: str, column: TextColumn) -> InputError:
    place = column.only([row not in others for row in range(len(table.lines))]).place_of(cell)
    written = f" ({quoted(cell)})" if cell else ""
    return InputError(
        f"{table.name}, {place}: the value is missing{written}. Fill it in; {SKIP}.",
        "skip-incomplete",
    )


def _numbers(
    table: TextTable, columns: Inputs, mark: str | None
) -> tuple[list[tuple[int, ...]], int]:
    """The rows as whole numbers, and the decimal places that they all stand for."""
    numeric = [column for column, words in columns.items() if not words]
    mark = mark or decimal_mark(
        [column.text for column in numeric],
        table.delimiter,
        lambda nth, cell: f"{table.name}, {numeric[nth].place_of(cell)}",
    )
    scaled: list[tuple[list[int], int]] = []
    for column, words in columns.items():
        stop_if_cancelled()
        scaled += _indicators(table, column, words) if words else [_decimals(table, column, mark)]
    places = max(own for _, own in scaled)
    for values, own in scaled:
        if own < places:
            values[:] = map((10 ** (places - own)).__mul__, values)
    return list(zip(*(values for values, _ in scaled), strict=True)), places


def _decimals(table: TextTable, column: TextColumn, mark: str) -> tuple[list[int], int]:
    try:
        return scaled_column(column.text, mark, len(column.lines) * table.width > MANY_CELLS)
    except ValueError as error:
        cell, reason = error.args
        remedy = "To do without the column, choose others with --inputs."
        if cell == column.sample[0] and not table.has_header:
            remedy = "If this line is the header, say so with --header."
        problem = f"{table.name}, {column.place_of(cell)}: {reason} {remedy}"
        raise InputError(problem, "inputs") from None


def with_inputs(words: Sequence[str]) -> Sequence[str]:
    """The words that get an input each. Of two, the second is enough."""
    return words[1:] if len(words) == 2 else words


def _indicators(
    table: TextTable, column: TextColumn, words: Sequence[str]
) -> list[tuple[list[int], int]]:
    folded, cells = {cell: fold(cell) for cell in column.distinct}, column.cells()
    for cell, word in folded.items():
        if word not in words:
            raise InputError(
                f"{table.name}, {column.place_of(cell)}: {quoted(cell)} is not in the training "
                f"data, which has {listed([*map(quoted, words)], 6)}; correct it."
            )
    return [([int(folded[cell] == word) for cell in cells], 0) for word in with_inputs(words)]


def _with_values_as_classes(data: Dataset, count: int) -> Dataset:
    """Each row ends in so many targets. Each combination of them that occurs is a class."""
    scaled = sorted({row[-count:] for row in data.rows})
    side_of = dict(zip(scaled, sides_for(len(scaled), count), strict=True))
    targets = tuple(tuple(unscale(t, data.places) for t in each) for each in scaled)
    return replace(
        data,
        rows=[row[:-count] for row in data.rows],
        sides=[side_of[row[-count:]] for row in data.rows],
        classes=tuple(",".join(map(show, values)) for values in targets),
        targets=targets,
    )


def titles(columns: Iterable[TextColumn]) -> str:
    return listed([column.title for column in columns], 6)


def _left_out(
    table: TextTable, unused: list[TextColumn], others: int, incomplete: list[int]
) -> str:
    parts = [titles(unused), f"{counted(others, 'row')} of other classes" if others else ""]
    kinds = "incomplete row", "title or comment line", "margin note"
    for noun, lines in zip(kinds, (incomplete, table.passed_over, table.annotated), strict=True):
        parts.append(f"{counted(len(lines), noun)} (line {listed(lines, 3)})" if lines else "")
    return f" Left out: {'; '.join(filter(None, parts))}." if any(parts) else ""
