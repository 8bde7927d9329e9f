"""Why a run with a smooth activation has not reached its targets. Each reason is a fact of it."""

from typing import Literal, NamedTuple

import numpy as np

from engine.learning.forward import Array, answer_rows
from engine.learning.layers import NEAR_ENOUGH
from engine.learning.state import Until
from engine.learning.stopping import End
from engine.learning.trainer import Trainer

LONG_ENOUGH = 1000  # epochs; sooner, a flat loss is usually only a slow start
FURTHER_SHARE, SMALLEST_GAIN = 0.1, 0.01  # of the epochs so far, and of the loss
FAR = 1e300  # a net at which any activation has reached its bound
MOST_PRODUCTS = 10_000_000  # in running on


class Trouble(NamedTuple):
    kind: Literal["twins", "dead", "linear", "range", "stuck"]
    neurons: tuple[str, ...] = ()  # that it is about
    epochs: int = 0  # that were tried beyond the end


def trouble_of(end: End, has_no_line: bool) -> Trouble | None:
    problem, state = end.problem, end.state
    wiring, (first, last) = problem.wiring, problem.settings.activation_names
    names, hidden = wiring.names, wiring.split(state.w)[: wiring.hidden]
    targets: Array = np.array(problem.targets[1:])
    with np.errstate(all="ignore"):
        least, most = problem.settings.activations[1].of_array(np, np.array([-FAR, FAR]))
    if targets.min() < least - NEAR_ENOUGH or targets.max() > most + NEAR_ENOUGH:
        return Trouble("range")
    if hidden and first == "linear" and has_no_line:
        return Trouble("linear")
    if twins := [name for name, w in zip(names, hidden, strict=False) if hidden.count(w) > 1]:
        return Trouble("twins", tuple(twins))
    if "relu" in (first, last):
        outputs = answer_rows(problem, end.weights, problem.data).outputs
        kinds = zip(names, [first] * wiring.hidden + [last] * wiring.outputs, outputs, strict=True)
        if dead := [name for name, kind, own in kinds if kind == "relu" and not own.any()]:
            return Trouble("dead", tuple(dead))
    epochs = int(state.epoch * FURTHER_SHARE)
    is_affordable = epochs * problem.epoch_length * problem.step_cost <= MOST_PRODUCTS
    if state.epoch < LONG_ENOUGH or not is_affordable or state.taken < problem.epoch_length:
        return None
    later, _ = Trainer(problem).advance(state, Until(state.step + epochs * problem.epoch_length))
    is_stuck = later.mistakes and later.loss > (1 - SMALLEST_GAIN) * state.loss
    return Trouble("stuck", epochs=epochs) if is_stuck else None
