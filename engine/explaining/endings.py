"""Why a run ended as it did, and what to try next, in words."""

from collections.abc import Sequence
from decimal import ROUND_CEILING
from fractions import Fraction
from math import ceil

from engine.base.numbers import SHOWN_DIGITS, Exact, rounded, show, significant
from engine.base.words import class_title, listed
from engine.data.dataset import HIGH, LOW, Dataset
from engine.explaining.arithmetic import point
from engine.explaining.evaluation import target_texts
from engine.learning.layers import NEAR_ENOUGH
from engine.learning.neuron import error
from engine.learning.problem import Problem
from engine.learning.stopping import End
from engine.proofs.advice import is_cured
from engine.proofs.ending import Ending, meeting_point
from engine.proofs.margin import Margin

NAMED_INPUTS = 4  # rows with more inputs than this go by number
TROUBLES = {
    "twins": "{neurons} have equal weights, so they give the same output and act as one neuron.",
    "dead": "No row gives {neurons} a net above 0, and elsewhere relu has no slope to learn by.",
    "linear": "A linear hidden layer can do only what one layer does, and that is not enough.",
    "range": "Some targets lie beyond all that {activation} can give.",
    "stuck": "It is stuck: {epochs} more epochs would lower its loss by under 1%.",
}


def reason(ending: Ending) -> str:
    """What is known about the data and the rule."""
    problem, cause = ending.problem, ending.cause
    schema = problem.data.schema
    if ending.end.outcome == "diverged":
        return "The rate is too large for inputs this long, so each update overshoots further."
    said = _about_lines(ending) if problem.is_perceptron else _about_layers(ending)
    if cause in ("no line", "offset") and schema and schema.left_out:
        said += f" That is about the inputs used, without {listed(schema.left_out, 3)}."
    if _ignores_low_class(problem):
        said += " With classes 0 and 1 the low class teaches nothing, since its t is 0."
    return said


def _ignores_low_class(problem: Problem) -> bool:
    return problem.wiring.kind in ("neuron", "each") and not error(problem.neuron, LOW, HIGH, 1)


def _about_lines(ending: Ending) -> str:
    settings, cause = ending.problem.settings, ending.cause
    value = ending.problem.typed_start[-1] * settings.notation.sign
    offset = f"{settings.notation.name} fixed at {show(value)}"
    if cause == "found":
        return "The classes are separable."
    if cause == "unknown":
        return "Whether a line separates the classes is not established: the time ran out."
    if cause == "no line":
        if settings.rule.every_row:
            return "No line separates the classes."
        if ending.end.outcome == "converged":
            return "Only rounding let it: no line separates the classes."
        return "It cannot converge: no line separates the classes."
    if cause == "other aim":
        aim = "seeks the least squared error" if settings.rule.least_squares else "ignores mistakes"
        return f"A line separates the classes, but {settings.rule.title} {aim}, and may miss it."
    if cause == "offset":
        return f"A line exists, but none with {offset}."
    if ending.with_offset is None:
        if cause == "step size":
            return "A line exists, but floats cannot follow steps of this size."
        return f"A line exists, so more epochs {'should' if settings.float else 'will'} find it."
    if not ending.with_offset.exists:
        return f"A line exists; whether one does with {offset} is not established."
    if cause == "step size":
        return f"A line exists with {offset}, but steps of this size keep missing it."
    return f"A line exists with {offset}."


def _about_layers(ending: Ending) -> str:
    cause, settings = ending.cause, ending.problem.settings
    if ending.trouble:
        kind, neurons, epochs = ending.trouble
        return TROUBLES[kind].format(
            neurons=listed(neurons, 4),
            epochs=f"{epochs:,}",
            activation=settings.activation_names[1],
        )
    if cause == "no line":
        has_failed = settings.ends_when_clean and ending.end.outcome != "converged"
        return f"{'It cannot converge: no' if has_failed else 'No'} {_what_is_lacking(ending)}."
    if settings.is_smooth:
        whether = "Some outputs were not" if ending.end.state.mistakes else "Every output was"
        return f"{whether} within {NEAR_ENOUGH} of the target in the last epoch."
    if cause == "unknown":
        return (
            "Whether one layer can get every row right is not established: the task is too large."
        )
    if cause == "found":
        return "The classes are separable."
    if not ending.end.wrong and ending.problem.wiring.kind == "argmax":
        return "These weights get every row right, but it has had no epoch without a correction."
    exist = "Weights exist that get every row right"
    if settings.fixed:
        return f"{exist}; whether any do with the offsets fixed is not established."
    if cause == "more epochs" and settings.lower == "winner":
        return f"{exist}, so more epochs {'should' if settings.float else 'will'} find them."
    return f"{exist}, but this rule may miss them."


def _what_is_lacking(ending: Ending) -> str:
    data, wiring, proof = ending.problem.data, ending.problem.wiring, ending.line
    names = data.by_side([*map(class_title, data.classes or "01")], "")
    if wiring.outputs == 1 or data.has_two_sides:
        return "line separates the classes"
    if wiring.has_own_targets:
        return f"line gives target {proof.output + 1}"
    classes = [names[side] for side in sorted({data.sides[row] for row in proof.rows})]
    if not proof.high:
        return f"layer separates {listed(classes)} all at once, though a line parts each two"
    if ending.problem.has_rivals:
        return f"line separates {' from '.join(classes)}"
    return f"line separates {names[proof.high[0]]} from the rest"


