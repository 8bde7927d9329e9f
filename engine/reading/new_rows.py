"""Rows to test or to classify, read with the training data's columns and classes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.base.errors import InputError
from engine.base.words import counted, listed, quoted
from engine.data.dataset import Dataset, Origin, Schema, SchemaColumn
from engine.reading.dialects import data_grid
from engine.reading.files import File
from engine.reading.grid import COMMENT
from engine.reading.labels import SHOWN_SIDES, are_shown, class_key, classes_in
from engine.reading.layout import fold, tidy
from engine.reading.looks import is_id
from engine.reading.rows import Selection, read_rows, refuse_ragged, titles
from engine.reading.table import TextColumn, TextTable, read_table
from engine.reading.typed_rows import typed_columns

Match = tuple[list[TextColumn], list[TextColumn]]  # the inputs, and the targets if there are any


def new_rows(
    table: TextTable, origin: Origin, training: Dataset, choices: Mapping[str, str], for_test: bool
) -> Dataset:
    """Test rows need classes, and those of classes that were not learned are left out."""
    refuse_ragged(table, choices)
    is_typed = origin.kind == "typed"
    schema = training.schema or _plain_schema(training)
    if are_shown(schema.sides):  # where the classes are 0 and 1, -1 is low as well; and the like
        schema = schema._replace(sides=SHOWN_SIDES)
    if is_typed:
        found, targets = _as_typed(table, training)
        inputs = dict.fromkeys(found, tuple[str, ...]())
    else:
        match = _by_index(table, schema) or _by_name(table, schema)
        found, targets = match or _by_position(table, schema, training)
        inputs = {column: own.words for column, own in zip(found, schema.inputs, strict=True)}
    targets = [column for column in targets if column in table.filled]
    if for_test and not targets:
        problem = f"--test: {table.name} has no column of classes to score against"
        raise InputError(f"{problem}; to classify its rows, use perceptron predict.", "test")
    if len(targets) not in (0, training.target_count):
        has = f"{table.name} has {counted(len(targets), 'target')} to a row"
        raise InputError(f"{has}, but {training.name} has {training.target_count}; give as many.")

    unused = [column for column in table.filled if column not in inputs and column not in targets]
    chosen = Selection(inputs, targets, schema.sides, unused, for_test, keeps_others=not for_test)
    data, left_out = read_rows(table, chosen, origin, choices)
    used = titles(inputs) + (f"; classes in {titles(targets)}" if targets else "")
    note = f"{table.name}: {counted(len(data.rows), 'row')}; inputs {used}.{left_out}"
    return replace(
        data,
        inputs=training.inputs,
        classes=data.classes or training.classes,
        targets=data.targets or training.targets,
        notes=() if is_typed else (note,),
    )


def table_of_words(file: File, inputs: Sequence[SchemaColumn]) -> TextTable:
    """For inputs that are all words. With no numbers to show a header, the known words do."""
    known = {word for column in inputs for word in column.words}
    has_lone_words = any(fold(line.strip('" ')) in known for line in file.lines)
    grid = data_grid(file, "\t" if has_lone_words else "")
    rows = [(n, tidy(cells)) for n, cells in grid.records() if tidy(cells)]
    rows = [(n, cells) for n, cells in rows if not COMMENT.match(cells[0])]
    headings = {fold(column.heading) for column in inputs} - known - {""}
    header_line = next((n for n, cells in rows if headings & {*map(fold, cells)}), 0)
    body = [(n, cells) for n, cells in rows if n > header_line]
    if {len(cells) for _, cells in body} != {1}:
        starts_with_row = rows and known & {*map(fold, rows[0][1])}
        return read_table(data_grid(file), header_line or (0 if starts_with_row else None))
    heading, words = dict(rows).get(header_line, [""])[0], "\n".join(x for _, (x,) in body)
    column = TextColumn(0, heading, words, [n for n, _ in body])
    return TextTable(file.name, [column], passed_over=[n for n, _ in rows if n < header_line])


def _plain_schema(data: Dataset) -> Schema:
    """For data that came from no file: its inputs, and then its classes."""
    inputs = tuple(SchemaColumn(position, name) for position, name in enumerate(data.inputs))
    sides = SHOWN_SIDES
    if data.classes:
        sides = dict(zip(map(class_key, data.classes), data.class_sides, strict=True))
    return Schema(inputs, (SchemaColumn(data.width, "t"),), data.width + 1, sides)


def _as_typed(table: TextTable, training: Dataset) -> Match:
    inputs, targets = typed_columns(table)
    if len(inputs) != training.width:
        raise InputError(
            f"The typed rows have {counted(len(inputs), 'input')}, but {training.name} has "
            f"{training.width}: {listed(training.inputs, 6)}. Give each row as many."
        )
    return inputs, targets


def _by_index(table: TextTable, schema: Schema) -> Match | None:
    """A sparse file's indices mean what the training file's do. One that it lacks is all 0."""
    if table.first_index is None:
        return None
    *columns, target = table.columns
    given, zeros = dict(enumerate(columns, table.first_index)), "\n".join("0" * len(table.lines))
    first = table.first_index if schema.first_index is None else schema.first_index
    indices = (first + column.position for column in schema.inputs)
    inputs = [given.get(i) or TextColumn(i, f"index {i}", zeros, table.lines) for i in indices]
    return inputs, [target]


def _by_name(table: TextTable, schema: Schema) -> Match | None:
    named = {column.name: column for column in table.columns if column.name}
    names = [fold(column.heading) or f"x{n}" for n, column in enumerate(schema.inputs, 1)]
    missing = [name for name in names if name not in named]
    if len(missing) == len(names) or len(set(names)) < len(names):
        return None
    if missing:
        has = listed([quoted(column.heading) for column in named.values()], 8)
        raise InputError(
            f"{table.name} has no column {listed([*map(quoted, missing)], 4, 'or')}, which the "
            f"neuron learned from; it has {has}. Give it the training data's headings."
        )
    inputs = [named[name] for name in names]
    targets = [named[name] for each in schema.targets if (name := fold(each.heading)) in named]
    rest = [*{*table.filled} - {*inputs}]
    if not targets and len(rest) == 1 and classes_in(rest[0]).keys() <= schema.sides.keys():
        targets = rest
    return inputs, targets


def _by_position(table: TextTable, schema: Schema, training: Dataset) -> Match:
    filled, count = table.filled, len(schema.inputs)
    positions = [column.position for column in schema.inputs]
    aims = [column.position for column in schema.targets]
    if len(filled) == schema.width:
        return [filled[p] for p in positions], [filled[p] for p in aims if p < len(filled)]
    if len(filled) > count and is_id(table, filled[0]):
        filled = filled[1:]
    if len(filled) == count:
        return filled, []
    end = 0 if aims == [0] else -1
    if len(filled) == count + 1 and classes_in(filled[end]).keys() <= schema.sides.keys():
        return [column for column in filled if column != filled[end]], [filled[end]]
    if aims and len(table.filled) == schema.width - len(aims):
        return [table.filled[p - sum(p > at for at in aims)] for p in positions], []
    raise InputError(
        f"{table.name} has {counted(len(table.filled), 'column')}, but {training.name} has "
        f"{counted(count, 'input')}: {listed(training.inputs, 6)}. Give those, by name or in that "
        "order, with or without the class."
    )
