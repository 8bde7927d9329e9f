"""The classes in a column of labels, and the side of each."""

import csv
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from engine.base.errors import Ambiguity, InputError
from engine.base.numbers import Exact, parse, show
from engine.base.words import counted, listed, printable, quoted, shell_words
from engine.data.dataset import HIGH, LOW, TYPED_NAME, UNKNOWN, sides_for
from engine.reading.decimals import looks_numeric
from engine.reading.layout import fold, is_missing
from engine.reading.table import TextColumn, TextTable

ClassKey = Exact | str
EVERY, NONE, REST = "all", "none", "rest"  # in --classes
MOST_UNASKED, MOST_MADE_UP = 20, 10  # classes
YES_OR_NO = ("n", "y")
# Labels that show their side by themselves.
SHOWN_SIDES: dict[object, int] = {
    **dict.fromkeys([1, "true", "yes"], HIGH),
    **dict.fromkeys([0, -1, "false", "no"], LOW),
}


def are_shown(sides: Mapping[object, int]) -> bool:
    """Whether there are two classes, whose labels show their sides."""
    return LOW in sides.values() and all(SHOWN_SIDES.get(key) == sides[key] for key in sides)


def split_list(text: str) -> list[str]:
    """Items between commas; one that holds a comma itself goes in double quotes."""
    items = next(csv.reader([printable(text)], skipinitialspace=True), [])
    return [item.strip() for item in items]


def join_list(items: Sequence[str]) -> str:
    return ",".join('"' + x.replace('"', '""') + '"' if {",", '"'} & {*x} else x for x in items)


@lru_cache(maxsize=4096)
def class_key(label: str) -> ClassKey:
    """Equal for two spellings of one class, such as Yes and yes, or 1 and +1.0."""
    if looks_numeric(label):
        with suppress(InputError):
            return parse(label.replace(",", "."))
    return {"+": 1, "-": -1}.get(label, fold(label))


def classes_in(column: TextColumn) -> dict[ClassKey, str]:
    """Each class with its first spelling, from low to high. No comes before yes by itself."""
    spellings: dict[ClassKey, str] = {}
    for label in column.distinct:
        if not is_missing(label):
            spellings.setdefault(class_key(label), label)
    in_order = sorted(spellings, key=lambda key: (isinstance(key, str), key))
    return {key: spellings[key] for key in in_order}


def is_yes_or_no(column: TextColumn) -> bool:
    return set(classes_in(column)) <= {*YES_OR_NO}


class Classes(NamedTuple):
    sides: dict[object, int]  # by key; UNKNOWN for a class that was not chosen
    names: tuple[str, ...]

    @property
    def targets(self) -> tuple[tuple[Exact, ...], ...]:
        keys = [class_key(name) for name in self.names]
        numbers = tuple((key,) for key in keys if not isinstance(key, str))
        return numbers if len(numbers) == len(keys) else ()


def choose_classes(table: TextTable, target: TextColumn, wanted: str | None) -> Classes:
    """`wanted` is the value of --classes."""
    classes = classes_in(target)
    if wanted and fold(wanted) != EVERY:
        return _chosen(table, classes, split_list(wanted))
    if len(classes) < 2:
        return _single_class(table, target, classes)
    if len(classes) > 2 and not wanted:
        _ask_about_doubts(table, target, classes)
    return _in_order(classes)


def made_up_classes(wanted: str) -> Classes:
    """Those that --classes names, for rows that are yet to be made."""
    names = split_list(wanted)
    classes = {class_key(name): name for name in names if name}
    if not 2 <= len(classes) == len(names) <= MOST_MADE_UP:
        raise InputError(f"--classes: give 2 to {MOST_MADE_UP} different names, such as a,b,c.")
    return _in_order(classes)


def _in_order(classes: Mapping[ClassKey, str]) -> Classes:
    sides: dict[object, int] = dict(zip(classes, sides_for(len(classes)), strict=True))
    return Classes(sides, tuple(map(printable, classes.values())))


def _single_class(table: TextTable, target: TextColumn, classes: dict[ClassKey, str]) -> Classes:
    for key, label in classes.items():
        if side := SHOWN_SIDES.get(key):
            other = f"not {label}"
            return Classes(SHOWN_SIDES, (other, label) if side == HIGH else (label, other))
    if table.name == TYPED_NAME and classes:
        raise InputError(
            "The rows have only one class; add another, write it 1 or 0, or give --classes.",
            "data",
        )
    only = [f"holds only one class, {quoted(label)}" for label in classes.values()]
    raise InputError(
        f"{target.title} of {table.name} {only[0] if only else 'is empty'}. Give it two "
        "classes, or one written 1 or 0, or name another column with --target.",
        "target",
    )


