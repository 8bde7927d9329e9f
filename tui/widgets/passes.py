"""A step of a layer or a network under the panels: a line for each neuron, forward and back."""

from collections.abc import Iterator
from functools import partial

from engine.base.numbers import for_the_eye, show
from engine.base.words import counted, listed
from engine.explaining.arithmetic import Passes, network_name, passes, rules_of
from engine.learning.problem import Problem
from engine.learning.step import Step
from engine.learning.worksheet import Spell, Wording
from tui.drawing import styled
from tui.drawing.styled import Line

TERMS = (6, 4, 3, 2, 1)  # of a sum to write out, from the most to the fewest


def _worked(step: Step, spell: Spell, most: int) -> tuple[Wording, Passes]:
    words = Wording(step.problem.worksheet, step.values, spell, most)
    return words, passes(step.problem, words)


def _verdict(step: Step, worked: Passes) -> Line:
    return styled.line((worked.verdict, styled.MISTAKE if step.is_correction else styled.GOOD))


def whole_passes(step: Step, spell: Spell, most: int, width: int) -> list[Line]:
    _, worked = _worked(step, spell, most)
    is_smooth = step.problem.settings.is_smooth
    lines = [styled.line(("Forward", styled.KEY))] if is_smooth else []
    for each in worked.forward:
        lines += map(styled.line, (each.equation, *each.results))
    lines.append(_verdict(step, worked))
    lines += [styled.line(("Backward", styled.KEY))] if is_smooth else []
    for each in worked.backward:
        lines.append(styled.line(each.equation))
        lines += [styled.line((f"  {text}", styled.BOLD)) for text in each.results]
    return styled.wrap_all(lines, width)


def fitted_passes(step: Step, width: int, room: int) -> list[Line]:
    """The first that fits of: all the arithmetic, a table, and the forward pass alone."""
    wiring, spell = step.problem.wiring, partial(for_the_eye, places=3 if width < 110 else 4)
    neurons, forward = len(wiring.fan_ins), []
    counts = dict.fromkeys(min(most, max(wiring.fan_ins)) for most in TERMS)
    ways: list[tuple[Spell, int]] = [(spell, most) for most in counts]
    in_full = [] if step.problem.in_floats else [(show, ways[0][1])]
    for way in (*in_full, *ways) if neurons < room else ():
        words, worked = _worked(step, *way)
        lines = _neuron_lines(step, words, worked, width)
        if max(map(styled.length, lines)) <= width:
            if len(lines) <= room:
                return lines
            forward = [*lines[:neurons], styled.line(" ", _verdict(step, worked))]
            break
    return lines if room > 3 and len(lines := _table(step, spell, width)) <= room else forward


def _neuron_lines(step: Step, words: Wording, worked: Passes, width: int) -> list[Line]:
    wiring = step.problem.wiring
    spans = dict(zip(wiring.names, wiring.spans, strict=True))

    most, offset_name = max(2, words.most), step.problem.settings.notation.name[:2]

    def changes(neuron: str) -> list[str]:
        *w, offset = (_signed(words.value("dw", part)) for part in spans[neuron])
        w = w[:most] + ["…"] * (len(w) > most)
        gaps = [""] * (min(most + 1, max(wiring.fan_ins)) - len(w))
        return ["dw", *w, *gaps, f" d{offset_name}", offset]

    forward = [(each.equation, "".join(map(_result, each.results))) for each in worked.forward]
    table = styled.tabulate([changes(each.neuron) for each in worked.backward])
    backward = [(each.equation, row) for each, row in zip(worked.backward, table, strict=True)]
    verdict = _verdict(step, worked)
    if wiring.kind == "smooth":
        backwards = f"e, and then dw = {step.problem.settings.rate_times}e*input"
        verdict += styled.line(("  Backward: ", styled.BOLD), backwards)
    return [*_in_columns(forward), *styled.wrap(verdict, width), *_in_columns(backward)]


def _result(equation: str) -> str:
    """`h1 = 0.5` of `h1 = sigmoid(0) = 0.5`; a reason stays whole."""
    name, *_, value = equation.split(" = ") if ", so " not in equation else ("", equation)
    return f"{name} = {value}" if name else value


def _signed(text: str) -> str:
    return text if text[0] == "-" or text == "0" else f"+{text}"


def _in_columns(pairs: list[tuple[str, str]]) -> list[Line]:
    """With the equals signs, and then the results, under each other."""
    parts = [(*equation.split(" = ", 1), result) for equation, result in pairs]
    names, sums = (max((len(each[i]) for each in parts), default=0) for i in (0, 1))
    return [
        styled.line(f" {name:{names}} = {working:{sums}}  ", (result, styled.BOLD))
        for name, working, result in parts
    ]


def _table(step: Step, spell: Spell, width: int) -> list[Line]:
    """A column for each neuron. If not all fit, the last layer comes first."""
    wiring, (words, worked) = step.problem.wiring, _worked(step, spell, 0)
    rows = {"net": ("net_h", "net"), "output": ("h", "y"), "e": ("e_h", "e")}
    if wiring.kind == "argmax":
        del rows["output"]
    table = [["", *wiring.names]] + [
        [title, *(words.value(s, n) for s in stages for n in range(len(step.values.get(s, ()))))]
        for title, stages in rows.items()
    ]
    largest = (max((step.values["dw"][part] for part in span), key=abs) for span in wiring.spans)
    table.append(["largest dw", *(_signed(spell(change)) for change in largest)])
    slot = 2 + max(len(cell) for row in table for cell in row[1:])
    if lacking := max(0, len(wiring.names) - (width - 14) // slot):
        first = 1 + max(0, wiring.hidden - lacking)
        last = len(wiring.names) + 1 - max(0, lacking - wiring.hidden)
        kept = [*range(first), *range(1 + wiring.hidden, last)]
        table = [[*(row[i] for i in kept), "…"] for row in table]
    header, *body = (f" {text}" for text in styled.tabulate(table, 2))
    verdict = styled.wrap(_verdict(step, worked), width)[:1]
    return [styled.line((header, styled.BOLD)), *map(styled.line, body), *verdict]


def welcome_to_layers(problem: Problem) -> Iterator[Line]:
    data, wiring = problem.data, problem.wiring
    name = styled.line(("these points" if data.origin.kind == "typed" else data.name, styled.BOLD))
    if wiring.hidden:
        yield styled.line(f"A {network_name(problem)} network is about to learn ", name, ".")
    elif wiring.codes:
        pairs = zip(wiring.codes, data.classes or wiring.codes, strict=True)
        names = [f"c{n}" if str(n) == str(own) else f"c{n} for {own}" for n, own in pairs]
        classes = listed(names, 4)
        yield styled.line("A neuron for each class is about to learn ", name, f": {classes}.")
    else:
        verb = "is" if wiring.is_lone else "are"
        yield styled.line(f"{counted(wiring.outputs, 'neuron')} {verb} about to learn ", name, ".")
    if wiring.kind == "smooth":
        yield styled.line(("Backward: ", styled.BOLD), rules_of(problem.settings, "smooth")[1], ".")
