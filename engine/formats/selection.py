"""Chooses a table's target, classes and inputs. No row is dropped or changed without a word."""

import csv
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from unicodedata import normalize

from engine.dataset import Dataset, numbered_inputs
from engine.errors import InputError, suggestion
from engine.formats.decimals import decimal_mark, looks_numeric, scaled_column
from engine.formats.table import MISSING, Table, is_missing, is_value
from engine.numbers import Exact, parse, plain
from engine.words import counted, listed, printable, quoted

TARGET_NAMES = {"t", "target", "label", "class"}
ID_NAMES = {"id", "index"}
SAMPLE_CELLS = 50
SURELY_A_COUNTER = 10  # rows; in a shorter file with no header, 1, 2, 3, 4 may be an input
SKIP = "--skip-incomplete leaves such rows out"


def split_list(text: str) -> list[str]:
    """Items between commas; one that holds a comma itself goes in double quotes."""
    return [
        item.strip()
        for item in next(csv.reader([text.replace("\n", " ")], skipinitialspace=True), [])
    ]


def join_list(items: Sequence[str]) -> str:
    quote = '"'
    return ",".join(
        f'"{item.replace(quote, quote * 2)}"' if {",", quote} & {*item} else item for item in items
    )


def _fold(text: str) -> str:
    return " ".join(normalize("NFC", plain(text)).casefold().split())


def _class_key(label: str) -> Exact | str:
    """Equal for two spellings of one class, such as Yes and yes, or 1 and +1.0."""
    if looks_numeric(label):
        with suppress(InputError):
            return parse(label.replace(",", "."))
    return {"+": 1, "-": -1}.get(label, _fold(label))