def what_it_gave(advised: End, before: End) -> str:
    """Such as `it converges in epoch 2`."""
    outcome, epoch, compares = advised.outcome, advised.state.epoch, before.outcome != "diverged"
    if outcome == "converged" and (advised.problem.settings.is_smooth or not advised.wrong):
        return f"it converges in epoch {epoch:,}"
    if is_cured(advised) and outcome == "limit":
        return f"every output gets within {NEAR_ENOUGH}"
    if advised.problem.wiring.has_values:
        said = f"its loss ends at {rounded(advised.state.loss, 3)}"
        return f"{said}, not {rounded(before.state.loss, 3)}" if compares else said
    ends = f"settles in epoch {epoch:,}" if outcome == "settled" else "ends"
    said = f"it {ends} with {f'{advised.wrong:,}' if advised.wrong else 'none'} wrong"
    return f"{said}, not {before.wrong:,}" if compares else said


def proof_sentence(ending: Ending) -> str:
    """Why no line will do; empty if one will."""
    data, rows = ending.problem.data, ending.conflict.rows
    if not rows:
        return ""
    if ending.with_offset:
        together = " together" if rows[1:] else ""
        return f"With that offset, no weights get {_named(data, rows)} right{together}."
    if not ending.line.high:
        return f"No weights get {_named(data, rows)} right together."
    high = [row for row in rows if data.sides[row] in ending.line.high]
    low = [row for row in rows if row not in high]
    if len(rows) == 2:
        return f"Rows {rows[0] + 1} and {rows[1] + 1} have the same inputs but differ in class."
    if len(high) == len(low) == data.width == 2:
        ends = ["-".join(point(data.x(row)) for row in pair) for pair in (high, low)]
        meeting = point(meeting_point(data, ending.line), lambda value: rounded(value, 4))
        kind = "diagonals" if data.is_gate else "segments"
        return f"The {kind} {listed(ends)} cross, and {meeting} cannot be on both sides."
    few, many = sorted((high, low), key=len)
    if len(few) == 1:
        place = "between" if len(many) == 2 else "among"
        inside = f"{_named(data, few)} lies {place} {_named(data, many)}"
        return f"That is because {inside}, of the other class."
    return (
        f"A weighted average of {_named(data, high)} equals one of {_named(data, low)}, "
        "and cannot be on both sides."
    )


def _named(data: Dataset, rows: list[int]) -> str:
    if data.is_gate and data.width <= NAMED_INPUTS:
        return listed([point(data.x(row)) for row in rows], 6)
    return f"{'rows' if rows[1:] else 'row'} {listed([row + 1 for row in rows], 6)}"


def conflict_listing(ending: Ending) -> list[str]:
    """Each conflicting row, with its place in the file and its share of its class's average."""
    data, proof = ending.problem.data, ending.conflict
    total = sum(amount for _, amount in proof.conflict)
    targets = target_texts(ending.problem)
    listing, has_shares = [], proof.high and not ending.with_offset
    high_first = sorted(proof.conflict, key=lambda pair: data.sides[pair[0]] not in proof.high)
    for row, amount in high_first:
        x = data.x(row)
        parts = [
            f"row {row + 1}" + (f" (line {data.lines[row]})" if data.lines else ""),
            f"t = {targets[data.sides[row]]}",
            f"x = {point(x[:6])[:-1]}{',...' if x[6:] else ''})",
        ]
        if has_shares:
            parts.append(f"share {rounded(Fraction(2 * amount, total), 3)}")
        listing.append("  ".join(parts))
    if listing and has_shares:
        listing.append("Averaged in these shares, the two classes give the same point.")
    return listing


def margin_facts(
    margin: Margin, corrections: int | None, counts: Sequence[int] = ()
) -> list[tuple[str, str]]:
    """Names and figures. `corrections` is how many a run has made, and `counts` on each row."""

    def figure(value: Exact | None, meaning: str) -> str:
        return "none" if value is None else f"{rounded(value, 6)}, {meaning}"

    side = "; a row is on the wrong side" if (margin.line or 0) < 0 else ""
    whose = "the margin of these weights" if corrections is None else "the best margin"
    bound = f"none: {margin.why_no_bound}"
    if margin.bound is not None:
        hundredths = ceil(margin.bound * 100)
        safe = f"{hundredths // 100:,}.{hundredths % 100:02}".removesuffix(".00")
        if margin.bound >= 10 ** (SHOWN_DIGITS - 2):  # then not all of its digits are known
            safe = f"about {rounded(significant(margin.bound, 3, ROUND_CEILING), 3)}"
        made = "" if corrections is None else f"; it has made {corrections:,}"
        bound = f"(R/gamma)^2 = {safe} corrections at most{made}"
    rows = sorted(filter(counts.__getitem__, range(len(counts))), key=lambda row: -counts[row])
    corrected = [f"{counts[row]:,} on row {row + 1}" for row in rows]
    facts = [
        ("margin", figure(margin.line, f"from this line to the nearest row{side}")),
        ("widest", figure(margin.widest, "the most that any line leaves")),
        ("radius", figure(margin.radius, "R, the longest row as the neuron sees it")),
        ("gamma", figure(margin.gamma, f"{whose} in that same space")),
        ("bound", bound),
    ]
    return [*facts, ("counts", listed(corrected, 6))] if corrected else facts
