"""What each column of a sheet means. That is settled by names, before any number is judged."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.base.errors import InputError, suggestion
from engine.base.words import counted, quoted
from engine.checking.names import WEIGHT, name_among, name_of
from engine.checking.sheet import LABEL, Heading, Sheet
from engine.checking.written import Sign, Written, read_cell, vector_parts, without_markup
from engine.data.dataset import HIGH, LOW
from engine.learning.problem import Problem
from engine.reading.layout import fold

IGNORE, UNNAMED = "ignore", "?"
COUNTER_NAMES = ("step", "epoch", "row", "count")
CLASS_NAMES = ("t", "y", "output", "activation")
_SIDES = {
    **dict.fromkeys(("true", "yes", "fire", "fires", "fired"), HIGH),
    **dict.fromkeys(("false", "no", "silent", "no fire", "does not fire"), LOW),
}
UNREADABLE = Written(None, has_more=True)  # numbers that cannot be read

SheetCell = Written | Sign | None  # None where a record has no such column


class SheetField(NamedTuple):
    """One number of each record: a column, or one place in a column of vectors."""

    heading: Heading
    name: str | None
    cells: Sequence[SheetCell]
    places: int  # the most decimals that it is written with
    vector: tuple[int, int] | None = None  # which place, of how many

    def numbers(self) -> Iterator[Written]:
        return (cell for cell in self.cells if isinstance(cell, Written))


def named(sheet: Sheet, problem: Problem, columns: str = "", each: Sequence[str] = ()) -> Sheet:
    """With its headings' names settled, after --columns and each --column. `?` leaves one open."""
    headings = [_by_problem(heading, problem) for heading in sheet.headings]
    if any(heading.text == "A" for heading in headings):  # then B is a gate's other input
        headings = [each._replace(name=None) if each.text == "B" else each for each in headings]
    headings = _told_apart(headings, problem.width)
    used = in_use(sheet)
    words = [word.strip() for word in columns.split(",")] if columns else []
    if words and len(words) != len(used):
        raise InputError(
            f"--columns: {sheet.name} has {counted(len(used), 'column')}, so give as many names, "
            f"not {len(words)}; ignore leaves one out."
        )
    chosen = dict(zip(used, words, strict=False))
    for name, _, place in (text.partition("=") for text in each):
        chosen[_find(sheet, place.strip())] = name.strip()
    names = {index: _given_name(word, problem) for index, word in chosen.items()}
    headings = [h._replace(name=None) if h.name in names.values() else h for h in headings]
    headings = [h._replace(name=names.get(index, h.name)) for index, h in enumerate(headings)]
    return replace(sheet, headings=_told_apart(headings, problem.width))


def in_use(sheet: Sheet) -> list[int]:
    return [i for i, heading in enumerate(sheet.headings) if heading.text or any(sheet.column(i))]


def _own_names(problem: Problem) -> dict[str, str]:
    cells = (cell for stage in problem.worksheet.stages.values() for cell in stage.cells)
    return {re.sub(r"[ _]", "", cell): cell for cell in cells if cell != "y"}


def _by_problem(heading: Heading, problem: Problem) -> Heading:
    """The data's own headings, and the worksheet's, are names too."""
    inputs, text = [*map(fold, problem.data.inputs)], fold(heading.text)
    if heading.name is None and text in inputs:
        return heading._replace(name=f"x{inputs.index(text) + 1}")
    own = _own_names(problem).get(re.sub(r"[ _]", "", text))
    neurons = () if problem.wiring.is_lone else problem.wiring.names
    name = heading.name or own or name_among(heading.text, neurons)
    if heading.name is None or WEIGHT.fullmatch(heading.name):  # `w_a` would be a first weight
        name = own or _by_class(heading.text, problem) or name
    return heading._replace(name=name)


def _by_class(heading: str, problem: Problem) -> str | None:
    """As `w_cat` or `cat net`. A number is no name, since it may count inputs or neurons."""
    for word, code in class_words(problem).items() if problem.wiring.codes else ():
        alone = rf"(?<![^\W_]){re.escape(word)}(?![^\W_])"
        rest, found = re.subn(alone, "", fold(without_markup(heading)), count=1)
        name = name_among(f"{rest.strip('_ ()[]')} c{code}", [f"c{code}"])
        if found and name and any(map(str.isalpha, word)):
            return name
    return None


def class_words(problem: Problem) -> dict[str, int | None]:
    """Each class's code, by its name and by its neuron's."""
    codes = problem.wiring.codes
    own = codes or [problem.settings.coded(side) for side in (LOW, HIGH)]
    names = zip(map(fold, problem.data.classes or ()), own, strict=False)
    return {f"c{code}": code for code in codes} | dict(names)


