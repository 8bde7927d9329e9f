"""What some weights of a layer or a network make of many rows at once."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import hypot
from typing import NamedTuple

import numpy as np

from engine.base.arrays import Array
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
        rows: Array = np.array(layer, columns.dtype)
        if settings.float and not settings.has_loss:  # the order of the sum may decide a tie
            nets.append(net(rows.T[:, :, None], columns, range(len(columns)), one))
        else:
            nets.append(rows[:, :-1] @ columns + rows[:, -1:] * one)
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
        merit = (nets == nets.max(axis=0)).astype(np.int8)
        if settings.tie == "mistake":  # the true class wins only alone
            merit *= 2 - (true == classes[:, None]).astype(np.int8)
        way = -1 if settings.tie == "last" else 1
        sides = classes[::way][merit[::way].argmax(axis=0)]
    elif wiring.kind == "smooth":
        sides = np.where(y[0] >= (0 if settings.bipolar else 0.5), HIGH, LOW)
    else:
        sides = y[0]
    return sides, sides != true
