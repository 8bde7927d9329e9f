"""Edited points outlive the app: in the command that reopens them, or in files that it names."""

import csv
import os
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from engine.base.errors import InputError
from engine.data.dataset import Dataset, Origin
from engine.editing import table_of
from engine.learning.problem import Problem
from engine.reading.decimals import looks_numeric
from engine.reading.labels import NONE, join_list
from engine.reading.layout import fold
from engine.writing.saving import replacing
from tui.cli.commandlines import reopening

LONGEST_TYPED = 1000  # characters; a terminal may cut a much longer line that is pasted


def _folder() -> Path:
    chosen = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(chosen or os.path.expanduser("~/.local/state"), "perceptron").absolute()


def _new_stem() -> str:
    _folder().mkdir(0o700, parents=True, exist_ok=True)
    return str(_folder() / f"points-{os.urandom(4).hex()}")


def _write(path: str, rows: list[list[str]]) -> str:
    with replacing(path) as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    return path


@cache
def _in_files(
    data: Dataset, classes: tuple[str, ...], are_values: bool
) -> tuple[Origin, str | None]:
    """With every file option that reading might otherwise guess; and the path of the test rows."""
    stem, rows = _new_stem(), table_of(data, classes)
    has_numbers = any(map(looks_numeric, data.inputs))  # --inputs would take them for positions
    choices = {
        "target": join_list(rows[0][data.width :]),
        "inputs": join_list(data.inputs) if has_numbers else f"1-{data.width}",
        "classes": NONE if are_values else join_list(classes),
        "header": "1",
    }
    origin = Origin("file", _write(f"{stem}.csv", rows), tuple(choices.items()))
    if not data.test:
        return origin, None
    # The test file itself may depend on columns, words and classes that the points no longer have.
    is_by_position = has_numbers or len({*map(fold, data.inputs)}) < data.width
    test_rows = table_of(data.test, data.test.classes or classes)
    return origin, _write(f"{stem}-test.csv", test_rows[1:] if is_by_position else test_rows)


def way_back(problem: Problem, step: int, needs_file: bool = False) -> list[str]:
    """The command that opens this run, after a warning if its points could not be kept."""
    data, settings = problem.source, problem.settings
    is_plain = not (data.has_named_inputs or data.classes or data.test)
    fits = is_plain and len(data.origin.word) <= LONGEST_TYPED and not needs_file
    if fits or not data.is_edited:
        return [reopening(problem, step)]
    try:
        origin, test = _in_files(data, problem.class_names, problem.wiring.has_own_targets)
    except (InputError, OSError):
        return [f"Cannot write in {_folder()}, so the inputs lack names:", reopening(problem, step)]
    kept = Problem(replace(data, origin=origin), settings._replace(test=test or settings.test))
    return [reopening(kept, step)]


def ways_back(edited: list[Problem], needs_file: bool = False) -> list[str]:
    lines = (line for problem in edited for line in way_back(problem, 0, needs_file))
    return [f"Points that you edited: {line}" for line in lines]


@cache
def leave_reminder(problem: Problem) -> None:
    """For the next start, since nobody may see what is printed now."""
    with suppress(InputError, OSError), replacing(f"{_new_stem()}.txt") as file:
        print(*ways_back([problem], needs_file=True), sep="\n", file=file)


def reminders() -> dict[Path, str]:
    with suppress(OSError):
        paths = sorted(_folder().glob("points-*.txt"), key=os.path.getmtime)
        return {path: path.read_text("utf-8", "replace").strip() for path in paths}
    return {}
