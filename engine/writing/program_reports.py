"""What `check` prints of a program's `@step` lines."""

from collections.abc import Callable, Iterator, Sequence
from math import inf, isclose, isfinite

from engine.base.numbers import Printable, rounded
from engine.base.words import counted
from engine.checking.conventions import SHORT_FORMAT, Followed
from engine.checking.programs import ProgramRun
from engine.checking.replay import replay
from engine.explaining.arithmetic import rule_formula, slip_arithmetic
from engine.explaining.endings import reason
from engine.explaining.outcomes import outcome_sentence
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.settings import as_flags
from engine.proofs.ending import conclude
from engine.writing.check_reports import cause_lines

LISTED_RUNS = 6
LONGEST_COMMAND = 4000  # characters

Opening = Callable[[Problem, int], str]  # the command that opens a run at a step


def _number(value: Printable) -> str:
    return rounded(value, 8) if value else "0"


def _difference(followed: Followed) -> dict[str, object] | None:
    """The weight that is furthest from what the step before it gives."""
    if followed.is_whole:
        return None
    convention, dues = followed.convention, followed.last["new"]
    line = convention.lines[followed.reach]
    pairs = enumerate(zip(line.w, dues, strict=True))
    wrong = [part for part, (found, due) in pairs if not isclose(found, due, rel_tol=SHORT_FORMAT)]
    gaps = {n: abs(line.w[n] - dues[n]) if isfinite(line.w[n]) else inf for n in wrong or [0]}
    part = max(gaps, key=gaps.__getitem__)
    found, due = (value if isfinite(value) else None for value in (line.w[part], dues[part]))
    column = convention.worksheet().stages["w"].cells[part]
    return {"step": followed.reach, "column": column, "found": found, "expected": due}


def _shown(runs: Sequence[ProgramRun]) -> ProgramRun:
    return runs[0] if runs[-1].is_right else runs[-1]


def _other_flags(run: ProgramRun) -> list[str]:
    if not run.cause or run.cause.wrong_rules:
        return []
    return as_flags(run.cause.settings._replace(bias=None)) or ["--preset", "classic"]


def program_fields(runs: Sequence[ProgramRun], opening: Opening) -> dict[str, object]:
    run = _shown(runs)
    followed, difference = run.followed, _difference(run.followed)
    problem, _ = replay(followed.convention, followed.reach)
    cell = f"line {run.lines[followed.reach].number}" if difference else None
    rules = run.cause.wrong_rules if run.cause else ()
    return {
        "matches": run.is_right,
        "rows_checked": sum(len(each.lines) for each in runs),
        "first_difference": difference,
        "explained_by": _other_flags(run) or None,
        "cell": cell,
        "slips": [difference | {"cell": cell}] if difference else [],
        "misconception": rules[0] if rules else None,
        "or_else": rules[1:],
        "unit": "step",
        "runs": len(runs),
        "conventions": as_flags(followed.convention.settings),
        "fault": run.fault or None,
        "command": opening(problem, followed.reach if difference else 0),
    }


def program_lines(name: str, runs: Sequence[ProgramRun], opening: Opening) -> Iterator[str]:
    run, which = _shown(runs), f" in run {len(runs)}" if runs[1:] else ""
    if run.is_right:
        steps = counted(sum(len(each.lines) for each in runs), "step")
        updates = counted(sum(each.followed.updates for each in runs), "update")
        yield f"{name} is a right {_kind(run.followed)}: {steps} checked, with {updates}."
        for number, each in enumerate(runs[:LISTED_RUNS], 1):
            label = f"Run {number}, from line {each.lines[0].number}," if runs[1:] else "It"
            yield from _follows(label, each.followed)
    elif difference := _difference(run.followed):
        yield from _first_wrong_step(f"{name} first goes wrong{which}", run, difference)
    else:
        yield f"{name} is not right{which}. {run.fault}"
    yield from _ending(run, len(runs) > 1, opening)


def _first_wrong_step(
    opening: str, run: ProgramRun, difference: dict[str, object]
) -> Iterator[str]:
    followed, settings = run.followed, run.followed.convention.settings
    before, after = run.lines[followed.reach - 1 : followed.reach + 1]
    values = difference["found"], difference["expected"]
    found, due = (_number(each) if isinstance(each, float) else "not finite" for each in values)
    at_rate = "" if run.has_known_rate else f"at a rate of {_number(settings.rate)} "
    yield (
        f"{opening} in step {followed.reach}, on line {before.number}: line {after.number} has "
        f"{difference['column']} = {found}, but {at_rate}it should be {due}."
    )
    if all(map(isfinite, followed.last["new"])):
        sheet = followed.convention.worksheet()
        lines = slip_arithmetic(settings, sheet, followed.last, "net", _number)
        yield from (f"  {line}" for line in lines)
    if run.cause:
        yield from cause_lines(run.cause, _other_flags(run), "every step")
    elif run.has_known_rate:
        yield from _follows("No one known mistake gives all of it. So far it", followed)
    else:
        yield "No rate gives that step, and no known mistake gives them all. --rate names yours."


def _kind(followed: Followed) -> str:
    rule = followed.convention.settings.rule
    return f"run of {rule.title}" if rule.every_row else "perceptron"


def _follows(label: str, followed: Followed) -> Iterator[str]:
    convention = followed.convention
    layout = f"; {convention.layout}" if convention.layout else ""
    yield f"{label} follows: {rule_formula(convention.settings)}{layout}."
    if ties := followed.rounded_ties:
        yield f"  Rounding decided {counted(ties, 'net')} at the tie."


def _ending(run: ProgramRun, is_one_of_many: bool, opening: Opening) -> Iterator[str]:
    problem, agrees = replay(run.followed.convention, run.followed.reach)
    end, order = Run(problem, with_twin=False).finish(), problem.settings.order
    how = "Run 1, to its end" if is_one_of_many else "To its end"
    how = how if run.is_right else "As it is, to its end" if run.fault else "Done rightly"
    if not agrees or (isinstance(order, tuple) and len(order) > len(problem.rows)):
        how += ", with its rows in one order"
    told = "" if end.outcome == "overflow" else reason(conclude(end))
    yield ""
    yield f"{how}: {outcome_sentence(end)} {told}".rstrip()
    command = opening(problem, 0 if run.followed.is_whole else run.followed.reach)
    if len(command) > LONGEST_COMMAND:
        flags = " ".join(as_flags(problem.settings))
        yield f"To step through it, open its data with: {flags}"[:LONGEST_COMMAND]
    else:
        yield f"To step through it{'' if agrees else ', though the steps may differ'}:"
        yield f"  {command}"
