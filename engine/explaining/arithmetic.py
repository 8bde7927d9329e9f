"""The rule, the line and one step's arithmetic in words, in the notation that the user chose."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from engine.base.numbers import Number, show
from engine.base.words import counted, listed
from engine.data.dataset import HIGH, LOW, numbered_inputs
from engine.data.features import product_name
from engine.learning.keeping import result
from engine.learning.layers import NEAR_ENOUGH
from engine.learning.neuron import UNDECIDED
from engine.learning.problem import Problem
from engine.learning.settings import Settings
from engine.learning.state import Weights
from engine.learning.step import Step
from engine.learning.wiring import Kind
from engine.learning.worksheet import ALL, Spell, Values, Wording, Worksheet, operand, split_cell

EXPLAINED_INPUTS, LONGEST_NAME = 8, 14


class Arithmetic(NamedTuple):
    net: str  # the sum and the y that follows from it
    verdict: str
    updates: list[str]  # one for each weight; none if nothing changes

    def lines(self) -> list[str]:
        first = f"{self.net} {self.verdict}"
        return [first, "   ".join(self.updates)] if self.updates else [first]


def point(x: Sequence[Number], spell: Spell = show) -> str:
    return f"({','.join(map(spell, x))})"


def has_short_names(problem: Problem) -> bool:
    """Whether each input's name reads as one variable in an equation."""
    return all(name.isidentifier() and len(name) <= LONGEST_NAME for name in problem.given.inputs)


def equation(
    problem: Problem,
    weights: Sequence[Number],
    spell: Spell = show,
    most: int = ALL,
    named: bool = False,
) -> str:
    """The boundary, such as `2*x1 + 1*x2 - 3 = 0`, with at most so many of its inputs."""
    named = named and has_short_names(problem)
    inputs = problem.given.inputs if named else numbered_inputs(min(most, problem.given.width))
    names = list(inputs[:most])
    if len(names) == problem.given.width:
        products = problem.encoding.products[: most - len(names)]
        names += [product_name(each, inputs) for each in products]
    terms = [*((w, f"*{name}") for w, name in zip(weights, names, strict=False)), (weights[-1], "")]
    signed = [f"{'-' if w < 0 else '+'} {spell(-w if w < 0 else w)}{x}" for w, x in terms]
    signed[0] = f"{spell(weights[0])}*{names[0]}"
    if problem.width > len(names):
        signed.insert(-1, "+ ...")
    return f"{' '.join(signed)} = {show(problem.settings.turning_point)}"


def firing_rule(settings: Settings) -> str:
    net, turn = f"w.x {settings.notation.term}", settings.turning_point
    if band := settings.band:
        return f"fire if {net} > {show(turn + band)} (undecided to {show(turn - band)})"
    tests = {HIGH: ">= {0}", LOW: "> {0}", UNDECIDED: "> {0} ({0} is wrong)"}
    return f"fire if {net} {tests[settings.y_between].format(show(turn))}"


def changes_rule(settings: Settings) -> str:
    rule, name, rate = settings.rule, settings.notation.name, settings.rate_times
    symbols = {"t": "t", "y": "y", "net": "net", "s": "t" if settings.bipolar else "(2t-1)"}
    error, opposite = rule.formula.format(**symbols), rule.opposite.format(**symbols)
    for_offset = error if settings.uses_bias else operand(opposite) if rate else opposite
    offset = f"{name} fixed" if settings.fixed else f"d{name} = {rate}{for_offset}"
    return f"dw = {rate}{error}*x, {offset}"


def _argmax_rules(settings: Settings) -> tuple[str, str]:
    tie = {"first": "", "last": " (the last of equals)", "mistake": " (a tie is wrong)"}[
        settings.tie
    ]
    losers = "each rival" if settings.lower == "all" else "the top rival" if settings.band else "y"
    when = f"if t leads by under {show(settings.band)}" if settings.band else "if wrong"
    output = f"y has the largest w.x {settings.notation.term}{tie}"
    return output, f"{when}, t gains {settings.rate_times}x and {losers} loses it"


