"""The stages of a step, for any neurons: forward, and then backward.

Neurons are counted from the first hidden one. `e` is the outputs', and `e_h` the hidden ones'. A
batch is also given `held`, its epoch's changes so far, and whether the step is its `last`.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from engine.base.numbers import Number, Printable, show
from engine.data.dataset import HIGH, LOW, numbered_inputs
from engine.learning.activations import Activation
from engine.learning.layers import NEAR_ENOUGH, hidden_error, layers_for
from engine.learning.neuron import UNDECIDED, Neuron, Scalar, added, net, update
from engine.learning.settings import Settings
from engine.learning.wiring import Wiring
from engine.learning.worksheet import (
    Numbers,
    Stage,
    Values,
    Wording,
    Worksheet,
    as_decimal,
    operand,
)

TIE_RULES = {
    "first": "the earlier class wins a tie",
    "last": "the later class wins a tie",
    "mistake": "the true class never wins a tie",
}


def worksheet_for(
    settings: Settings, wiring: Wiring, shown: Callable[[Number], Printable] = lambda value: value
) -> Worksheet:
    number = float if settings.in_floats else as_decimal
    work = _Work(settings, wiring, settings.neuron(number))
    say = (_LoneFormulas if wiring.kind == "neuron" else _Formulas)(settings, wiring, work.neuron)
    weights, is_smooth = wiring.weight_names(settings.notation.name), wiring.kind == "smooth"
    hidden, outputs = wiring.names[: wiring.hidden], wiring.names[wiring.hidden :]

    def cells(stem: str, neurons: list[str], alone: str = "") -> list[str]:
        return [alone or stem] if wiring.is_lone else [f"{stem}_{name}" for name in neurons]

    is_one = wiring.kind == "argmax" or wiring.outputs == 1
    t, y = ([stem] if is_one else cells(stem, outputs) for stem in "ty")
    asked = partial(Stage, is_asked=True)
    stages = [
        Stage("x", numbered_inputs(wiring.inputs)),
        Stage("t", t, holds_classes=not is_smooth),
        Stage("w", weights),
        asked("net_h", cells("net", hidden), work.net_h, say.net_h),
        asked("h", hidden, work.h, say.h),
        asked("net", cells("net", outputs), work.net, say.net),
        asked("y", y, work.y, say.y, holds_classes=not is_smooth),
        Stage("e", cells("e", outputs, "error"), work.e, say.e, is_asked=is_smooth),
        asked("e_h", cells("e", hidden), work.e_h, say.e_h),
        Stage("dw", [f"d{w}" for w in weights], work.dw, say.dw),
        Stage("sum", [], lambda values: added(values["held"], values["dw"])),
        asked("new", [f"new {w}" for w in weights], work.new, say.new),
    ]
    lacking = ([] if hidden else ["net_h", "h", "e_h"]) + ([] if settings.batch else ["sum"])
    return Worksheet([s for s in stages if s.name not in lacking], number, shown, work.is_mistake)


class _Work:
    """Each stage's values, from the functions that the loops call."""

    def __init__(self, settings: Settings, wiring: Wiring, neuron: Neuron) -> None:
        self.neuron, self._layers = neuron, layers_for(settings, wiring)
        self._settings, self._wiring, self._kind = settings, wiring, wiring.kind
        self._one = neuron.one * settings.notation.sign
        self._offset_input = neuron.bias_input * settings.notation.sign
        self._no_change = (neuron.rate * 0,) * wiring.spans[-1].stop
        # Classes recur, so each is translated once.
        kept = lru_cache(maxsize=0 if self._kind == "smooth" else 64)
        self._for_loop = kept(self._as_in_loop)
        self._written = kept(partial(wiring.written, settings=settings))

    def is_mistake(self, values: Values) -> bool:
        if self._kind == "smooth":
            return any(
                abs(t - y) > NEAR_ENOUGH for t, y in zip(values["t"], values["y"], strict=True)
            )
        is_too_near = self._kind == "argmax" and self._settings.band and any(values["e"])
        return values["y"] != values["t"] or bool(is_too_near)

    def _as_in_loop(self, written: Numbers) -> Sequence[Scalar]:
        if self._kind == "argmax":
            codes = self._wiring.codes
            return [codes.index(code) if code in codes else 0 for code in written]
        return written if self._kind == "smooth" else [*map(self._settings.side_of, written)]

    def _nets(self, neurons: Sequence[Sequence[Scalar]], x: Numbers) -> Numbers:
        return tuple([net(w, x, range(len(x)), self._one) for w in neurons])

    def net_h(self, values: Values) -> Numbers:
        return self._nets(self._wiring.split(values["w"])[: self._wiring.hidden], values["x"])

    def h(self, values: Values) -> Numbers:
        return tuple(map(self._layers.hidden_squash, values["net_h"]))

    def net(self, values: Values) -> Numbers:
        hidden = self._wiring.hidden
        return self._nets(self._wiring.split(values["w"])[hidden:], values["h" if hidden else "x"])

    def y(self, values: Values) -> Numbers:
        y, t = [0] * len(values["t"]), self._for_loop(values["t"])
        self._layers.answer(self.neuron, self._layers, values["net"], t, y)
        return self._written(tuple(y))

    def e(self, values: Values) -> Numbers:
        t, y = self._for_loop(values["t"]), self._for_loop(values["y"])
        e = [0] * self._wiring.outputs
        self._layers.errors(self.neuron, self._layers, values["net"], t, y, e)
        return tuple(e)

    def e_h(self, values: Values) -> Numbers:
        w, e = self._wiring.split(values["w"]), values["e"]
        return tuple([hidden_error(self._layers, j, h, e, w) for j, h in enumerate(values["h"])])

    def dw(self, values: Values) -> Numbers:
        errors, changes = values.get("e_h", ()) + values["e"], list[Scalar]()
        if not any(errors):
            return self._no_change
        for j, e in enumerate(errors):
            x = values[self._wiring.fed(j)]
            own = [*self._no_change[: len(x) + 1]]
            update(own, x, range(len(x)), self._offset_input, self.neuron.rate * e)
            changes += own
        return tuple(changes)

    def new(self, values: Values) -> Numbers:
        change = values["dw"]
        if self._settings.batch:
            change = values["sum"] if values["last"][0] else ()
        return added(values["w"], change) if any(change) else values["w"]


