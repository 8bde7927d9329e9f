import os
import re
import shutil
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from random import randrange

import click

from engine.base.cores import on_all_cores
from engine.base.errors import InputError
from engine.base.options import Option, whole_numbers
from engine.base.words import counted, listed, printable, quoted, shell_words
from engine.data.dataset import Dataset, typed_points
from engine.learning.settings import MAX_SEED, OPTIONS, PRESET, read_settings
from engine.reading.files import read_file
from engine.reading.labels import REST, made_up_classes
from engine.reading.layout import is_missing
from engine.reading.sources import FILE_OPTIONS
from engine.teaching.assignments import MAX_STUDENTS, Assignment, assign, read_names, words_of
from engine.teaching.exercises import Exercises
from engine.writing.handout_files import HANDOUT_FORMATS
from engine.writing.handouts import handout, steps_to_lay_out
from engine.writing.latex import latex_losses
from engine.writing.results import csv_line
from engine.writing.saving import ending_for
from tui.cli import plumbing
from tui.cli.output import Call, Progress, emit, notice, unwind_on_signals

COUNT_OPTION = Option("count", "How many exercises.", "N", whole_numbers(1, MAX_STUDENTS))
CLASSES = Option("classes", "Names for up to ten classes.", "A,B,...")
PARTS = ("handouts", "keys", "problems.csv")


@plumbing.command(
    "homework",
    "homework week3 --count 30",
    "homework week3 --names class.txt --preset fausett --format latex --seed 7",
    "homework week5 --count 30 --hidden 2 --rate 0.5",
)
@plumbing.flag(COUNT_OPTION)
@click.option("--names", type=plumbing.PATH, metavar="FILE", help="One for each name in this file.")
@plumbing.format_flag(*HANDOUT_FORMATS, default="xlsx")
@click.argument("folder", type=plumbing.PATH)
@plumbing.flags(PRESET, *OPTIONS, CLASSES, *(o for o in FILE_OPTIONS if o.name == "encoding"))
def command(call: Call, folder: str, count: str | None, names: str | None) -> None:
    """It writes handouts/, keys/ and problems.csv into FOLDER. --rows and --dimensions set the
    number of points and of inputs, and each set is new unless --seed repeats one."""
    typed, style = {"seed": str(randrange(MAX_SEED))} | call.typed, call.style
    if (count is None) == (names is None):
        raise InputError("Give either --count N, or --names FILE with a name on each line.")
    if taken := [part for part in PARTS if os.path.lexists(os.path.join(folder, part))]:
        raise InputError(
            f"{printable(folder)} already holds {taken[0]} of an earlier set; choose a new folder."
        )
    students = [""] * COUNT_OPTION.parse(count) if count is not None else []
    students = students or read_names(read_file(str(names), typed.get("encoding")))
    spellings = {words_of(name): name for name in reversed(students)}
    counts = Counter(filter(None, map(words_of, students)))
    if shared := listed([spellings[name] for name in counts if counts[name] > 1]):
        notice(f"More than one student is called {shared}. The later IDs end in -2 and so on.")
    settings = read_settings(typed)
    like = _with_classes(typed["classes"]) if "classes" in typed else None
    exercises = Exercises(settings, settings.rows if "rows" in typed else 0, like)
    problems = list(islice(exercises, len(students)))
    unwind_on_signals()
    try:
        _write(folder, assign(students, problems), style)
    except BaseException as error:  # half a set would block the next try
        for part in PARTS[:2]:
            shutil.rmtree(os.path.join(folder, part), ignore_errors=True)
        with suppress(OSError):
            os.unlink(os.path.join(folder, PARTS[2]))
        if isinstance(error, OSError):
            raise InputError(
                f"Cannot write {printable(folder)}: {error.strerror}. Choose another folder."
            ) from None
        raise
    if style == "latex" and (lost := latex_losses(students)):
        notice(lost)
    wrote = f"Wrote {counted(len(students), 'handout')} with keys to {folder}."
    if "seed" not in call.typed:
        wrote += f" --seed {typed['seed']} gives this set again."
    marking = ["perceptron", "mark", "SHEETS", "--problems", os.path.join(folder, PARTS[2])]
    emit(map(printable, [wrote, f"To mark them: {shell_words(*marking)}"]))


def _with_classes(wanted: str) -> Dataset:
    classes = made_up_classes(wanted)
    for name in classes.names:  # they must read back from typed rows
        if not re.fullmatch(r"[-\w]*\w", name) or name.casefold() == REST or is_missing(name):
            raise InputError(f"--classes: {quoted(name)} cannot name a class; use one plain word.")
    return replace(typed_points([[0]], [0]), classes=classes.names, targets=classes.targets)


def _write(folder: str, assignments: list[Assignment], style: str) -> None:
    write, suffix, progress = HANDOUT_FORMATS[style], ending_for(style), Progress()
    length = steps_to_lay_out([each.problem for each in assignments])
    for part in PARTS[:2]:
        os.makedirs(os.path.join(folder, part))

    def write_pair(index: int) -> None:
        for part in PARTS[:2]:
            with open(os.path.join(folder, part, assignments[index].id + suffix), "wb") as file:
                write(handout(assignments[index], length, is_key=part == "keys"), file)

    with closing(on_all_cores(write_pair, range(len(assignments)))) as written:
        for done, _ in enumerate(written, 1):
            progress.show(f"{done:,} of {len(assignments):,} written")
    progress.clear()
    rows = [each.cells for each in assignments]
    emit(map(csv_line, [rows[0], *(row.values() for row in rows)]), os.path.join(folder, PARTS[2]))
