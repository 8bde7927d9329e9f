import os
from glob import glob

import click

from engine.base.errors import InputError
from engine.base.inputs import refuse_input
from engine.base.words import listed, printable, unused
from engine.learning.settings import OPTIONS, PRESET
from engine.reading.files import read_file
from engine.reading.sources import file_choices
from engine.teaching.assignments import read_assignments
from engine.teaching.marking import Gradebook, Marker
from engine.teaching.submissions import NOTE_ENDING, submissions_in
from engine.writing import gradebooks
from engine.writing.gradebooks import feedback_lines, feedback_stem
from engine.writing.saving import write_lines
from tui.cli import plumbing
from tui.cli.output import Call, Progress, emit, notice, open_problem, saving


@plumbing.command(
    "mark",
    "mark handed-in --problems week3/problems.csv -o marks.xlsx --feedback notes",
    "mark sheets/*.csv --data or --rate 0.1",
    prints=["table", "csv", "json"],
    also_writes=["xlsx"],
)
@click.option(
    "--problems", type=plumbing.PATH, metavar="FILE", help="The problems.csv that homework wrote."
)
@click.option(
    "--data",
    metavar="DATA",
    shell_complete=plumbing.complete_data,
    help="Or one DATA for all; the default is and.",
)
@click.option(
    "--feedback", type=plumbing.PATH, metavar="FOLDER", help="Write a note for each student here."
)
@click.argument("paths", nargs=-1, required=True, type=plumbing.PATH, metavar="SHEET_OR_FOLDER...")
@plumbing.settings_flags
def command(call: Call, paths: tuple[str, ...], problems: str | None, feedback: str | None) -> None:
    """A .zip from Moodle or Canvas will do for a folder. A step scores if it is answered and free
    of slips, and what cannot be marked with confidence is listed for review."""
    word, typed, style, _, output = call
    given = ["data"] if word else [o.name for o in (PRESET, *OPTIONS) if o.name in typed]
    if problems and given:
        raise InputError(f"--{given[0]}: --problems alone gives data and settings; drop the flag.")
    problem = None if problems else open_problem(word or "and", {**typed, "sheet": ""})
    assignments = read_assignments(read_file(problems, typed.get("encoding"))) if problems else []
    ignored = {os.path.realpath(path) for path in (problems, word) if path}
    named = [path for pattern in paths for path in _matching(pattern)]
    sheets = [each for each in submissions_in(named) if os.path.realpath(each.path) not in ignored]
    if not sheets:
        raise InputError(
            f"{printable(paths[0])} holds no sheets; name the folder that they are in."
        )
    if not (problems or word):
        notice("Marking against AND; --problems or --data names another exercise.")
    progress = Progress()
    book = Marker(problem, assignments, file_choices(typed)).mark_all(
        sheets, lambda done: progress.show(f"{done:,} of {len(sheets):,} marked")
    )
    progress.clear()
    refuse_input(output or "")
    if feedback:
        _write_notes(book, feedback)
    _write_book(book, style, output)
    if written := [path for path in (output, feedback) if path and path != "-"]:
        notice(f"Wrote {listed(written)}.")


def _matching(pattern: str) -> list[str]:
    """Windows' shells leave `*` and `?` to the program."""
    found = [] if os.path.lexists(pattern) else glob(pattern.replace("[", "[[]"))
    return sorted(found) or [pattern]


def _write_book(book: Gradebook, style: str, output: str | None) -> None:
    if output and style == "xlsx":
        from engine.writing.workbooks import write_gradebook

        with saving(output, binary=True) as file:
            write_gradebook(gradebooks.gradebook_rows(book), list(gradebooks.summary(book)), file)
    else:
        emit(gradebooks.gradebook_lines(book, style), output)
    if output or style != "table":
        for line in gradebooks.summary(book):
            notice(line)


def _write_notes(book: Gradebook, folder: str) -> None:
    names: set[str] = set()
    try:
        os.makedirs(folder, exist_ok=True)
        for mark in (mark for mark in book.students if mark.file):
            name = unused(feedback_stem(mark), names)
            names.add(name.casefold())
            refuse_input(path := os.path.join(folder, name + NOTE_ENDING))
            with open(path, "w", encoding="utf-8") as file:
                write_lines(feedback_lines(mark), file)
    except OSError as error:
        raise InputError(
            f"Cannot write to {printable(folder)}: {error.strerror}. Choose another folder."
        ) from None