def _given_name(word: str, problem: Problem) -> str | None:
    if word.lower() in (IGNORE, UNNAMED, "y", "mistakes"):
        return None if word == UNNAMED else word.lower()
    name = _by_problem(Heading(word, name_of(word)), problem).name
    if name is None:
        known = [*_own_names(problem).values(), *COUNTER_NAMES, IGNORE]
        w, *_, offset = problem.worksheet.stages["w"].cells
        raise InputError(
            f"{quoted(word)} names no column. Use those of the trace, such as x1, {w}, "
            f"new_{w} and {offset}, or ignore.{suggestion(word, known)}"
        )
    return name


def _told_apart(headings: list[Heading], width: int) -> list[Heading]:
    """Weights counted from 0 are renumbered. Of two of a name, the first holds the old weights."""
    names = [heading.name or "" for heading in headings]
    for kind in "xw":
        numbers = {int(n) for name in names for n in re.findall(rf"{kind}(\d+)$", name)}
        if 0 in numbers and max(numbers) == width - 1:
            names = [re.sub(rf"(?<={kind})\d+$", lambda n: str(int(n[0]) + 1), x) for x in names]
    counts, seen = Counter(names), set[str]()
    for index, name in enumerate(names):
        if WEIGHT.fullmatch(name) and " " not in name:
            if name in seen or f"old {name}" in counts:
                names[index] = f"new {name}"
            elif counts[name] == 2 or f"new {name}" in counts:
                names[index] = f"old {name}"
        seen.add(name)
    counts = Counter(names)
    may_recur = (IGNORE, "count", "output")
    kept = (name if name and (counts[name] == 1 or name in may_recur) else None for name in names)
    return [heading._replace(name=name) for heading, name in zip(headings, kept, strict=True)]


def _find(sheet: Sheet, place: str) -> int:
    for index, heading in enumerate(sheet.headings):
        if place and place == heading.text:
            return index
    for index, heading in enumerate(sheet.headings):
        spellings = heading.letter.casefold(), str(index + 1), fold(heading.text)
        if place and place.casefold() in spellings:
            return index
    raise InputError(
        f"--column: the sheet has no column {quoted(place)}. Write NAME=COL, where COL is a "
        "letter, a number or a heading."
    )


def fields_of(sheet: Sheet, problem: Problem, mark: str) -> list[SheetField]:
    """Without the columns that are ignored, and those with no name and no number."""
    fields = []
    for index, heading in enumerate(sheet.headings):
        texts = sheet.column(index) if heading.name != IGNORE else []
        counts = Counter(text for text in texts if text is not None)
        size = problem.width if re.fullmatch(r"(.* |d)?[xw]", heading.name or "") else 0
        parts = {t: vector_parts(t, size) for t in counts if t and (size or t[0] in "([<$a")}
        lengths = Counter(len(own) for own in parts.values() if own)
        length = max(lengths, key=lengths.__getitem__, default=0)
        for part in range(length) if length > (0 if size else 1) else [None]:
            cells: dict[str | None, SheetCell] = {None: None}
            for text, count in counts.items():
                if part is not None and (own := parts.get(text)):
                    cells[text] = read_cell(own[part], mark) if len(own) == length else UNREADABLE
                else:
                    cells[text] = _cell(text, heading.name, problem, mark, count > 1)
            places = [cell.places for cell in cells.values() if isinstance(cell, Written)]
            if places or (heading.name and texts):
                vector = None if part is None else (part, length)
                column, most = [cells[text] for text in texts], max(places, default=0)
                fields.append(SheetField(heading, heading.name, column, most, vector))
    return fields


def _cell(text: str, name: str | None, problem: Problem, mark: str, recurs: bool) -> SheetCell:
    if name not in (None, *COUNTER_NAMES) and re.fullmatch(r"\([\d.,]+\)", text.strip()):
        return UNREADABLE  # a spreadsheet's accounting format writes -1 as (1)
    cell = read_cell(text, mark)
    # A note that recurs word for word is no part of the working.
    if recurs and name is None and len(re.findall(r"[^\W\d]{4,}", text)) > 1:
        cell, text = Sign.WORDS, re.sub(r"\d", "", text) if " " in text.strip() else text
    if cell is not Sign.WORDS:
        return cell
    text, codes = fold(without_markup(text)), class_words(problem)
    if name in CLASS_NAMES and not problem.wiring.codes:
        codes = {word: problem.settings.coded(side) for word, side in _SIDES.items()} | codes
    if text in codes:
        return read_cell(str(codes[text]))
    if name and name.startswith("tr") and text in _SIDES:
        return read_cell(str(int(_SIDES[text] == HIGH)))
    if name in (None, *COUNTER_NAMES) and (label := LABEL.fullmatch(text)):
        return read_cell(label[2])
    return UNREADABLE if re.search(r"(?<![^\W\d])\d", text) else cell