class Columns:
    """What each column of a table holds."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.filled = [i for i, text in enumerate(table.columns) if text.strip("\n")]
        self.ids = [i for i in self.filled if self._is_id(i)]
        self.numeric = [i for i in self.filled if self._is_numeric(i)]

    def _is_numeric(self, column: int) -> bool:
        text = self.table.columns[column]
        opening = text.split("\n", SAMPLE_CELLS)[:SAMPLE_CELLS] + text.rsplit("\n", 9)[-9:]
        cells = [cell for cell in opening if not is_missing(cell)]
        return 2 * sum(map(is_value, cells)) >= len(cells) > 0 or (
            not cells and bool(re.search(r"\d", text))
        )

    def _is_id(self, column: int) -> bool:
        table = self.table
        name = _fold(table.header[column])
        if name in ID_NAMES:
            return True
        if not re.fullmatch(r"|#|no\.?|unnamed: \d+", name) or column != self.filled[0]:
            return False
        if not table.has_header and (len(table.lines) < SURELY_A_COUNTER or len(self.filled) < 3):
            return False
        cells = table.cells(column)
        if not all(cell.isascii() and cell.isdigit() and len(cell) < 10 for cell in cells):
            return False
        numbers = list(map(int, cells))
        if table.has_header:  # rows may have been filtered or shuffled since they were numbered
            return len(set(numbers)) == len(numbers)
        return numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))

    def find(self, word: str, option: str) -> int:
        """The column with this name or number."""
        table = self.table
        named = [i for i, name in enumerate(table.header) if name and _fold(name) == _fold(word)]
        if len(named) == 1:
            return named[0]
        if re.fullmatch(r"\d{1,9}", word) and 1 <= int(word) <= len(table.header):
            return int(word) - 1
        problem = "several columns named" if named else "no column"
        names = [printable(name) for name in table.header if name]
        hint = "" if named else suggestion(word, names)
        known = f"a name ({listed(names, conjunction='or')}) or " if names and not named else ""
        raise InputError(
            f"--{option}: {table.name} has {problem} {quoted(word)}."
            + (hint or f" Give {known}a number from 1 to {len(table.header)}."),
            option,
        )

    def find_all(self, text: str) -> list[int]:
        found: list[int] = []
        for word in split_list(text):
            ends = re.fullmatch(r"(\d+) ?- ?(\d+)", plain(word))
            if ends and word not in self.table.header:
                first, last = sorted(self.find(end, "inputs") for end in ends.groups())
                found += range(first, last + 1)
            else:
                found.append(self.find(word, "inputs"))
        if twice := [column for column, times in Counter(found).items() if times > 1]:
            raise InputError(
                f"--inputs: {self.table.title(twice[0])} is there twice; name it once.", "inputs"
            )
        return found

    def classes(self, column: int) -> dict[Exact | str, str]:
        """Each class in a column, in order, with its first spelling."""
        spellings: dict[Exact | str, str] = {}
        for label in dict.fromkeys(self.table.cells(column)):
            if not is_missing(label):
                spellings.setdefault(_class_key(label), label)
        in_order = sorted(spellings, key=lambda key: (isinstance(key, str), key))
        return {key: spellings[key] for key in in_order}

    def target(self, choices: Mapping[str, str]) -> int:
        if "target" in choices:
            return self.find(choices["target"].strip(), "target")
        table, inputs = self.table, self.find_all(choices.get("inputs", ""))
        free = [i for i in self.filled if i not in inputs and i not in self.ids]
        named = [i for i, name in enumerate(table.header) if _fold(name) in TARGET_NAMES]
        named = [i for i in named if i not in inputs]
        if len(named) == 1:
            return named[0]
        if free and not named:
            text = [i for i in free if i not in self.numeric or self._holds_truths(i)]
            last = self.classes(free[-1])
            # A column of names, one for each row, is not the target if the last one can be.
            if len(text) == 1 and (len(last) != 2 or len(self.classes(text[0])) < len(table.lines)):
                return text[0]
            wanted = {_class_key(label) for label in split_list(choices.get("classes", ""))}
            if len(last) == 2 or (wanted and wanted - {"rest"} <= set(last)):
                return free[-1]
            if len(last) == 1 and not text:
                return free[-1]  # which is then refused for having one class
        likely = named or [i for i in free if i not in self.numeric] or free[-1:]
        words = [quoted(table.header[i]) if table.header[i] else str(i + 1) for i in likely]
        raise InputError(
            f"{table.name}: which column holds the classes? Name it with --target"
            + (
                f", such as {listed(words, 4, 'or')}."
                if words
                else ", and leave it out of --inputs."
            ),
            "target",
        )

    def _holds_truths(self, column: int) -> bool:
        return not re.search(r"\d", self.table.columns[column])


def _sides(
    columns: Columns, target: int, wanted: str | None
) -> tuple[dict[Exact | str, int], tuple[str, str]]:
    """The side of each class that is kept, and the names of the two sides."""
    classes, table = columns.classes(target), columns.table
    where = f"{table.title(target)} of {table.name}"
    known = listed([quoted(label) for label in classes.values()], 6)
    if not classes:
        raise InputError(f"{where} is empty; fill it in, or name another with --target.", "target")
    if len(classes) < 2:
        raise InputError(
            f"{where} holds only one class, {known}. Add rows of another, or name a "
            "different column with --target.",
            "target",
        )
    if wanted is None:
        if len(classes) > 2:
            cells = table.cells(target)
            third = sorted(cells.index(label) for label in list(classes.values())[:20])[2]
            low, high = map(printable, list(classes.values())[:2])
            raise InputError(
                f"{table.name}, {table.place(target, third)}: {quoted(cells[third])} is a third "
                f"class; there are {len(classes):,}: {known}. Choose two with --classes LOW,HIGH, "
                f"such as {join_list([low, high])} or rest,{join_list([high])}.",
                "classes",
            )
        keys = list(classes)
    else:
        labels = split_list(wanted)
        keys = [_class_key(label) for label in labels]
        if len(keys) != 2 or keys[0] == keys[1]:
            raise InputError(
                f"--classes: give two different classes as LOW,HIGH, from {known}.", "classes"
            )
        for label, key, may_be_rest in zip(labels, keys, (True, False), strict=True):
            if key not in classes and not (may_be_rest and key == "rest"):
                raise InputError(
                    f"--classes: {where} has no class {quoted(label)}; it has {known}.", "classes"
                )
    lows = [keys[0]] if keys[0] in classes else classes
    return {**dict.fromkeys(lows, -1), keys[1]: 1}, (classes.get(keys[0], "rest"), classes[keys[1]])


def select(table: Table, choices: Mapping[str, str]) -> Dataset:
    """The data that the file options, by flag name, pick from a table."""
    skips = choices.get("skip-incomplete") == "on"
    if table.ragged and (not skips or not table.lines):
        line, length = table.ragged[0]
        raise InputError(
            f"{table.name}, line {line}: {counted(length, 'cell')} where other rows have "
            f"{table.width}. Mend the line, or start it with # if it is a comment; {SKIP}.",
            "skip-incomplete",
        )
    columns = Columns(table)
    target = columns.target(choices)
    inputs = _inputs(columns, target, choices.get("inputs"))
    side_of, names = _sides(columns, target, choices.get("classes"))
    labels = table.cells(target)
    # 0 is a class that was not chosen; None is a missing one.
    by_label = {x: None if is_missing(x) else side_of.get(_class_key(x), 0) for x in set(labels)}
    sides = [by_label[label] for label in labels]
    other_classes = sides.count(0)
    gaps = sorted(
        gap
        for column in (*inputs, target)
        for gap in _gaps(table, column, column != target)
        if sides[gap[0]] != 0
    )
    if gaps and not skips:
        row, column = gaps[0]
        cell = table.cells(column)[row]
        raise InputError(
            f"{table.name}, {table.place(column, row)}: the value is missing"
            f"{f' ({quoted(cell)})' * bool(cell)}. Fill it in; {SKIP}.",
            "skip-incomplete",
        )
    for row, _ in gaps:
        sides[row] = 0
    if not (1 in sides and -1 in sides):
        raise InputError(
            f"{table.name}: only one class has complete rows; fill in the others.", "classes"
        )
    incomplete = sorted({table.lines[row] for row, _ in gaps} | {line for line, _ in table.ragged})
    kept = _keep(table, inputs, sides)
    rows, places = _numbers(kept, inputs, choices.get("decimal"))
    data = Dataset(
        name=table.name,
        inputs=tuple(map(table.title, inputs)),
        rows=rows,
        sides=list(filter(None, sides)),
        places=places,
        classes=(printable(names[0]), printable(names[1])),
        lines=kept.lines,
    )
    unused = [table.title(i) for i in columns.filled if i != target and i not in inputs]
    left_out = [
        listed(unused, 6),
        f"{counted(other_classes, 'row')} of other classes" * bool(other_classes),
        _lines("incomplete row", incomplete),
        _lines("title or comment", table.passed_over),
    ]
    return replace(data, notes=_notes(data, table, inputs, target, left_out))


def _inputs(columns: Columns, target: int, wanted: str | None) -> list[int]:
    table = columns.table
    usable = [i for i in columns.numeric if i != target and i not in columns.ids]
    by_name = {_fold(table.header[column]): column for column in usable}
    if set(by_name) == set(names := numbered_inputs(len(usable))):  # so that x1 is the file's x1
        usable = [by_name[name] for name in names]
    inputs = columns.find_all(wanted) if wanted else usable
    if target in inputs:
        raise InputError(f"--inputs: {table.title(target)} is the target; leave it out.", "inputs")
    if not inputs:
        raise InputError(
            f"{table.name} has no column of numbers left for inputs; add one, or name one with --inputs.",
            "inputs",
        )
    return inputs


def _gaps(table: Table, column: int, numeric: bool) -> list[tuple[int, int]]:
    """The row and column of each missing cell. A dash is a class, but no number."""
    text, gaps, row, position = table.columns[column] + "\n", [], 0, 0
    for gap in re.finditer(f"\n(?![-+]?\\d)(?:{MISSING}{'|-' * numeric})(?=\n)", "\n" + text):
        row += text.count("\n", position, gap.start())
        position = gap.start()
        gaps.append((row, column))
    return gaps


def _keep(table: Table, inputs: list[int], keep: Sequence[int | None]) -> Table:
    if all(keep):
        return table
    columns = [
        "\n".join(compress(table.cells(i), keep)) if i in inputs else ""
        for i in range(len(table.columns))
    ]
    return table._replace(columns=columns, lines=list(compress(table.lines, keep)))


def _numbers(
    table: Table, inputs: list[int], mark: str | None
) -> tuple[list[tuple[int, ...]], int]:
    texts = [table.columns[column] for column in inputs]
    mark = mark or decimal_mark(
        texts, table.delimiter, lambda i, row: f"{table.name}, {table.place(inputs[i], row)}"
    )
    scaled = []
    for column, text in zip(inputs, texts, strict=True):
        try:
            scaled.append(scaled_column(text, mark))
        except ValueError as error:
            cell, reason = error.args
            row = table.cells(column).index(cell)
            header = " If this line is the header, say so with --header." * (
                row == 0 and not table.has_header
            )
            raise InputError(
                f"{table.name}, {table.place(column, row)}: {reason}"
                + (header or " To do without the column, choose others with --inputs."),
                "inputs",
            ) from None
    places = max(own for _, own in scaled)
    for values, own in scaled:
        if own < places:
            values[:] = map((10 ** (places - own)).__mul__, values)
    return list(zip(*(values for values, _ in scaled), strict=True)), places


def _lines(noun: str, lines: list[int]) -> str:
    return f"{counted(len(lines), noun)} (line {listed(lines, 3)})" * bool(lines)


def _notes(
    data: Dataset, table: Table, inputs: list[int], target: int, left_out: list[str]
) -> tuple[str, ...]:
    low, high = data.classes or ("", "")
    used = (
        listed(data.inputs, 6)
        if table.has_header
        else f"column {listed([i + 1 for i in inputs], 6)}"
    )
    note = (
        f"{data.name}: {counted(len(data.rows), 'row')}; inputs {used}; "
        f"target {table.title(target)} ({low} low, {high} high)."
    )
    if any(left_out):
        note += f" Left out: {'; '.join(filter(None, left_out))}."
    first, *others = zip(*data.rows[:SAMPLE_CELLS], strict=True)
    if (
        others
        and not table.has_header
        and min(first) > 1000 * max(max(map(abs, x)) for x in others)
    ):
        return (
            note,
            f"Column {inputs[0] + 1} looks like an id; if it is, leave it out with --inputs.",
        )
    return (note,)
