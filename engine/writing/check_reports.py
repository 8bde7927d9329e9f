"""What `check` prints of a table or a log."""

from collections.abc import Iterator
from fractions import Fraction
from math import isfinite
from typing import NamedTuple

from engine.base.numbers import Printable, show
from engine.base.words import counted, listed, on_lines, shell_words
from engine.checking.fields import IGNORE
from engine.checking.judge import NOTHING, Judgement, Slip
from engine.checking.misconceptions import OneCause, advice_on
from engine.checking.names import unnumbered
from engine.checking.sheet import Heading
from engine.checking.tables import Report
from engine.explaining.arithmetic import EXPLAINED_INPUTS, leading_to, rule_formula, slip_arithmetic
from engine.explaining.columns import cell_text
from engine.learning.settings import as_flags
from engine.learning.state import NEVER, Until
from engine.learning.wiring import Kind
from engine.learning.worksheet import UNDECIDED_MARK, Spell, Wording
from engine.teaching.exercises import places_to_keep

LISTED_SLIPS = 10
FLOAT_PLACES = 17
LOOKED_AHEAD = 20_000  # steps past a sheet's last, for the run's length


class Coverage(NamedTuple):
    """In the reading's unit."""

    first: int
    last: int
    held: int
    past_end: int
    total: int | None  # None for a far longer run
    has_own_order: bool

    @property
    def is_complete(self) -> bool:
        return self.first == 1 and self.held >= (self.total or NEVER)


def coverage(judgement: Judgement) -> Coverage:
    records, run, reading = judgement.records, judgement.walk.run, judgement.reading
    run.state(Until(max((own.after.step for own in records.values()), default=0) + LOOKED_AHEAD))
    total = reading.records_to(run.end.state) if run.end else None
    if reading.rows:
        total = next((own.number for own in records.values() if own.is_clean), None)
    counts = [own.number for index, own in records.items() if index not in judgement.unanswered]
    within = [count for count in counts if total is None or count <= total] or [0]
    past_end = len(counts) - len(within) * any(within)
    has_converged = not run.end or run.end.outcome == "converged"
    held, epoch = len(counts) - past_end * has_converged, judgement.walk.problem.epoch_length
    has_own_order = any(row != n % epoch for n, row in enumerate(reading.rows[: within[-1]]))
    return Coverage(within[0], within[-1], held, past_end, total, has_own_order)


def _due(slip: Slip) -> Printable | None:
    due = None if slip.due is NOTHING else slip.due
    return slip.facts.walk.sheet.shown(slip.quantity.stage, due)


def spelling(slip: Slip) -> Spell:
    """Smooth numbers have no last digit, so they get the sheet's, or enough to differ from it."""
    problem = slip.facts.walk.problem
    if not problem.settings.is_smooth:
        return show
    places = max(places_to_keep(problem), slip.field.places)
    if isinstance(slip.due, float) and isfinite(slip.due):
        finer = range(places, FLOAT_PLACES)
        differing = (n for n in finer if round(Fraction(slip.due), n) != slip.found.value)
        places = next(differing, places)
    return lambda n: show(round(Fraction(n), places) if isfinite(n) else n)


def due_text(slip: Slip) -> str:
    due = _due(slip)
    return cell_text(due) if due is None else spelling(slip)(due)


def wrong_value(slip: Slip, judgement: Judgement) -> str:
    found = UNDECIDED_MARK if slip.found.value is None else show(slip.found.value)
    place, when = slip.facts.place, f"in step {slip.facts.place.step}"
    if slip.record in judgement.reading.asides:
        when = f"after step {place.step}" if place.step else "at the start"
    elif judgement.reading.unit == "epoch":
        when = f"in epoch {place.epoch}"
    return f"{when}, {slip.name} is {found} but should be {due_text(slip)}"


def workings(slip: Slip) -> list[str]:
    """A weight that is wrong before its step's update was made by the step before."""
    is_inherited = slip.quantity.stage == "w" or "x" not in slip.facts
    facts, stage = (slip.earlier, "new") if is_inherited else (slip.facts, slip.quantity.stage)
    if not facts or "x" not in facts:
        return []
    place, walk = facts.place, facts.walk
    if walk.problem.is_perceptron:
        lines = slip_arithmetic(walk.problem.settings, walk.sheet, facts, stage)
    else:
        words = Wording(walk.sheet, facts, spelling(slip), EXPLAINED_INPUTS)
        lines = leading_to(words, stage, slip.quantity.part)
    heading = f"Step {place.step} (epoch {place.epoch}, row {facts['row'][0]}):"
    return [heading, *(f"  {line}" for line in lines)] if lines else []


def _address(report: Report, slip: Slip) -> str:
    letter, line = slip.field.heading.letter, report.sheet.records[slip.record].line
    return f"{letter}{line}" if letter else f"line {line}"


def _where(report: Report, slip: Slip) -> str:
    return f"{'cell ' if slip.field.heading.letter else ''}{_address(report, slip)}"


def _flags(report: Report, held: Coverage) -> list[str]:
    """Those under which it is right."""
    problem, cause = report.judgement.walk.problem, report.cause
    if not (report.matches or (cause and not cause.wrong_rules)):
        return []
    other, rows = cause.settings if cause else problem.settings, report.judgement.reading.rows
    order = rows[: problem.epoch_length]
    if held.has_own_order and all(row == order[n % len(order)] for n, row in enumerate(rows)):
        other = other._replace(order=tuple(row + 1 for row in order))
    return as_flags(other, problem.settings)