class _Formulas:
    """Each cell's formula with the step's own numbers; empty where there is nothing to work out."""

    def __init__(self, settings: Settings, wiring: Wiring, neuron: Neuron) -> None:
        self._settings, self._wiring, self._neuron = settings, wiring, neuron

    def net_h(self, words: Wording, j: int) -> str:
        *span, offset = self._wiring.spans[j]
        fed, shown = self._wiring.fed(j), span[: words.most]
        terms = [f"{words.term('w', part)}*{words.term(fed, i)}" for i, part in enumerate(shown)]
        total = _sum(terms, len(span))
        return f"{total} {self._settings.notation.operator} {words.term('w', offset)}"

    def h(self, words: Wording, part: int) -> str:
        return _applied(self._settings.activations[0], words.value("net_h", part))

    def net(self, words: Wording, part: int) -> str:
        return self.net_h(words, self._wiring.hidden + part)

    def y(self, words: Wording, part: int) -> str:
        settings, nets = self._settings, words.values["net"]
        if self._wiring.kind == "argmax":
            largest = f"{words.value('net', nets.index(max(nets)))} is the largest net"
            return f"{largest}; {TIE_RULES[settings.tie]}" if nets.count(max(nets)) > 1 else largest
        if settings.is_softmax:
            powers = [f"exp({words.value('net', k)})" for k in range(len(nets))]
            return f"{powers[part]}/({_sum(powers[: max(3, words.most)], len(powers))})"
        if settings.is_smooth:
            return _applied(settings.activations[1], words.value("net", part))
        side, turn = self._neuron.decide(nets[part]), settings.turning_point
        subject = text if len(text := words.value("net", part)) < 8 else "that"
        if side == UNDECIDED:
            near = f"within {show(settings.band)} of {show(turn)}" if settings.band else "a tie"
            return f"{subject} is {near}"
        test = {HIGH: ">", LOW: "<"}[side] + ("=" if settings.y_between == side else "")
        edge = show(turn + side * (settings.band or 0))
        return f"{subject}{' is' if subject == 'that' else ''} {test} {edge}"

    def e(self, words: Wording, part: int) -> str:
        if self._wiring.kind != "smooth":
            return ""
        gap = f"{words.value('t', part)}-{words.term('y', part)}"
        if self._settings.uses_cross_entropy:
            return gap
        return f"({gap})*{_slope(self._settings.activations[1], words, 'y', part)}"

    def e_h(self, words: Wording, part: int) -> str:
        outputs = enumerate(self._wiring.spans[self._wiring.hidden :])
        terms = [f"{words.term('e', k)}*{words.term('w', span[part])}" for k, span in outputs]
        blame = f"({_sum(terms[: max(3, words.most)], len(terms))})" if terms[1:] else terms[0]
        return f"{_slope(self._settings.activations[0], words, 'h', part)}*{blame}"

    def dw(self, words: Wording, part: int) -> str:
        if not words.values["dw"][part]:
            return ""
        wiring = self._wiring
        j, span = next((j, span) for j, span in enumerate(wiring.spans) if part in span)
        e = words.term("e_h", j) if j < wiring.hidden else words.term("e", j - wiring.hidden)
        amount = self._settings.rate_times + e
        if part == span[-1]:
            return amount if self._settings.uses_bias else f"{amount}*(-1)"
        return f"{amount}*{words.term(wiring.fed(j), part - span.start)}"

    def new(self, words: Wording, part: int) -> str:
        if self._settings.batch:
            change = words.term("sum", part) if words.values["last"][0] else ""
        elif not words.values["dw"][part]:
            return ""
        else:
            change = words.formula("dw", part) if words.follows("dw") else words.term("dw", part)
        return change and f"{words.value('w', part)} + {change}"