def _smooth_rules(settings: Settings) -> tuple[str, str]:
    (hidden, output), offset = settings.activations, settings.notation.term
    slope, hidden_slope = output.slope_formula or "slope", hidden.slope_formula or "slope"
    e = "t-y" if settings.uses_cross_entropy else f"(t-y)*{slope.format(y='y')}"
    y = output.formula.format(net=f"w.{'h' if settings.hidden else 'x'} {offset}")
    if not settings.hidden:
        return f"y = {y}", f"e = {e}, dw = {settings.rate_times}e*x"
    h, e_h = hidden.formula.format(net=f"w.x {offset}"), f"{hidden_slope.format(y='h')}*sum(e*w)"
    return f"h = {h}, y = {y}", f"e = {e}, hidden e = {e_h}, dw = {settings.rate_times}e*input"


def rules_of(settings: Settings, kind: Kind) -> tuple[str, str]:
    """How y comes about, and how the weights learn."""
    if kind in ("argmax", "smooth"):
        output, learning = (_smooth_rules if kind == "smooth" else _argmax_rules)(settings)
        learning += f", {settings.notation.name} fixed" if settings.fixed else ""
    else:
        output = ("each: " if kind == "each" else "") + firing_rule(settings)
        condition = "" if settings.rule.every_row or "{y}" in settings.rule.formula else "if wrong "
        learning = condition + changes_rule(settings)
    return output, f"{learning}, summed over each epoch" if settings.batch else learning


def rule_formula(settings: Settings, kind: Kind = "neuron") -> str:
    rules = "; ".join(rules_of(settings, kind))
    return f"{rules}; floats" if settings.float and not settings.is_smooth else rules


def _verdict(settings: Settings, words: Wording) -> str:
    t, y = words.values["t"][0], words.sheet.due("y", words.values)[0]
    if y == t:
        return f"That is right (t = {t})."
    if settings.side_of(y) == UNDECIDED:
        return f"That is a mistake (t = {t})."
    return f"It should {'' if t > 0 else 'not '}have fired (t = {t})."


def arithmetic(settings: Settings, words: Wording) -> Arithmetic:
    values, verdict = words.values, _verdict(settings, words)
    width, stage, moves = len(values["x"]), "new", any(values["dw"]) or any(values["e"])
    if settings.batch and values["last"][0] and any(values["sum"]):
        verdict += " The epoch ends, so the sum of its changes is applied."
        moves = True
    elif settings.batch and moves:
        verdict += " The change waits for the epoch's end."
        stage = "dw"
    elif settings.rule.every_row and not moves:
        verdict += " Its factor is 0, so nothing changes."
    updates = []
    if moves:
        updates = [*_updates(words, stage, range(width + 1))]
        if settings.fixed:
            updates[-1] = f"{settings.notation.name} is fixed at {words.value('w', width)}"
    return Arithmetic(f"{words.equation('net')}, and {words.equation('y')}.", verdict, updates)


def step_arithmetic(step: Step, spell: Spell = show, most: int = ALL) -> Arithmetic:
    problem = step.problem
    return arithmetic(problem.settings, Wording(problem.worksheet, step.values, spell, most))


def slip_arithmetic(
    settings: Settings, sheet: Worksheet, values: Values, stage: str, spell: Spell = show
) -> list[str]:
    """A step with somebody's own numbers before this stage, and the right ones from there on."""
    stages = [*sheet.stages]
    own = stages[: stages.index(stage)] if stage in stages else []
    values = sheet.work(values, lambda name, due: values[name] if name in own else due)
    return arithmetic(settings, Wording(sheet, values, spell, EXPLAINED_INPUTS)).lines()


def keeping_sentence(step: Step, spell: Spell = show, most: int = ALL) -> str:
    """What the step did to the pocket or the average; empty if the last weights are kept."""
    problem, old, new = step.problem, step.before.kept, step.after.kept
    if old is None or new is None:
        return ""
    is_lone = problem.is_perceptron
    line = equation(problem, result(problem, step.after), spell, most) if is_lone else "its weights"
    if problem.settings.keep == "average":
        return f"The average so far: {line}." if is_lone else ""
    wrong = counted(new.wrong, "row")
    if new != old:
        return f"These get {wrong} wrong, fewer than {old.wrong:,}, so the pocket takes them."
    source = f"step {new.step:,}" if new.step else "the start"
    return f"The pocket keeps {line}, from {source}: {wrong} wrong."