def _read_as(judgement: Judgement) -> list[tuple[Heading, str]]:
    """A column of vectors goes by its first place."""
    return [
        (field.heading, unnumbered(own[0].name) if field.vector else own[0].name)
        for field, own in zip(judgement.fields, judgement.meanings, strict=True)
        if not (field.vector and field.vector[0])
    ]


def report_fields(report: Report) -> dict[str, object]:
    judgement, held = report.judgement, coverage(report.judgement)
    slips = [
        {
            "step": slip.facts.place.step,
            "column": slip.name,
            "cell": _address(report, slip),
            "found": slip.found.value,
            "expected": _due(slip),
        }
        for slip in judgement.slips
    ]
    rules = report.cause.wrong_rules if report.cause else ()
    return {
        "matches": report.matches,
        "rows_checked": held.held,
        "first_difference": {k: v for k, v in slips[0].items() if k != "cell"} if slips else None,
        "explained_by": _flags(report, held) or None,
        "cell": slips[0]["cell"] if slips else None,
        "rows_past_end": held.past_end,
        "compared": [name.removeprefix("new ") for _, name in _read_as(judgement)],
        "ignored": _ignored(report),
        "unanswered": sum(report.unanswered.values()),
        "complete": held.is_complete and not report.unanswered,
        "slips": slips,
        "misconception": rules[0] if rules else None,
        "or_else": (*rules[1:], *report.cause.or_else) if report.cause else (),
        "unit": judgement.reading.unit,
        "own_order": held.has_own_order,
    }


def _ignored(report: Report) -> list[str]:
    return [heading.title for heading in report.sheet.headings if heading.name == IGNORE]


def report_lines(report: Report) -> Iterator[str]:
    judgement, held = report.judgement, coverage(report.judgement)
    yield _verdict(report, held)
    if slips := judgement.slips:
        yield from workings(slips[0])
    if report.cause:
        kind = judgement.walk.problem.wiring.kind
        yield from cause_lines(report.cause, _flags(report, held), "the whole sheet", kind)
        for name in report.cause.or_else:
            advice = advice_on(name, judgement.walk.problem.settings)
            yield f"Without those flags, one wrong rule gives it too ({name}). {advice}"
    elif slips[1:]:
        yield f"Judged from its own numbers, it has {counted(len(slips) - 1, 'more slip')}:"
        for slip in slips[1 : 1 + LISTED_SLIPS]:
            yield f"  At {_where(report, slip)}: {wrong_value(slip, judgement)}."
        if more := slips[1 + LISTED_SLIPS :]:
            yield f"  And {len(more):,} more, which --format json lists."
    elif slips:
        yield "That is the only slip: all that follows is right, given that number."
    yield ""
    yield from _what_was_read(report, held)


def _verdict(report: Report, held: Coverage) -> str:
    name, judgement, unit = report.sheet.name, report.judgement, report.judgement.reading.unit
    if slips := judgement.slips:
        return f"{name} differs at {_where(report, slips[0])}: {wrong_value(slips[0], judgement)}."
    if report.cause:
        return f"{name} is not this run."
    if unanswered := report.unanswered:
        cells = counted(sum(unanswered.values()), "cell")
        step = judgement.records[min(unanswered)].after.step
        return f"{name} is not finished: {cells} unanswered, from step {step}."
    verdict = f"{name} matches the run: {counted(held.held, unit)} checked."
    if not held.is_complete:
        total = "a longer run" if held.total is None else f"{held.total:,}"
        gaps = ", with gaps" if held.last - held.first >= held.held else ""
        span = f"{unit}s {held.first:,} to {held.last:,} of {total}"
        verdict += f" It is not complete: it holds {span}{gaps}."
    return f"{verdict} It takes the rows in its own order." if held.has_own_order else verdict


def cause_lines(
    cause: OneCause, flags: list[str], work: str, kind: Kind = "neuron"
) -> Iterator[str]:
    for nth, name in enumerate(cause.wrong_rules):
        opening = "So does another" if nth else f"One wrong rule gives {work}"
        yield f"{opening} ({name}). {advice_on(name, cause.settings)}"
    if not cause.wrong_rules:
        yield f"{work.capitalize()} is right with {shell_words(*flags)}"
        yield f"  that is: {rule_formula(cause.settings, kind)}"


def _what_was_read(report: Report, held: Coverage) -> Iterator[str]:
    def described(heading: Heading, name: str) -> str:
        name = f"{name.removeprefix('new ')} after" if name.startswith("new ") else name
        return f"{name} ({heading.letter or heading.text})"

    data, sheet = report.judgement.walk.problem.data, report.sheet
    source = "the points given" if data.origin.kind == "typed" else data.name
    columns = [described(*pair) for pair in _read_as(report.judgement)]
    most = 40 if report.judgement.walk.problem.wiring.is_lone else 8
    yield f"Compared with the run on {source}: {listed(columns, most)}."
    if report.judgement.reading.e_sign < 0:
        yield "Each e is read with the other sign: from y - t, with its change subtracted."
    fields = report.judgement.fields
    if rounded := [fields[nth].heading.title for nth in sorted(report.judgement.rounded)]:
        yield f"Right only when rounded: {listed([*dict.fromkeys(rounded)], most)}."
    if ignored := _ignored(report):
        yield f"Ignored, as asked: {listed(ignored, 20)}."
    if sheet.passed_over:
        yield f"Not steps: {on_lines(sheet.passed_over)}."
    if held.past_end:
        rows = counted(held.past_end, "row")
        yield f"Past the end of the run, and checked as it would go on: {rows}."