class _LoneFormulas(_Formulas):
    """Books write one threshold neuron's e into its update, as in `0.5*(1-0)*2`."""

    def _difference(self, words: Wording, sign: int) -> str:
        """e or -e, such as `(1-0)`; empty where the rule gives it as no difference."""
        template = self._settings.rule.formula if sign > 0 else self._settings.rule.opposite
        is_undecided = self._settings.side_of(words.values["y"][0]) == UNDECIDED
        if not template.startswith("(") or (is_undecided and "{y}" in template):
            return ""
        first, second = template.strip("({})").split("}-{")
        return f"({words.value(first)}-{words.term(second)})"

    def e(self, words: Wording, part: int) -> str:
        return self._difference(words, 1)[1:-1]

    def dw(self, words: Wording, part: int) -> str:
        settings, x, (factor,) = self._settings, words.values["x"], words.values["e"]
        is_offset = part == len(x)
        if not factor or (settings.fixed if is_offset else not x[part]):
            return ""
        sign = settings.notation.sign if is_offset else 1
        e = self._difference(words, sign) if words.follows("e") else ""
        e = e or f"({'+' if factor * sign > 0 else '-'}{words.value('e').removeprefix('-')})"
        rate = "" if settings.rate == 1 else f"{words.spell(settings.rate)}*"
        return f"{rate}{e}" if is_offset else f"{rate}{e}*{words.term('x', part)}"


def _applied(activation: Activation, net: str) -> str:
    formula = activation.formula.format(net=net)
    return "" if formula == net else formula


def _slope(activation: Activation, words: Wording, stage: str, part: int) -> str:
    formula = activation.slope_formula.format(y=words.term(stage, part))
    return formula or operand(show(int(activation.slope(words.values[stage][part]))))


def _sum(first_terms: list[str], count: int) -> str:
    return " + ".join(first_terms if len(first_terms) == count else [*first_terms, "..."])
