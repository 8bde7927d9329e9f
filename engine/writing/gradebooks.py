"""What `mark` writes: the marks, the class's commonest mistakes, and a note for each student."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby, islice

from engine.base.words import counted, listed, printable
from engine.checking.judge import Slip
from engine.checking.misconceptions import advice_on
from engine.learning.worksheet import Wording, split_cell
from engine.teaching.assignments import file_stem
from engine.teaching.credit import Credit
from engine.teaching.marking import Gradebook, Mark
from engine.writing.check_reports import due_text, spelling, wrong_value
from engine.writing.results import columns_of_text, csv_line, json_text

TALLIED = {"slips": "with slips", "misconception": "with a misconception", "review": "to review"}
OPTIONAL = ("id", "name", "platform_id")


def _fields(mark: Mark) -> dict[str, object]:
    return {
        "file": mark.file,
        "id": mark.assignment.id if mark.assignment else None,
        "name": mark.name or None,
        "platform_id": mark.sender.identifier or None,
        "verdict": mark.verdict,
        "score": mark.score,
        "steps": mark.earned and mark.earned.steps,
        "steps_right": mark.earned and mark.earned.steps_right,
        "misconception": mark.misconception,
        "note": mark.note or None,
    }


def gradebook_rows(book: Gradebook) -> list[list[object]]:
    """A header, and a row for each student."""
    rows = [*map(_fields, book.students)]
    names = [name for name in rows[0] if name not in OPTIONAL or any(row[name] for row in rows)]
    return [[*names], *([_plain(row[name]) for name in names] for row in rows)]


def _plain(cell: object) -> object:
    return round(float(cell), 6) if isinstance(cell, Fraction) else cell


def _missing(book: Gradebook) -> list[str]:
    return [mark.assignment.id for mark in book.students if mark.assignment and not mark.file]


def gradebook_lines(book: Gradebook, style: str) -> Iterator[str]:
    if style == "json":
        fields = {
            "sheets": [*map(_fields, book.marks)],
            "students": [*map(_fields, book.students)],
            "missing": _missing(book),
            "duplicates": book.duplicates,
            "commonest": dict(_mistakes(book).most_common()),
        }
        yield json_text(fields)
    elif style == "csv":
        for row in gradebook_rows(book):
            yield csv_line("" if cell is None else str(cell) for cell in row)
    else:
        header = ["sheet", "verdict", "score", "steps right", ""]
        rows = (_table_row(mark) for mark in book.students if mark.file)
        yield from columns_of_text([header, *rows], left=(0, 1, 4))
        yield ""
        yield from summary(book)


def _table_row(mark: Mark) -> list[str]:
    if not (earned := mark.earned):
        return [mark.file, mark.verdict, "", "", ""]
    score, steps = f"{float(earned.share):.0%}", f"{earned.steps_right} of {earned.steps}"
    remark = "provisional" if mark.verdict == "review" else mark.misconception or ""
    return [mark.file, mark.verdict, score, steps, remark]


def _mistakes(book: Gradebook) -> Counter[str]:
    """On how many sheets each kind of mistake is made."""
    counts: Counter[str] = Counter()
    for mark in book.students:
        slips = mark.earned.slips if mark.earned and mark.verdict != "review" else []
        kinds = sorted({f"a slip in {_part_named(slip)}" for slip in slips})
        counts.update([name] if (name := mark.misconception) else kinds)
    return counts


def _part_named(slip: Slip) -> str:
    if slip.quantity.stage in ("w", "dw", "new"):
        return "a weight" if slip.name.removeprefix("d").startswith("w") else "the offset"
    parts = {"x": "the inputs", "e": "the error", "e_h": "a hidden error", "h": "a hidden output"}
    return parts.get(slip.quantity.stage, split_cell(slip.name)[0])


def summary(book: Gradebook) -> Iterator[str]:
    """What the teacher must look at comes first."""
    marks = [mark for mark in book.students if mark.file]
    doubtful = [mark for mark in marks if mark.verdict == "review"]
    yield from (printable(f"Review {mark.file}: {mark.note}") for mark in doubtful)
    scores = [mark.earned.share for mark in marks if mark.earned and mark.verdict != "review"]
    mean = f" The mean score is {float(sum(scores) / len(scores)):.0%}" if scores else ""
    mean += mean and (", without those to review." if doubtful else ".")
    verdicts = Counter(mark.verdict for mark in marks).most_common()
    tally = ", ".join(f"{count} {TALLIED.get(verdict, verdict)}" for verdict, count in verdicts)
    yield f"{counted(len(marks), 'sheet')}: {tally}.{mean}"
    if mistakes := _mistakes(book).most_common(5):
        told = (f"{name} on {counted(count, 'sheet')}" for name, count in mistakes)
        yield f"Commonest mistakes: {'; '.join(told)}."
    if book.duplicates:
        yield printable(f"More than one sheet for: {listed(book.duplicates, 30)}.")
    if missing := _missing(book):
        yield printable(f"No sheet for: {listed(missing, 30)}.")
    noted = (mark for mark in marks if mark.note and mark.verdict != "review")
    yield from (printable(f"{mark.file}: {mark.note}") for mark in noted)


SHOWN_STEPS = 5


def feedback_stem(mark: Mark) -> str:
    """The student's name, as a file's."""
    own = mark.assignment
    name = own.id if own and (own.name or not mark.name) else mark.name
    return file_stem(name or os.path.splitext(os.path.basename(mark.file))[0]) or "sheet"


def feedback_lines(mark: Mark) -> Iterator[str]:
    if name := mark.name or (mark.assignment and mark.assignment.id):
        yield printable(name)
        yield ""
    if mark.verdict == "unreadable":
        yield "Your file could not be read, so it has no mark yet. Please talk to your teacher."
    elif mark.verdict == "review" or not mark.earned:
        yield "Your teacher will look at your sheet, and give you its mark."
    else:
        yield from _about(mark.earned)


def _about(credit: Credit) -> Iterator[str]:
    right, asked, unit = credit.tally
    steps = counted(asked, unit)
    if credit.verdict == "right":
        yield f"Your mark is 100%: all {steps} are right. Well done."
        return
    mark = f"Your mark is {float(credit.share):.0%}"
    if credit.wrong_rule and credit.first:
        settings = credit.first.facts.walk.problem.settings
        advice = advice_on(credit.wrong_rule, settings).replace("rate*e", "rate*error")
        yield f"{mark}. One idea needs another look. {advice}"
        yield from _step([credit.first], credit)
        yield ""
        others = " Your other slips are these." if credit.slips else ""
        yield (
            f"That counts against you only once. By your own rule {right} of {steps} "
            f"are right, and you get {float(credit.charge):.0%} of that.{others}"
        )
    else:
        yield f"{mark}: {right} of {steps} are right."
    for _, slips in islice(groupby(credit.slips, lambda slip: slip.record), SHOWN_STEPS):
        yield from _step([*slips], credit)
    if credit.slips:
        yield ""
        yield "What you worked out rightly from there on has full credit."
    open_steps = credit.steps - credit.steps_right - len({slip.record for slip in credit.slips})
    if open_steps > 0:
        yield f"Still to do, or with a cell left empty: {counted(open_steps, 'step')}."


def _step(slips: Sequence[Slip], credit: Credit) -> Iterator[str]:
    """Each wrong number, and the sum that gives the right one from the student's own numbers."""
    yield ""
    for slip in slips:
        told = wrong_value(slip, credit.judgement)
        yield f"{told[0].upper()}{told[1:]}."
        facts, stage, part = slip.facts, slip.quantity.stage, slip.quantity.part
        if stage == "w":
            facts, stage = slip.earlier or facts, "new"
        sheet = facts.walk.problem.worksheet  # the right rule, whatever the student followed
        is_worked = "x" in facts and stage in sheet.stages and sheet.stages[stage].work
        if is_worked and slip.quantity.sign > 0:
            words = Wording(sheet, facts, spelling(slip))
            is_idle = stage == "new" and not any(facts["e"]) and facts["y"] == facts["t"]
            if words.result(stage, part) == due_text(slip):
                yield f"  {'y equals t, so ' * is_idle}{words.equation(stage, part)}."