def sides_of(table: TextTable, target: TextColumn, sides: Mapping[object, int]) -> list[int]:
    """Each row's side; UNKNOWN where it has no class."""
    by_label: dict[str, int] = {}
    for label in target.distinct:
        side = UNKNOWN if is_missing(label) else sides.get(class_key(label), sides.get(REST))
        if side is None:
            known = listed([key if isinstance(key, str) else show(key) for key in sides], 6)  # type: ignore[arg-type]
            raise InputError(
                f"{table.name}, {target.place_of(label)}: {quoted(label)} is not a class of the "
                f"training data ({known}). Correct it, or leave the classes out."
            )
        by_label[label] = side
    return list(map(by_label.__getitem__, target.cells()))


def _known(classes: dict[ClassKey, str]) -> str:
    return listed([quoted(label) for label in classes.values()], 6)


def _ask_about_doubts(table: TextTable, target: TextColumn, classes: dict[ClassKey, str]) -> None:
    """A slip of the hand, or a column of measurements, must not become classes in silence."""
    remedy = f"--classes {EVERY} takes each as a class"
    if not any(isinstance(key, str) for key in classes):
        remedy += f", and --classes {NONE} --activation linear as a value to reach"
    if len(classes) > MOST_UNASKED or has_fraction(target):
        raise Ambiguity(
            f"{table.name}: {target.title} has {len(classes):,} different values "
            f"({_known(classes)}). Are they classes? Name another column with --target; or "
            f"{remedy}.",
            "classes",
        )
    counts = Counter[ClassKey]()
    for label, count in Counter(target.cells()).items():
        counts[class_key(label)] += count
    counts = Counter({key: counts[key] for key in classes})
    for key, count in reversed(counts.most_common()):
        if _is_stray(key, counts):
            others = join_list([label for other, label in classes.items() if other != key])
            raise Ambiguity(
                f"{table.name}, {target.place_of(classes[key])}: is "
                f"{quoted(classes[key])} a class, or a slip? It has {counted(count, 'row')} of "
                f"{counts.total():,}. Correct it, or leave it out with --classes "
                f"{shell_words(others)}; {remedy}.",
                "classes",
            )


def has_fraction(column: TextColumn) -> bool:
    return any(not isinstance(key, str) and key.denominator > 1 for key in classes_in(column))


def _is_stray(key: ClassKey, counts: Counter[ClassKey]) -> bool:
    """Far rarer than the commonest, or unlike the others, or nearly spelt like a commoner one."""
    count, ((commonest, most),) = counts[key], counts.most_common(1)
    is_rare = count * (3 if count <= 2 else 20) <= most
    if is_rare or isinstance(key, str) != isinstance(commonest, str):
        return True
    if not isinstance(key, str):
        return count == 1 < most and key - 1 not in counts and key + 1 not in counts
    commoner = [other for other, n in counts.items() if n >= 2 * count]
    stem, *others = (re.sub(r"\d+$|(?<=[ _-])\w$", "", str(each)) for each in (key, *commoner))
    return bool(get_close_matches(stem, [other for other in others if other != stem]))


def _chosen(table: TextTable, classes: dict[ClassKey, str], names: list[str]) -> Classes:
    """A class may have no row, unless rows are left out too: then it is more likely misspelt."""
    keys = [class_key(name) for name in names]
    absent = [name for name, key in zip(names, keys, strict=True) if key not in (*classes, REST)]
    if len(keys) < 2 or len(set(keys)) < len(keys) or "" in keys:
        problem = f"give two or more different classes, or {EVERY}"
    elif absent and not set(classes) <= set(keys):
        problem = f"there is no class {quoted(absent[0])}"
    else:
        spellings = (classes.get(key, name) for key, name in zip(keys, names, strict=True))
        chosen = _in_order(dict(zip(keys, spellings, strict=True)))
        others = UNKNOWN if REST in classes else chosen.sides.get(REST, UNKNOWN)
        return chosen._replace(sides={**dict.fromkeys(classes, others), **chosen.sides})
    raise InputError(f"--classes: {problem}; {table.name} has {_known(classes)}.")
