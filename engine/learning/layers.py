"""The loop for a layer of neurons, perhaps behind a hidden one. Only e differs from one neuron.

A head says what the last layer answers, and what each of its neurons' e is. Like `loop`, this
runs in plain Python and compiled by numba.
"""

from collections.abc import Callable, MutableSequence, Sequence
from math import exp, log
from typing import Any, NamedTuple

from engine.learning.loop import WRONG, Clock, Examples, apply
from engine.learning.neuron import Neuron, Scalar, decision, error, net, update
from engine.learning.order import FIXED, Order, deal
from engine.learning.settings import TIES, Settings
from engine.learning.wiring import Wiring

NEAR_ENOUGH = 0.1  # a smooth output this near its target is right
SMALLEST_CHANCE = 1e-300  # so that the cross-entropy of a sure, wrong answer is finite
TIE_TO_LAST, TIE_IS_MISTAKE = TIES.index("last"), TIES.index("mistake")

Vector = Sequence[Scalar]
Buffer = MutableSequence[Scalar]


class Layers(NamedTuple):
    """All that is fixed about the layers, besides what their `Neuron` says."""

    answer: Callable[[Neuron, "Layers", Vector, Vector, Buffer], None]
    errors: Callable[[Neuron, "Layers", Vector, Vector, Vector, Buffer], tuple[bool, float]]
    squash: Callable[[float], float]
    slope: Callable[[float], float]
    hidden_squash: Callable[[float], float]
    hidden_slope: Callable[[float], float]
    hidden: int
    outputs: int
    low: int  # of the outputs, for the cross-entropy
    tie: int
    lowers_all: bool
    goes_on: bool  # after an epoch with no mistake


def layers_for(settings: Settings, wiring: Wiring) -> Layers:
    hidden, output = settings.activations
    if wiring.kind == "argmax":
        head = largest_net, rivals_lose
    elif wiring.kind != "smooth":
        head = each_fires, each_learns
    elif settings.is_softmax:
        head = softmax, shared_cross_entropy
    else:
        head = squashed, cross_entropy if settings.uses_cross_entropy else squared
    return Layers(
        *(*head, output.of, output.slope, hidden.of, hidden.slope),
        hidden=wiring.hidden,
        outputs=wiring.outputs,
        low=output.low or 0,
        tie=TIES.index(settings.tie),
        lowers_all=settings.lower == "all",
        goes_on=not settings.ends_when_clean,
    )


# Answers fill in y from the nets. Under argmax, t and y each hold one class, by its place.


def largest_net(neuron: Neuron, layers: Layers, nets: Vector, t: Vector, y: Buffer) -> None:
    best = 0
    for k in range(1, layers.outputs):
        if nets[k] > nets[best] or (nets[k] == nets[best] and wins_tie(layers, k, best, t[0])):
            best = k
    y[0] = best


def wins_tie(layers: Layers, one: int, other: int, t: int) -> bool:
    if layers.tie == TIE_IS_MISTAKE and (one == t or other == t):
        return other == t
    return one > other if layers.tie == TIE_TO_LAST else one < other


def each_fires(neuron: Neuron, layers: Layers, nets: Vector, t: Vector, y: Buffer) -> None:
    for k in range(layers.outputs):
        y[k] = decision(nets[k], neuron.lower, neuron.upper, neuron.y_between)


def squashed(neuron: Neuron, layers: Layers, nets: Vector, t: Vector, y: Buffer) -> None:
    for k in range(layers.outputs):
        y[k] = layers.squash(nets[k])


def softmax(neuron: Neuron, layers: Layers, nets: Vector, t: Vector, y: Buffer) -> None:
    top, total = nets[0], 0.0
    for k in range(layers.outputs):
        top = max(top, nets[k])
    for k in range(layers.outputs):
        y[k] = exp(nets[k] - top)
        total += y[k]
    for k in range(layers.outputs):
        y[k] /= total


# Errors fill in e. They return whether the row is a mistake, and its loss.


def rivals_lose(
    neuron: Neuron, layers: Layers, nets: Vector, t: Vector, y: Vector, e: Buffer
) -> tuple[bool, float]:
    true, strongest, band = t[0], y[0], neuron.upper
    for k in range(layers.outputs):
        e[k] = 0
    if strongest == true and not band:
        return False, 0.0
    for k in range(layers.outputs):
        reach = nets[k] + band
        if k == true or reach < nets[true]:
            continue
        if reach > nets[true] or wins_tie(layers, k, true, true):
            e[k] = -1 if layers.lowers_all else 0
            is_equal = nets[k] == nets[strongest] and wins_tie(layers, k, strongest, true)
            if y[0] == true and (strongest == true or nets[k] > nets[strongest] or is_equal):
                strongest = k
    if strongest != true:
        e[true], e[strongest] = 1, -1
    return strongest != true, 0.0


def each_learns(
    neuron: Neuron, layers: Layers, nets: Vector, t: Vector, y: Vector, e: Buffer
) -> tuple[bool, float]:
    is_wrong, loss = False, 0.0
    for k in range(layers.outputs):
        e[k] = error(neuron, t[k], y[k], nets[k]) if neuron.every_row or y[k] != t[k] else 0
        is_wrong, loss = is_wrong or y[k] != t[k], loss + e[k] * e[k]
    return is_wrong, loss if neuron.every_row else 0.0


