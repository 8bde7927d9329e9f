"""Marks a class: whose each sheet is, what it earns, and one row for each student."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.words import listed, printable, quoted
from engine.checking.written import FIGURE, Written, read_cell, without_markup
from engine.learning.problem import Problem
from engine.reading.files import WORKBOOKS, File, as_file
from engine.teaching.answers import HandoutTable, best_credit, tables_in
from engine.teaching.assignments import Assignment, opening_of, refuse_handout, stated_id, words_of
from engine.teaching.credit import Credit
from engine.teaching.submissions import MAX_SHEET_BYTES, Roll, Sender, Submission

MAX_SHEET_LINES = 20_000
_STATED_ROW = re.compile(rf"\(((?:{FIGURE},? ?)+)\) has t = \(?({FIGURE}(?:,{FIGURE})*)")

Rows = frozenset[tuple[object, ...]]  # each one's inputs, and then its t


class Mark(NamedTuple):
    file: str
    verdict: str  # as a credit's; or unreadable, or no sheet
    assignment: Assignment | None = None
    sender: Sender = Sender()
    earned: Credit | None = None  # None where it is unreadable, or unclear whose it is
    note: str = ""

    @property
    def score(self) -> Fraction | None:
        return self.earned and self.earned.share

    @property
    def misconception(self) -> str | None:
        return self.earned.wrong_rule if self.earned else None

    @property
    def name(self) -> str:
        return (self.assignment and self.assignment.name) or self.sender.name

    @property
    def student(self) -> object:
        """Equal for the sheets of one student."""
        return self.assignment.id if self.assignment else self.sender.identifier or self.file

    def withheld(self, reason: str) -> "Mark":
        return self._replace(verdict="review", earned=None, note=reason)


class Gradebook(NamedTuple):
    marks: list[Mark]  # one for each file
    students: list[Mark]  # one for each student, with or without a sheet
    duplicates: list[str]  # the students with several sheets


class Marker:
    """Against one problem for all, or against each ID's own. `choices` are the file options."""

    def __init__(
        self, problem: Problem | None, assignments: Sequence[Assignment], choices: dict[str, str]
    ) -> None:
        self._problem, self._choices, self._assignments = problem, choices, assignments
        self._roll, self._by_id = Roll(assignments), {words_of(a.id): a for a in assignments}
        self._by_rows: dict[Rows, list[Assignment]] = {}
        for each in assignments:
            self._by_rows.setdefault(_rows_of(each.problem), []).append(each)

    def mark_all(
        self, sheets: Sequence[Submission], on_progress: Callable[[int], None]
    ) -> Gradebook:
        marks = []
        for sheet in sheets:
            marks.append(self.mark(sheet))
            on_progress(len(marks))
        marks = [*_without_shared_work(marks)]
        by_student: dict[object, list[Mark]] = {}
        for mark in marks:
            by_student.setdefault(mark.student, []).append(mark)
        students = [*map(_counting, by_student.values())]
        several = [row for row, own in zip(students, by_student.values(), strict=True) if own[1:]]
        seen = {mark.assignment.id for mark in marks if mark.assignment}
        students += [Mark("", "no sheet", own) for own in self._assignments if own.id not in seen]
        duplicates = [m.assignment.id if m.assignment else m.name for m in several]
        return Gradebook(marks, students, duplicates)

    def mark(self, sheet: Submission) -> Mark:
        """Whatever is wrong with a file costs only its own row."""
        sender = self._roll.sender(sheet)
        is_known = sender.is_sure and len(sender.students) == 1
        mark = Mark(sheet.path, "unreadable", sender.students[0] if is_known else None, sender)
        try:
            files = self._read(sheet)
            tables = None
            if self._problem:
                refuse_handout(files[0], self._problem)
            else:
                tables = [table for file in files for table in tables_in(file)]
                mark = self._with_owner(mark, files, tables)
            problem = mark.assignment.problem if mark.assignment else self._problem
            if mark.verdict == "review" or problem is None:
                return mark
            credit = best_credit(files, tables, problem, self._choices.get("decimal", ""))
        except InputError as error:
            return mark._replace(note=str(error))
        except Exception as error:  # nobody can foresee all that a class hands in
            return mark._replace(note=f"It cannot be read ({type(error).__name__}).")
        return mark._replace(verdict=credit.verdict, earned=credit, note=credit.reason)

    def _read(self, sheet: Submission) -> list[File]:
        """Each tab, but for those that cannot be read beside one that can."""
        content, name = sheet.read(), printable(sheet.parts[0])
        limit = f"{MAX_SHEET_BYTES >> 20} MB or {MAX_SHEET_LINES:,} lines"
        too_large = InputError(f"It is too large for a sheet: over {limit}.")
        if len(content) > MAX_SHEET_BYTES:
            raise too_large
        if content.startswith(WORKBOOKS):
            from engine.reading.workbook import Workbook

            book, files = Workbook(content, name, 5 * MAX_SHEET_BYTES), []
            wanted = self._choices.get("sheet")
            first, *others = [book.choose(wanted)] if wanted else book.visible
            files.append(File(name, [], book.cells(first), True))
            for title in others:
                with suppress(InputError):
                    files.append(File(name, [], book.cells(title), True))
        else:
            files = [as_file(content, name, self._choices.get("encoding"))]
        if any(len(file.lines or file.cells) > MAX_SHEET_LINES for file in files):
            raise too_large
        return files

    def _with_owner(
        self, mark: Mark, files: Sequence[File], tables: Sequence[HandoutTable]
    ) -> Mark:
        """The data, the ID line and the path must agree, as far as each says anything."""
        stated = next(filter(None, map(stated_id, files)), None)
        by_id = [own] if (own := self._by_id.get(words_of(stated or ""))) else []
        shown = (*map(_stated_rows, files), *map(_listed_rows, tables))
        by_data = [self._by_rows[rows] for rows in shown if rows in self._by_rows]
        sender, clues = mark.sender, [clue for clue in (by_id, *by_data) if clue]
        of_sheet = [each for each in chain(*clues[:1]) if all(each in clue for clue in clues)]
        if clues and not of_sheet:
            ids = listed([*dict.fromkeys(clue[0].id for clue in by_data)])
            against = f", but the ID {stated}" if by_id else ""
            return mark.withheld(f"It has the points of {ids}{against}.")
        owners = [*{a.id: a for a in sender.students if not clues or a in of_sheet}.values()]
        if sender.students and not owners:
            whose = mark if sender.is_sure else mark._replace(assignment=of_sheet[0])
            who, other = sender.name or sender.students[0].id, of_sheet[0].id
            return whose.withheld(f"Its path names {who}, but it is the exercise of {other}.")
        if sender.name and self._roll.has_names and not sender.students:
            return mark.withheld(f"{sender.name} handed it in, but is not among the names.")
        owners = owners or of_sheet
        if not owners:
            what = f"Its ID, {quoted(stated)}, is not among the problems" if stated else ""
            raise InputError(f"{what or 'It has no ID'}; put the ID in the file's name.")
        if owners[1:]:
            ids = listed([owner.id for owner in owners], 4, "or")
            return mark.withheld(f"It may be the sheet of {ids}.")
        return mark._replace(assignment=owners[0])


