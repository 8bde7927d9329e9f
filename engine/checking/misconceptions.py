"""Wrong rules that students follow. Each replaces a stage of the worksheet."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from operator import mul
from typing import NamedTuple

from engine.base.numbers import show
from engine.learning.neuron import Scalar, added
from engine.learning.settings import Settings
from engine.learning.wiring import Kind
from engine.learning.worksheet import Numbers, Values, Worksheet

_ADVICE = {
    "offset-sign": "The offset moves the wrong way. "
    "As net has {offset.term}, {offset.verb} rate*e to update it.",
    "reversed-error": "The error is reversed, so each update makes things worse. "
    "It is t - y, not y - t.",
    "updates-when-right": "The weights move even when y is right. "
    "Update them only when y differs from t.",
    "without-x": "The update leaves out x. "
    "Multiply each weight's change by its own input: rate*e*x.",
    "offset-without-rate": "The offset moves without the learning rate. "
    "Multiply the change of {offset.name} by it too.",
    "offset-per-weight": "The offset is updated once for each weight. "
    "Update {offset.name} once, outside that loop.",
    "offset-not-in-net": "The offset is left out of net. It is w.x {offset.term}.",
    "rival-not-lowered": "Only the true class moves. "
    "Its rival must also lose what the true class gains.",
    "without-slope": "The activation's slope is left out of e. "
    "Multiply by it, as the rule for e says.",
    "updated-weights": "A hidden e uses the output weights after their update. "
    "Use those from before it.",
    # These are right in some books, and wrong only where a handout says otherwise.
    "error-sign": "Each e has the other sign, as in some books. Here it is from t - y.",
    "net-without-offset": "net includes the offset: it is w.x {offset.term}.",
    "other-tie": "Where net is right at the tie, y is as the handout says.",
    "offset-not-updated": "The offset is never updated. {offset.name} learns as a weight does.",
    "other-rate": "The learning rate is {rate}.",
}


class OneCause(NamedTuple):
    """What gives all of a piece of work: these settings, with any one of the wrong rules."""

    settings: Settings
    wrong_rules: tuple[str, ...] = ()
    or_else: tuple[str, ...] = ()  # wrong rules that give it under the settings that were asked for


def advice_on(name: str, settings: Settings) -> str:
    return _ADVICE[name].format(offset=settings.notation, rate=show(settings.rate))


def wrong_rules(
    right: Worksheet, settings: Settings, kind: Kind = "neuron"
) -> Iterator[tuple[str, Worksheet]]:
    """Each one's name and worksheet. A name recurs where there are several ways to follow it."""
    due, replacing = right.due, right.replacing

    def offset_times(factor: Callable[[Values], Scalar]) -> Worksheet:
        return replacing("dw", lambda v: _offsets_times(factor(v), right, due("dw", v)))

    def when_right(e: Callable[[Values], Numbers]) -> Worksheet:
        return replacing("e", lambda v: due("e", v) if right.is_mistake(v) else e(v))

    def as_if_wrong(values: Values) -> Numbers:
        return due("e", values | {"y": (settings.coded(-settings.side_of(values["t"][0])),)})

    def without_x(values: Values) -> Numbers:
        return due("dw", values | {name: (1,) * len(values.get(name, ())) for name in "xh"})

    def in_either_layer(
        name: str, stage: str, work: Callable[[str, Values], Numbers]
    ) -> Iterator[tuple[str, Worksheet]]:
        yield name, (wrong := replacing(stage, partial(work, stage)))
        for outputs in (wrong, right) if settings.hidden else ():
            yield name, outputs.replacing(f"{stage}_h", partial(work, f"{stage}_h"))

    yield "offset-sign", offset_times(lambda _: -1)
    if kind != "argmax":
        yield "reversed-error", replacing("e", lambda v: _negated(due("e", v)))
        backwards = replacing("new", lambda v: due("new", v | {"dw": _negated(v["dw"])}))
        yield "reversed-error", backwards
    if kind == "neuron":
        yield "updates-when-right", when_right(as_if_wrong)
        yield "updates-when-right", when_right(lambda v: v["t"])
        yield "updates-when-right", replacing("e", lambda v: v["t"])
    yield "without-x", replacing("dw", without_x)
    yield "offset-without-rate", offset_times(lambda _: right.number(Fraction(1) / settings.rate))
    yield "offset-per-weight", offset_times(lambda v: len(v["x"]))
    yield from in_either_layer("offset-not-in-net", "net", partial(without_offset, right))
    if kind == "argmax":
        yield "rival-not-lowered", replacing("e", lambda v: tuple([max(e, 0) for e in due("e", v)]))
    if kind == "smooth":
        yield from in_either_layer("without-slope", "e", _without_slope)
    if settings.hidden:
        yield "updated-weights", replacing("e_h", partial(with_updated_weights, right))


def _negated(numbers: Numbers) -> Numbers:
    return tuple([-number for number in numbers])


def _offsets_times(factor: Scalar, sheet: Worksheet, weights: Numbers) -> Numbers:
    pairs = zip(sheet.stages["w"].cells, weights, strict=True)
    return tuple([w if cell.startswith("w") else w * factor for cell, w in pairs])


def without_offset(sheet: Worksheet, stage: str, values: Values) -> Numbers:
    return sheet.due(stage, values | {"w": _offsets_times(0, sheet, values["w"])})


def _without_slope(stage: str, values: Values) -> Numbers:
    if stage == "e":
        return tuple([t - y for t, y in zip(values["t"], values["y"], strict=True)])
    e, hidden = values["e"], len(values["h"])
    w = values["w"][-len(e) * (hidden + 1) :]  # the outputs'
    return tuple([sum(map(mul, e, w[j :: hidden + 1])) for j in range(hidden)])


def with_updated_weights(sheet: Worksheet, values: Values) -> Numbers:
    changes = sheet.due("dw", values | {"e_h": (0,) * len(values["h"])})
    return sheet.due("e_h", values | {"w": added(values["w"], changes)})