def squared(
    neuron: Neuron, layers: Layers, nets: Vector, t: Vector, y: Vector, e: Buffer
) -> tuple[bool, float]:
    is_wrong, loss = False, 0.0
    for k in range(layers.outputs):
        gap = t[k] - y[k]
        e[k] = gap * layers.slope(y[k])
        is_wrong, loss = is_wrong or abs(gap) > NEAR_ENOUGH, loss + gap * gap / 2
    return is_wrong, loss


def cross_entropy(
    neuron: Neuron, layers: Layers, nets: Vector, t: Vector, y: Vector, e: Buffer
) -> tuple[bool, float]:
    """Each output is the chance that its own target is high."""
    is_wrong, loss, span = False, 0.0, 1 - layers.low
    for k in range(layers.outputs):
        e[k] = t[k] - y[k]
        true, chance = (t[k] - layers.low) / span, (y[k] - layers.low) / span
        loss += true * surprise(chance) + (1 - true) * surprise(1 - chance)
        is_wrong = is_wrong or abs(e[k]) > NEAR_ENOUGH
    return is_wrong, loss


def shared_cross_entropy(
    neuron: Neuron, layers: Layers, nets: Vector, t: Vector, y: Vector, e: Buffer
) -> tuple[bool, float]:
    """The outputs are chances that add up to 1."""
    is_wrong, loss = False, 0.0
    for k in range(layers.outputs):
        e[k] = t[k] - y[k]
        loss += t[k] * surprise(y[k]) if t[k] else 0.0
        is_wrong = is_wrong or abs(e[k]) > NEAR_ENOUGH
    return is_wrong, loss


def surprise(chance: float) -> float:
    return -log(max(chance, SMALLEST_CHANCE))


def hidden_error(layers: Layers, j: int, h: float, e: Vector, w: Sequence[Vector]) -> float:
    """Its slope, times the sum of e*w over the neurons that it feeds."""
    blame = 0.0
    for k in range(layers.outputs):
        blame += e[k] * w[layers.hidden + k][j]
    return layers.hidden_slope(h) * blame


class LayerBooks(NamedTuple):
    """As `loop.Books`, with a row of weights for each neuron; and room to work in."""

    w: Sequence[Buffer]
    pending: Sequence[Buffer]
    verdicts: MutableSequence[int]
    trail: Buffer
    h: Any
    nets: Buffer
    y: Buffer
    e: Buffer


def learn_layers(
    neuron: Neuron,
    layers: Layers,
    examples: Examples,
    targets: Sequence[Vector],
    order: Order,
    books: LayerBooks,
    clock: Clock,
    until: tuple[int, int, int],
) -> tuple[Clock, int]:
    """As `loop.learn`. `targets` is indexed by a row's side."""
    rows, sides, inputs = examples.rows, examples.sides, range(examples.width)
    rate, one, bias_input = neuron.rate, neuron.one, neuron.bias_input
    hidden, outputs, fan_in = layers.hidden, layers.outputs, range(layers.hidden or examples.width)
    w, pending, verdicts, trail, h, nets, y, e = books
    step, epoch, taken, mistakes, corrections, loss = clock
    last_step, last_epoch, last_correction = until
    first_step, length, written = step, len(order.rows), 0
    in_batch, has_trail = len(pending) > 0, len(trail) > 0
    changing = pending if in_batch else w
    while step < last_step and corrections < last_correction:
        if taken == length or (order.restarts and mistakes):
            if epoch >= last_epoch or not (mistakes or layers.goes_on):
                break
            epoch, taken, mistakes, loss = epoch + 1, 0, 0, 0.0
        if order.kind != FIXED:
            deal(order, epoch, taken)
        x, t = rows[order.rows[taken]], targets[sides[order.rows[taken]]]

        overflowed = 0  # a net less itself is 0, if it is finite
        for j in range(hidden):
            total = net(w[j], x, inputs, one)
            h[j], overflowed = layers.hidden_squash(total), overflowed + (total - total)
        fed = h if hidden else x
        for k in range(outputs):
            total = net(w[hidden + k], fed, fan_in, one)
            nets[k], overflowed = total, overflowed + (total - total)
        if overflowed:
            break
        layers.answer(neuron, layers, nets, t, y)

        is_wrong, row_loss = layers.errors(neuron, layers, nets, t, y, e)
        step, taken, loss = step + 1, taken + 1, loss + row_loss
        if is_wrong:
            verdicts[step - first_step - 1] = WRONG
            mistakes, corrections = mistakes + 1, corrections + 1
        moves = is_wrong or neuron.every_row
        if moves:
            for j in range(hidden):  # first, while the weights that they feed are the old ones
                amount = rate * hidden_error(layers, j, h[j], e, w)
                update(changing[j], x, inputs, bias_input, amount)
            for k in range(outputs):
                if e[k]:
                    update(changing[hidden + k], fed, fan_in, bias_input, rate * e[k])
        if in_batch:
            moves = taken == length
            for j in range(len(w) if moves else 0):
                apply(w[j], pending[j])
        if has_trail and moves:
            written = note_layers(trail, written, step, w)
    return (step, epoch, taken, mistakes, corrections, loss), written


def note_layers(trail: Buffer, written: int, step: int, w: Sequence[Vector]) -> int:
    trail[written] = step
    for j in range(len(w)):
        for weight in w[j]:
            written += 1
            trail[written] = weight
    return written + 1