def _rows_of(problem: Problem) -> Rows:
    patterns = map(problem.pattern, range(len(problem.rows)))
    return frozenset(tuple(map(float, (*each["x"], *each["t"]))) for each in patterns)


def _stated_rows(file: File) -> Rows:
    """Those of the handout's line `Data`."""
    found = _STATED_ROW.findall(without_markup(opening_of(file).replace("~", " ")))
    return frozenset(tuple(map(float, re.findall(FIGURE, f"{x},{t}"))) for x, t in found)


def _listed_rows(table: HandoutTable) -> Rows:
    names = [name for name in table.headings if re.fullmatch(r"x\d+|t\d*|t_[co]\d+", name)]
    rows = ([read_cell(row.get(name, "")) for name in names] for row in table.rows)
    numbers = (tuple(c.value if isinstance(c, Written) else None for c in row) for row in rows)
    return frozenset(tuple(float(n or 0) for n in row) for row in numbers if None not in row)


def _without_shared_work(marks: list[Mark]) -> Iterator[Mark]:
    """One exercise from two accounts on a platform is somebody's copy."""
    pairs = {(m.assignment.id, m.sender.identifier) for m in marks if m.assignment and m.earned}
    accounts = Counter(own for own, account in pairs if account)
    for mark in marks:
        if (own := mark.assignment) and accounts[own.id] > 1:
            mark = mark.withheld(f"Two accounts handed in {own.id}.")._replace(assignment=None)
        yield mark


def _counting(marks: Iterable[Mark]) -> Mark:
    """Of one student's sheets. Which of two different marks counts is for the teacher to say."""
    best, *others = sorted(marks, key=lambda m: (m.verdict == "unreadable", -(m.score or 0)))
    if not others:
        return best
    scores = (m.verdict if m.score is None else f"{float(m.score):.0%}" for m in others)
    told = listed([f"{m.file} ({score})" for m, score in zip(others, scores, strict=True)], 4)
    best = best._replace(note=f"{best.note} Also handed in: {told}.".lstrip())
    are_alike = all(
        m.verdict == "unreadable"
        or (m.verdict == "incomplete" and not m.score)
        or (m.verdict, m.score) == (best.verdict, best.score)
        for m in others
    )
    return best if are_alike else best._replace(verdict="review")