class Working(NamedTuple):
    """One neuron's part in a pass."""

    neuron: str
    equation: str  # its net going forward, and its e going backward
    results: Iterable[str]  # the equation of its output; or one for each of its weights


class Passes(NamedTuple):
    forward: list[Working]
    verdict: str
    backward: list[Working]  # of the neurons that change, the outputs first


def network_name(problem: Problem) -> str:
    """Such as `2-2-1 sigmoid`, or `3 neurons, argmax`."""
    wiring, names = problem.wiring, problem.settings.activation_names
    if wiring.hidden:
        return f"{wiring.inputs}-{wiring.hidden}-{wiring.outputs} {', '.join(dict.fromkeys(names))}"
    kind = {"argmax": "argmax", "each": "each apart"}.get(wiring.kind, names[1])
    return f"{kind} neuron" if wiring.is_lone else f"{wiring.outputs} neurons, {kind}"


def passes(problem: Problem, words: Wording) -> Passes:
    wiring, values = problem.wiring, words.values
    forward, backward = [], []
    is_applied = not problem.settings.batch or values["last"][0]
    for j, (name, span) in enumerate(zip(wiring.names, wiring.spans, strict=True)):
        stages = ("net_h", "h", "e_h") if j < wiring.hidden else ("net", "y", "e")
        (net, output, e), part = stages, j if j < wiring.hidden else j - wiring.hidden
        results = [] if wiring.kind == "argmax" else [words.equation(output, part)]
        forward.append(Working(name, words.equation(net, part), results))
        moves = values["sum"][span.start : span.stop] if "sum" in values and is_applied else ()
        if values[e][part] or any(moves) or wiring.kind == "smooth":
            updates = _updates(words, "new" if is_applied else "dw", span)
            backward.append(Working(name, words.equation(e, part), updates))
    first_outputs = sorted(backward, key=lambda each: each.neuron.startswith("h"))
    waits = " The change waits for the epoch's end." if backward and not is_applied else ""
    return Passes(forward, _layer_verdict(problem, words) + waits, first_outputs)


def _updates(words: Wording, stage: str, span: range) -> Iterator[str]:
    yield from (words.equation(stage, part) for part in span[:-1][: words.most])
    yield from ["..."] * (len(span) - 1 > words.most)
    yield words.equation(stage, span[-1])


def leading_to(words: Wording, stage: str, part: int) -> list[str]:
    """The equations of one cell's neuron, as far as that cell."""
    stages, lines = words.sheet.stages, []
    if stage not in stages or not stages[stage].work:
        return []
    _, neuron = split_cell(stages[stage].cells[part])
    for name in takewhile(lambda name: name not in (stage, "dw"), stages):
        for nth, cell in enumerate(stages[name].cells if stages[name].work else ()):
            if split_cell(cell)[1] == neuron or (cell == "y" and not neuron.startswith("h")):
                lines.append(words.equation(name, nth))
    return [*lines, words.equation(stage, part)]


def _layer_verdict(problem: Problem, words: Wording) -> str:
    wiring, values, is_wrong = problem.wiring, words.values, words.sheet.is_mistake(words.values)
    t = ", ".join(words.value("t", part) for part in range(len(values["t"])))
    if wiring.kind == "smooth":
        whether = ("not all " if values["t"][1:] else "not ") if is_wrong else ""
        return f"That is {whether}within {NEAR_ENOUGH} of t = {t}."
    if wiring.kind == "each":
        pairs = zip(wiring.names, values["t"], values["y"], strict=True)
        wrong = [name for name, t, y in pairs if t != y]
        if not wrong:
            return f"All are right (t = {t})."
        return f"{listed(wrong, 6)} {'are' if wrong[1:] else 'is'} wrong (t = {t})."
    answer = words.equation("y")
    if not is_wrong:
        return f"{answer}. That is right."
    if values["y"] == values["t"]:
        return f"{answer}. That is right, but within the band."
    return f"{answer}. It should be t = {t}."


def neuron_texts(problem: Problem, weights: Weights) -> Iterator[tuple[str, str, str]]:
    """Each neuron's name, weights and offset, with every digit."""
    neurons = problem.wiring.split(problem.in_notation(weights))
    for name, (*w, offset) in zip(problem.wiring.names, neurons, strict=True):
        yield name, ", ".join(map(show, w)), show(offset)
