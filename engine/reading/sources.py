"""What a DATA argument stands for: a gate, generated data, typed rows or a file."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from engine.base.errors import InputError, suggestion
from engine.base.numbers import plain
from engine.base.options import SWITCH, Option, whole_numbers
from engine.base.words import printable, quoted
from engine.data.dataset import Dataset, Origin
from engine.data.gates import GATES, gate, names_gate
from engine.data.generators import GENERATORS, generate

EXAMPLE = '"3,3:1 4,3:1 1,1:-1"'
_START_OF_ROWS = r"\s*\(?[-+]?\.?\d[-+\d./eE]*\s*([,:]|$|\s[-+.\d])"
DECIMAL = Option(
    "decimal",
    "The decimal mark, where it is in doubt.",
    choices=("point", "comma"),
    unset="as written",
)
HEADER = Option(
    "header",
    "The header's line; 0 if there is none.",
    "LINE",
    whole_numbers(0, 10**6),
    unset="automatic",
)
FILE_OPTIONS = (
    Option("target", "The column of classes, or several.", "COL", unset="automatic"),
    Option("inputs", "Names, numbers or ranges such as 2-10.", "COL,COL,...", unset="all numbers"),
    Option("classes", "The classes, in order; one may be 'rest'.", "A,B,...", unset="all"),
    Option("skip-incomplete", "Leave out rows with missing values.", choices=SWITCH),
    HEADER,
    DECIMAL,
    Option("encoding", "The text's encoding.", "NAME", unset="UTF-8"),
    Option("sheet", "The sheet of a workbook.", "NAME", unset="the only one"),
    Option("labels", "A file of classes, one to a line.", "FILE", unset="none"),
)
FOR_ANY_FILE = ("encoding", "decimal", "sheet", "skip-incomplete")
READS_AGAIN = ("encoding", "sheet", "header", "labels")  # the options that `open_table` heeds


class Purpose(NamedTuple):
    """What the settings and the command imply about a table."""

    fixed: bool = False  # then a constant column is a real input
    needs_classes: bool = True
    weights: int | None = None  # how many one neuron was given
    takes_values: bool = False  # whether targets with a fraction are values, and not classes


def file_choices(typed: Mapping[str, str]) -> dict[str, str]:
    """The file options that were given a value."""
    given = {option.name: typed.get(option.name, "") for option in FILE_OPTIONS}
    if given["skip-incomplete"] == "off":
        del given["skip-incomplete"]
    given["decimal"] = DECIMAL.parse(given["decimal"]) or ""
    return {name: text for name, text in given.items() if text.strip()}


def is_built_in(word: str) -> bool:
    return names_gate(word) or word.lower() in GENERATORS


def origin_of(word: str, other_words: Iterable[str] = ()) -> Origin:
    """`other_words` may be offered for a typo."""
    if is_built_in(word):
        return Origin("gate" if names_gate(word) else "generated", word.lower())
    return rows_origin(word, [*GATES, *GENERATORS, *other_words])


def rows_origin(word: str, other_words: Iterable[str] = ()) -> Origin:
    """For a word that is a file, or else typed rows."""
    path = os.path.expanduser(word)
    if word == "-" or os.path.exists(path):
        return Origin("file", path)
    if re.match(_START_OF_ROWS, plain(word)):
        return Origin("typed", word.strip())
    folder = os.path.dirname(path)
    try:
        neighbours = [os.path.join(folder, name) for name in os.listdir(folder or ".")[:2000]]
    except (OSError, ValueError):
        neighbours = []
    hint = suggestion(word, [*other_words, *map(printable, neighbours)])
    if not other_words:
        raise InputError(f"There is no file {quoted(word)}.{hint or ' Check the path.'}", "data")
    built_in = ", ".join([*GATES, *GENERATORS])
    raise InputError(
        f"{quoted(word)} is not a gate, a truth table or a file."
        + (hint or f" Built in: {built_in}. Rows are typed as in {EXAMPLE}."),
        "data",
    )


def built_in_data(origin: Origin, choices: Mapping[str, str]) -> Dataset:
    word, what = origin.word, "a gate" if origin.kind == "gate" else "generated"
    takes_classes = word in GENERATORS and GENERATORS[word].draw_classes
    fitting = (*FOR_ANY_FILE, "classes") if takes_classes else FOR_ANY_FILE
    if stray := [name for name in choices if name not in fitting]:
        raise InputError(f"--{stray[0]} is for files, and {word} is {what}; drop the flag.")
    data = gate(word) if origin.kind == "gate" else generate(word)
    if "classes" in choices:
        from engine.reading.labels import made_up_classes

        classes = made_up_classes(choices["classes"])
        origin = origin._replace(choices=(("classes", choices["classes"]),))
        like = replace(data, origin=origin, classes=classes.names, targets=classes.targets)
        data = generate(word, like=like)
    if os.path.isfile(word):
        return replace(data, notes=(f"'{word}' is built in; for the file, write ./{word}.",))
    return data
