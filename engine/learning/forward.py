"""What some weights of a layer or a network make of many rows at once."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import hypot
from typing import NamedTuple

from engine.base.arrays import Array, Floats, Mask, np
from engine.base.jobs import stop_if_cancelled
from engine.base.numbers import WHOLE_FLOATS, Number, as_whole_numbers
from engine.data.dataset import HIGH, LOW, UNKNOWN, Dataset
from engine.learning.layers import NEAR_ENOUGH
from engine.learning.neuron import Scalar, net
from engine.learning.problem import Problem
from engine.learning.state import Weights


class Answers(NamedTuple):
    """Arrays with a column for each row of data."""

    nets: Array  # a line for each neuron, times its unit
    units: list[int]  # 0 where the nets are floats
    outputs: Array  # likewise: numbers if they are smooth, and otherwise sides
    sides: Array  # the class that the row is given; UNKNOWN if it is given none
    wrong: Array

    def true_nets(self, row: int) -> list[Number]:
        pairs = zip(self.nets[:, row].tolist(), self.units, strict=True)
        return [Fraction(int(total), unit) if unit else total for total, unit in pairs]


def answer_rows(problem: Problem, weights: Weights, data: Dataset) -> Answers:
    """In the problem's own arithmetic."""
    stop_if_cancelled()
    if problem.in_floats:
        return answer_points(problem, weights, _columns(data, float), data)
    (*w, band), scale = as_whole_numbers((*weights, problem.neuron.upper))
    one, terms = 10**data.places, max(problem.wiring.fan_ins) + 1
    largest = max(1, band, *map(abs, w)) * max(data.largest, one) * terms
    # Floats hold small whole numbers exactly, and are by far the quickest to multiply.
    kind = np.float64 if largest < WHOLE_FLOATS else int if largest < 2**62 else object
    return _answer(problem, w, (-band, band), _columns(data, kind), (scale, one), data)


def answer_points(
    problem: Problem, weights: Weights, columns: Array, data: Dataset | None = None
) -> Answers:
    """In floats. `columns` has a line for each input; `data` gives the true classes, if any."""
    edges = float(problem.neuron.lower), float(problem.neuron.upper)
    with np.errstate(all="ignore"):
        return _answer(problem, [*map(float, weights)], edges, columns, (0, 1), data)


def wrong_under_each(problem: Problem, stack: Floats, data: Dataset) -> Mask | None:
    """A line for each of many scaled weights of a layer with classes. None if floats fall short."""
    one, wiring = 1 if problem.in_floats else 10**data.places, problem.wiring
    largest = 0 if problem.in_floats else max(data.largest, one) * (data.width + 1)
    is_exact = largest < WHOLE_FLOATS and np.abs(stack).max() * largest < WHOLE_FLOATS
    if not (wiring.codes and is_exact) or problem.settings.has_loss:  # those are rounded first
        return None
    stop_if_cancelled()
    by_output = stack.reshape(len(stack), wiring.outputs, -1).swapaxes(0, 1)
    columns = _columns(data, float if problem.in_floats else np.float64)
    with np.errstate(all="ignore"):
        nets = _nets(problem, by_output.reshape(-1, data.width + 1), columns, one)
    true = np.tile(data.side_array, len(stack))
    sides = _winners(problem, nets.reshape(wiring.outputs, -1), true)
    return np.asarray(sides != true).reshape(len(stack), -1)


def mean_miss(problem: Problem, weights: Weights, data: Dataset) -> float:
    """The root mean square of t - y, for values to reach; at most the largest float."""
    targets: Array = np.array(problem.wiring.targets(data, problem.settings))
    outputs = answer_rows(problem, weights, data).outputs[problem.wiring.hidden :]
    misses = np.nan_to_num(targets[data.side_array].T - outputs, nan=np.inf).ravel()
    return min(hypot(*(misses / len(misses) ** 0.5)), float(np.finfo(float).max))


@lru_cache(maxsize=4)
def _columns(data: Dataset, kind: type) -> Array:
    """True values for `float`, and otherwise the scaled whole numbers."""
    return np.array(data.floats if kind is float else data.rows, kind).T.copy()


def _answer(
    problem: Problem,
    w: Sequence[Scalar],
    edges: tuple[Scalar, Scalar],
    columns: Array,
    scaling: tuple[int, int],
    data: Dataset | None,
) -> Answers:
    """`scaling` is what the weights and the inputs have been multiplied by, as for `units`."""
    wiring, settings, (scale, one) = problem.wiring, problem.settings, scaling
    neurons, nets, units, outputs = wiring.split(w), [], [], []
    layers = neurons[: wiring.hidden], neurons[wiring.hidden :]
    for layer, activation in zip(layers, settings.activations, strict=True):
        if not layer:
            continue
        nets.append(_nets(problem, np.array(layer, columns.dtype), columns, one))
        units += [scale * one] * len(layer)
        if wiring.kind == "smooth":
            columns = y = activation.of_array(nets[-1])
        else:
            is_low = np.where(nets[-1] < edges[0] * one, LOW, problem.neuron.y_between)
            y = np.where(nets[-1] > edges[1] * one, HIGH, is_low)
            columns, one = (y if settings.bipolar else y > 0).astype(columns.dtype), 1
        outputs.append(y)
    true = data.side_array if data else np.full(columns.shape[1], UNKNOWN)
    sides, wrong = _classified(problem, nets[-1], outputs[-1], true, data or problem.data)
    if wiring.kind == "argmax":
        outputs = [np.where(sides == np.array(problem.data.class_sides)[:, None], HIGH, LOW)]
    return Answers(np.vstack(nets), units, np.vstack(outputs), sides, wrong & (true != UNKNOWN))


def _nets(problem: Problem, neurons: Array, columns: Array, one: int) -> Array:
    if problem.settings.float and not problem.settings.has_loss:  # the sum's order may decide a tie
        return net(neurons.T[:, :, None], columns, range(len(columns)), one)
    nets = neurons[:, :-1] @ columns
    nets += neurons[:, -1:] * one
    return nets


def _winners(problem: Problem, nets: Array, true: Array) -> Array:
    """The class with the largest net. Among equals, a rank decides: far quicker than `argmax`."""
    classes, tie = np.array(problem.data.class_sides, true.dtype), problem.settings.tie
    way = 1 if tie == "last" else -1
    are_best = nets == nets.max(axis=0)
    if tie == "mistake":  # the true class wins only alone
        are_best &= (true != classes[:, None]) | (are_best.sum(axis=0) == 1)
    ranks = np.arange(len(classes), dtype=np.int8)[::way, None]
    return classes[::way].take((are_best * ranks).max(axis=0))


def _classified(
    problem: Problem, nets: Array, y: Array, true: Array, data: Dataset
) -> tuple[Array, Array]:
    """Each row's class by the last layer, and whether that is wrong."""
    wiring, settings, classes = problem.wiring, problem.settings, np.array(data.class_sides)
    if wiring.has_own_targets:
        targets: Array = np.array(wiring.targets(data, settings))
        wrong = ~(np.abs(targets[true].T - y) <= NEAR_ENOUGH).all(axis=0)
        sides = np.full(len(true), UNKNOWN)
        for side in classes if wiring.kind == "each" else ():
            sides[(targets[side][:, None] == y).all(axis=0)] = side
        return sides, wrong
    if wiring.codes:
        sides = _winners(problem, nets, true)
    elif wiring.kind == "smooth":
        sides = np.where(y[0] >= (0 if settings.bipolar else 0.5), HIGH, LOW)
    else:
        sides = y[0]
    return sides, sides != true
