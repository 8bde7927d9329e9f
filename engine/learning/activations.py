"""The smooth activations. To add one, write its two functions and enter it in `ACTIVATIONS`.

Like the neuron, they are compiled by numba.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from engine.base.arrays import Array, np

STEP, SOFTMAX = "step", "softmax"
LARGEST_POWER = 700  # of e; a little more overflows


def sigmoid(net: float) -> float:
    return 0.0 if net < -LARGEST_POWER else 1 / (1 + math.exp(-net))


def sigmoid_slope(y: float) -> float:
    return y * (1 - y)


def bipolar_sigmoid(net: float) -> float:
    return 2 * sigmoid(net) - 1


def bipolar_sigmoid_slope(y: float) -> float:
    return (1 - y * y) / 2


def tanh(net: float) -> float:
    return math.tanh(net)


def tanh_slope(y: float) -> float:
    return 1 - y * y


def relu(net: float) -> float:
    return net if net > 0 else 0.0


def relu_slope(y: float) -> float:
    return 1.0 if y > 0 else 0.0


def linear(net: float) -> float:
    return net


def linear_slope(y: float) -> float:
    return 1.0


class Activation(NamedTuple):
    of: Callable[[float], float]
    slope: Callable[[float], float]  # from the output, as books write it
    of_array: Callable[[Array], Array]  # of a row of nets for each neuron
    formula: str  # of {net}
    slope_formula: str  # of {y}; empty where the slope is only ever 0 or 1
    low: int | None = None  # it runs from here to 1; None if it has no bounds


def _softmax_of_array(nets: Array) -> Array:
    powers = np.exp(nets - nets.max(axis=0))
    return powers / powers.sum(axis=0)


ACTIVATIONS = {
    "sigmoid": Activation(
        sigmoid,
        sigmoid_slope,
        lambda nets: 1 / (1 + np.exp(-nets)),
        "sigmoid({net})",
        "{y}*(1-{y})",
        low=0,
    ),
    "tanh": Activation(
        tanh, tanh_slope, lambda nets: np.tanh(nets), "tanh({net})", "(1-{y}^2)", low=-1
    ),
    "relu": Activation(relu, relu_slope, lambda nets: np.maximum(nets, 0), "relu({net})", ""),
    "linear": Activation(linear, linear_slope, lambda nets: nets, "{net}", ""),
    # Each of its outputs depends on every net, so the layer works them out.
    SOFTMAX: Activation(linear, linear_slope, _softmax_of_array, "softmax({net})", "", low=0),
}
BIPOLAR_SIGMOID = Activation(
    bipolar_sigmoid,
    bipolar_sigmoid_slope,
    lambda nets: 2 / (1 + np.exp(-nets)) - 1,
    "2*sigmoid({net})-1",
    "(1-{y}^2)/2",
    low=-1,
)


def activation_named(name: str, bipolar: bool) -> Activation:
    """The sigmoid runs between the two codes. A threshold neuron's net is left as it is."""
    if name == "sigmoid" and bipolar:
        return BIPOLAR_SIGMOID
    return ACTIVATIONS["linear" if name == STEP else name]
