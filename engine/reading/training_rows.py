"""From a table to the data to learn from, with a note of what was used."""

from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from functools import partial

from engine.base.errors import InputError
from engine.base.words import class_title, counted, listed, printable
from engine.data.dataset import Dataset, Origin, Schema, SchemaColumn
from engine.reading import labels
from engine.reading.labels import MOST_UNASKED, NONE, SHOWN_SIDES, YES_OR_NO, Classes
from engine.reading.looks import Content
from engine.reading.roles import Roles, as_ranges
from engine.reading.rows import Inputs, Selection, read_rows, refuse_ragged, titles, with_inputs
from engine.reading.sources import Purpose
from engine.reading.table import TextColumn, TextTable


def training_rows(table: TextTable, origin: Origin, purpose: Purpose) -> Dataset:
    """The data that the origin's file options pick from this table."""
    choices = dict(origin.choices)
    refuse_ragged(table, choices)
    roles = Roles(table, choices)
    target = roles.target() if purpose.needs_classes else roles.optional_target(purpose.weights)
    targets = roles.given_targets or [target] if target else []
    inputs = {column: roles.words_in(column) for column in roles.inputs(target)}
    notes = _about_words(inputs)
    if constant := roles.constant_input([*inputs]):
        if not purpose.fixed:
            del inputs[constant]
            notes.append(
                f"Left out: {constant.title} is always {constant.sample[0]}, so it is the offset's "
                "constant input, which the neuron has anyway. --fixed or --inputs keeps it."
            )
        # So that the command that reopens it reads the same columns, whatever --fixed is by then.
        origin = origin._replace(choices=(*origin.choices, ("inputs", as_ranges(inputs))))

    classes = _classes(table, targets, choices.get("classes", ""), purpose)
    unused = [c for c in table.filled if c not in inputs and c not in (constant, *targets)]
    needs_class = purpose.needs_classes or choices.get("skip-incomplete") == "on"
    chosen = Selection(inputs, targets, classes.sides, unused, needs_class)
    data, left_out = read_rows(table, chosen, origin, choices)

    position = partial(bisect_left, [column.index for column in table.filled])
    schema = Schema(
        tuple(SchemaColumn(position(c.index), c.heading, words) for c, words in inputs.items()),
        tuple(SchemaColumn(position(c.index), c.heading) for c in targets),
        len(table.filled),
        classes.sides,
        tuple(column.title for column in unused if roles.contents[column] != Content.ID),
        table.first_index,
    )
    return replace(
        data,
        inputs=tuple(name for each in inputs.items() for name in _input_names(*each)),
        classes=data.classes or classes.names or None,
        targets=data.targets or classes.targets,
        has_values=chosen.has_values,
        notes=(_used(table, chosen, classes, data) + left_out, *notes),
        schema=schema,
    )


def _classes(table: TextTable, targets: list[TextColumn], wanted: str, purpose: Purpose) -> Classes:
    """`wanted` is the value of --classes. There are none where the targets are values."""
    if not targets:
        return labels.made_up_classes(wanted) if wanted else Classes(SHOWN_SIDES, ())
    if wanted == NONE and not (purpose.takes_values or targets[1:]):
        raise InputError("--classes: values need a smooth --activation, such as linear.")
    is_open = purpose.takes_values and not wanted
    if targets[1:] or wanted == NONE or (is_open and labels.has_fraction(targets[0])):
        return Classes({}, ())
    return labels.choose_classes(table, targets[0], wanted)


def _input_names(column: TextColumn, words: tuple[str, ...]) -> list[str]:
    if words in ((), YES_OR_NO):
        return [column.title]
    return [f"{column.title}={printable(word)}" for word in with_inputs(words)]


def _about_words(inputs: Inputs) -> list[str]:
    of_words = (each for each in inputs.items() if each[1] not in ((), YES_OR_NO))
    names = [name for each in of_words for name in _input_names(*each)]
    return [f"Words became inputs that are 1 where {listed(names, 6)}, else 0."] if names else []


def _used(table: TextTable, chosen: Selection, classes: Classes, data: Dataset) -> str:
    used = titles(chosen.inputs)
    if not table.has_header:
        used = f"column {listed([column.index + 1 for column in chosen.inputs], 6)}"
    if chosen.has_values:
        about = "with an output for each" if chosen.targets[1:] else "as values"
    elif len(classes.names) == 2:
        about = "({} low, {} high)".format(*classes.names)
    else:
        counts = Counter(data.sides)
        named = enumerate(map(class_title, classes.names), 1)
        each = [f"{counts[side]:,} in {name}" for side, name in named]
        about = f"with {len(each)} classes ({listed(each, MOST_UNASKED)})"
    aim = f"target {titles(chosen.targets)} {about}" if chosen.targets else "no classes"
    return f"{table.name}: {counted(len(data.rows), 'row')}; inputs {used}; {aim}."
