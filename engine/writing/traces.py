"""A trace as lines of text, in each format. Every writer streams."""

from collections.abc import Callable, Iterator
from decimal import localcontext
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.numbers import Printable, show
from engine.base.options import whole_number
from engine.base.words import quoted
from engine.explaining.columns import CellMaker, Flag, cell_text, columns, raise_flag
from engine.explaining.evaluation import target_texts
from engine.explaining.outcomes import outcome_sentence, refuse_overflow
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.state import NEVER, Until
from engine.learning.step import Step
from engine.learning.stopping import End
from engine.learning.worksheet import EXACT
from engine.writing.results import aligned, escape_markdown, json_text, markdown_table


class Trace(NamedTuple):
    """The part of a run to write."""

    run: Run
    first: int = 1
    last: int = NEVER
    corrections: bool = False
    after: bool = False
    scan: Callable[[Run, Until], None] = Run.scan_to  # a caller's own may show progress
    with_error: bool = False

    @property
    def names(self) -> list[str]:
        return [column.name for column in columns(self.run.problem, self.with_error)]

    def steps(self) -> Iterator[Step]:
        source = self.run.corrections if self.corrections else self.run.steps
        yield from source(self.first, self.last)
        refuse_overflow(self.end)

    def rows(self) -> Iterator[list[str]]:
        return map(
            CellMaker(self.run.problem, cell_text, self.after, self.with_error), self.steps()
        )

    @property
    def end(self) -> End | None:
        """Once the steps are written: the end of the run, if they went that far."""
        return self.run.end if self.run.frontier.step <= self.last else None


def read_steps(text: str) -> tuple[int, int]:
    """`A:B`, `A:`, `:B` or `A`."""
    first, colon, last = (part.strip() for part in text.partition(":"))
    try:
        start = whole_number(first or "1", 1, NEVER)
        end = whole_number(last, start, NEVER) if last else NEVER if colon or not first else start
    except InputError:
        raise InputError(
            f"--steps: {quoted(text)} is not a range; write one such as 5:12, counting from 1."
        ) from None
    return start, end


def _table(trace: Trace) -> Iterator[str]:
    yield from aligned(trace.names, trace.rows())
    if end := trace.end:
        yield outcome_sentence(end)


def _classic(trace: Trace) -> Iterator[str]:
    run, problem = trace.run, trace.run.problem
    problem.refuse_layers("--format classic")
    inputs = range(1, problem.width + 1)
    names = [*(f"x{i}" for i in inputs), "t", *(f"w{i}" for i in inputs), "theta", "y", "t-y"]
    names += [*(f"dw{i}" for i in inputs), "dtheta"]
    names += [f"tr{row}" for row in range(1, len(problem.rows) + 1)]
    template = "No: %s  " + "  ".join(f"{name}=[%s]" for name in names)
    flags = [Flag.WAITING] * len(problem.rows)
    # Flags need the whole epoch, even the steps that are left out.
    epoch_start = trace.first - run.state(Until(trace.first - 1)).taken
    for step in trace._replace(first=epoch_start, corrections=False).steps():
        raise_flag(flags, step)
        if step.number >= trace.first and (step.is_correction or not trace.corrections):
            passed = ["true" if flag is Flag.PASSED else "false" for flag in flags]
            yield template % (*_classic_cells(step, trace.after), *passed)
    if trace.end and trace.end.outcome == "converged":
        *w, bias = problem.weights(run.frontier.w)
        terms = "+".join(f"{show(weight)}*(x{i})" for i, weight in enumerate(w, 1))
        yield f"Result : {terms}-{show(-bias)}=0"


def _classic_cells(step: Step, after: bool) -> Iterator[str]:
    problem = step.problem
    (t,), (y,) = step.values["t"], step.values["y"]

    def with_theta(stage: str) -> list[Printable | None]:
        *w, offset = step.shown(stage)
        with localcontext(EXACT):
            return [*w, offset and -offset * problem.settings.notation.sign]

    weights, t_minus_y = with_theta("new" if after else "w"), 2 * t - 1 if y is None else t - y
    cells = step.number, *step.shown("x"), t, *weights, y, t_minus_y, *with_theta("dw")
    return map(cell_text, cells)


def _csv(trace: Trace) -> Iterator[str]:
    # Every cell is a number or one of our own names, so there is nothing to quote.
    yield ",".join(trace.names)
    yield from map(",".join, trace.rows())


def _json(trace: Trace) -> Iterator[str]:
    from engine.proofs.ending import conclude
    from engine.writing.reports import ending_fields

    run = trace.run
    template = "  {" + ", ".join(f'"{name}": %s' for name in trace.names) + "}"
    cells = CellMaker(run.problem, json_text, trace.after, trace.with_error)
    held = '{"steps": ['
    for index, step in enumerate(trace.steps()):
        yield f"{held}," if index else held
        held = template % tuple(cells(step))
    yield held
    trace.scan(run, Until())
    refuse_overflow(run.end)
    yield f'], "result": {json_text(ending_fields(conclude(run.finish())))}}}'


def _legend(problem: Problem, escape: Callable[[str], str]) -> list[str]:
    """What the inputs and classes are called, as a paragraph."""
    data, parts = problem.data, []
    if data.has_named_inputs:
        parts = [f"x{i} is {escape(name)}" for i, name in enumerate(data.inputs, 1)]
    if data.classes and not problem.wiring.has_own_targets:
        targets, pairs = target_texts(problem), zip(data.class_sides, data.classes, strict=True)
        letter = "c" if problem.wiring.codes and problem.wiring.kind != "argmax" else "t = "
        parts += [f"{letter}{targets[side]} is {escape(name)}" for side, name in pairs]
    return ["", f"Here {'; '.join(parts)}."] if parts else []


def _markdown(trace: Trace) -> Iterator[str]:
    yield from markdown_table(trace.names, trace.rows())
    yield from _legend(trace.run.problem, escape_markdown)


def _latex(trace: Trace) -> Iterator[str]:
    from engine.writing.latex import escape_latex, latex_table

    yield from latex_table(trace.names, trace.rows())
    yield from _legend(trace.run.problem, escape_latex)


FORMATS = {
    "table": _table,
    "classic": _classic,
    "csv": _csv,
    "json": _json,
    "markdown": _markdown,
    "latex": _latex,
}


def losses(problem: Problem, format_name: str) -> str:
    """A notice of what this format cannot show, or nothing."""
    if format_name != "latex":
        return ""
    from engine.writing.latex import latex_losses

    return latex_losses([*problem.data.inputs, *(problem.data.classes or ())])


def trace_lines(trace: Trace, format_name: str) -> Iterator[str]:
    run = trace.run
    has_error = run.problem.settings.rule.least_squares and format_name != "classic"
    if trace.with_error and not has_error:
        raise InputError("--squared-error is for --update adaline, in any format but classic.")
    trace.scan(run, Until(trace.first))
    if run.frontier.step < trace.first:
        refuse_overflow(run.end)
        raise InputError(
            f"--steps: the run ends at step {run.frontier.step:,}; start at or before that."
        )
    return FORMATS[format_name](trace)
