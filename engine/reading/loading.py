"""The way from a file or typed rows to a table, and from there to a dataset."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from engine.base.errors import InputError
from engine.base.numbers import plain
from engine.base.words import counted
from engine.data.dataset import Dataset, Origin
from engine.reading.dialects import data_grid
from engine.reading.files import read_file
from engine.reading.labels import are_shown
from engine.reading.new_rows import new_rows, table_of_words
from engine.reading.rows import refuse_ragged
from engine.reading.sources import EXAMPLE, HEADER, Purpose, rows_origin
from engine.reading.table import TextColumn, TextTable, read_table
from engine.reading.training_rows import training_rows
from engine.reading.typed_rows import typed_columns, typed_table


@contextmanager
def _no_collecting() -> Iterator[None]:
    """Millions of new tuples would set off the cycle collector again and again, for nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_no_collecting()
def open_table(origin: Origin) -> TextTable:
    if origin.kind == "typed":
        return typed_table(origin.word)
    choices = dict(origin.choices)
    grid = data_grid(read_file(origin.word, choices.get("encoding"), choices.get("sheet")))
    header_line = HEADER.parse(choices.get("header", "")) if grid.first_index is None else 0
    table = read_table(grid, header_line)
    if "labels" in choices:
        table.columns.append(_labels(table, choices))
    return table


def _labels(table: TextTable, choices: Mapping[str, str]) -> TextColumn:
    """A last column of classes, from the file that --labels names."""
    if "target" in choices:
        raise InputError("--labels and --target both say where the classes are; give one.")
    refuse_ragged(table, {})  # such a row would put every later label out of step
    file = read_file(rows_origin(choices["labels"]).word, choices.get("encoding"))
    lines = file.lines or [" ".join(row) for row in file.cells]
    labels = [plain(line).strip(' \t",;') for line in lines if line.strip()[:1] not in ("", "#")]
    if len(labels) == 1:  # all on one line
        labels = labels[0].replace(",", " ").split()
    if len(labels) == len(table.lines) + 1 and labels[0] not in labels[1:]:  # a heading
        del labels[0]
    if len(labels) != len(table.lines):
        raise InputError(
            f"--labels: {file.name} has {counted(len(labels), 'label')}, but {table.name} has "
            f"{counted(len(table.lines), 'row')}; give one for each."
        )
    return TextColumn(len(table.columns), "label", "\n".join(labels), table.lines)


@_no_collecting()
def from_table(table: TextTable, origin: Origin, purpose: Purpose) -> Dataset:
    if origin.kind == "file":
        return training_rows(table, origin, purpose)
    inputs, targets = typed_columns(table)
    if purpose.needs_classes and "" in (classes := targets[0].cells()):
        row = classes.index("") + 1
        raise InputError(f"Row {row} has no class. Rows are typed as in {EXAMPLE}.", "data")
    named = ("inputs", f"1-{len(inputs)}"), ("target", ",".join(t.heading for t in targets))
    data = training_rows(table, origin._replace(choices=(*named, *origin.choices)), purpose)
    if data.schema and are_shown(data.schema.sides):
        data = replace(data, classes=None, targets=())
    return replace(data, origin=origin, lines=(), notes=data.notes if data.classes else ())


@_no_collecting()
def load_new(word: str, training: Dataset, choices: Mapping[str, str], for_test: bool) -> Dataset:
    """Rows from a file or typed, read as the training data was."""
    origin = rows_origin(word)
    own = {name: text for name, text in choices.items() if name in ("encoding", "decimal")}
    if "sheet" in choices and training.origin.kind != "file":
        own["sheet"] = choices["sheet"]
    inputs = training.schema.inputs if training.schema else ()
    if origin.kind == "file" and inputs and all(column.words for column in inputs):
        file = read_file(origin.word, own.get("encoding"), own.get("sheet"))
        table = table_of_words(file, inputs)
    else:
        table = open_table(origin._replace(choices=tuple(own.items())))
    return new_rows(table, origin, training, choices, for_test)
