"""Who has which exercise, as `problems.csv` stores it. Later versions must go on reading it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from unicodedata import normalize

from engine.base.errors import InputError, suggestion
from engine.base.words import printable, quoted, unused
from engine.learning.problem import Problem
from engine.learning.settings import OPTIONS, PRESET, changes, read_settings
from engine.opening import open_data
from engine.reading.files import File
from engine.reading.grid import read_grid

TITLE = "Perceptron learning"  # of a handout
HEAD_LINES = 40  # that hold its ID and its data
_STATED_ID = re.compile(r"\bID\b[*}\s]*[:=,;\t][*}\s\",]*([^\",;|\n]+)")
MAX_STUDENTS, LONGEST_ID = 2000, 48


class Assignment(NamedTuple):
    id: str
    name: str
    problem: Problem

    @property
    def cells(self) -> dict[str, str]:
        """By column. The classes are stated, since some may have few rows or none."""
        source, codes = self.problem.source, self.problem.wiring.codes
        changed = (f"{o.name}={text}" for o, text in changes(self.problem.settings))
        cells = {"id": self.id, "name": self.name, "data": source.origin.word}
        classes = ",".join(source.classes or map(str, codes))
        return cells | {"settings": " ".join(changed)} | ({"classes": classes} if classes else {})


def words_of(text: str) -> tuple[str, ...]:
    """Equal for two spellings of an ID, as file names get them."""
    folded = normalize("NFC", printable(text)).casefold()
    return tuple(re.findall(r"[^\s\x00-/:-@\[-`{-\x7f]+", folded))


def opening_of(file: File) -> str:
    return "\n".join(file.lines[:HEAD_LINES] or map(",".join, file.cells[:HEAD_LINES]))


def stated_id(file: File) -> str | None:
    found = _STATED_ID.search(opening_of(file))
    return found[1].strip() if found else None


def refuse_handout(file: File, problem: Problem) -> None:
    """No exercise is a gate, so a handout is then being judged against the default by mistake."""
    if problem.source.is_gate and TITLE in opening_of(file) and stated_id(file):
        raise InputError(
            f"{file.name} is an exercise with points of its own. Use mark with --problems, or give "
            'its points, as in "3,3:1 1,1:0", and its settings.'
        )


def file_stem(name: str) -> str:
    """A name as a file's, on any system."""
    stem = "-".join(words_of(name))[:LONGEST_ID].strip("-")
    return f"{stem}-1" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", stem) else stem


def assign(names: Sequence[str], problems: Iterable[Problem]) -> list[Assignment]:
    """An ID is made from the name, and is safe as a file's name. Without one it is a number."""
    assignments: dict[str, Assignment] = {}
    digits = max(2, len(str(len(names))))
    for number, (name, problem) in enumerate(zip(names, problems, strict=False), 1):
        own = unused(file_stem(name) or f"ex{number:0{digits}}", assignments)
        assignments[own] = Assignment(own, printable(name), problem)
    return list(assignments.values())


def read_names(file: File) -> list[str]:
    lines = file.lines or [" ".join(filter(None, row)) for row in file.cells]
    names = [name for line in lines if (name := line.strip().strip('"').strip())]
    if names and names[0].casefold() in ("name", "names", "student", "students"):
        del names[0]
    if not 0 < len(names) <= MAX_STUDENTS:
        raise InputError(
            f"--names: {file.name} has {len(names):,} names; give 1 to {MAX_STUDENTS:,}, one to "
            "a line."
        )
    return names


def read_assignments(file: File) -> list[Assignment]:
    rows = (record for record in read_grid(file).records() if any(record[1]))
    header = [cell.strip().casefold() for cell in next(rows, (0, []))[1]]
    if not {"id", "data"} <= set(header):
        raise InputError(
            f"--problems: {file.name} has no columns id and data; give the problems.csv that "
            "homework wrote."
        )
    assignments: dict[tuple[str, ...], Assignment] = {}
    for line, cells in rows:
        # An apostrophe was put before any text that a spreadsheet would take for a formula.
        bare = (re.sub(r"^'(?=\s*[-+=@])", "", cell).strip() for cell in cells)
        row = dict(zip(header, bare, strict=False))
        try:
            if not words_of(own := row.get("id", "")) or words_of(own) in assignments:
                raise InputError(
                    f"the ID {quoted(own)} is empty, or is there twice; give each row its own."
                )
            assignments[words_of(own)] = Assignment(own, row.get("name", ""), _problem(row))
        except InputError as error:
            raise InputError(f"{file.name}, line {line}: {error}") from None
    return list(assignments.values())


def _problem(row: dict[str, str]) -> Problem:
    typed = dict(word.partition("=")[::2] for word in row.get("settings", "").split())
    known = [option.name for option in (PRESET, *OPTIONS)]
    if unknown := next((name for name in typed if name not in known), None):
        hint = suggestion(unknown, known)
        raise InputError(f"{quoted(unknown)} is not a setting; write such as rate=0.1.{hint}")
    settings, choices = read_settings(typed), {"classes": row.get("classes", "")}
    return Problem(open_data(row.get("data", ""), choices, settings), settings)
