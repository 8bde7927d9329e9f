"""Networks in which every gate is a perceptron. A neuron here fires only when net > 0."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from engine.base.errors import InputError, suggestion
from engine.base.numbers import Exact, Number, parse, plain, show
from engine.base.words import counted, listed, quoted
from engine.data.dataset import HIGH, LOW, Dataset, typed_points
from engine.data.gates import GATES, HAND_SET, gate, is_bits, names_gate
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.settings import Settings
from engine.learning.stages import worksheet_for
from engine.learning.state import Until, Weights
from engine.learning.wiring import Wiring
from engine.learning.worksheet import Wording

MAX_TABLE_INPUTS = 8
MAX_BITS = 4096
GATE_SETTINGS = Settings(bias=0, at_zero="silent")
GATE_NEURON = GATE_SETTINGS.neuron()
HALF = Fraction(1, 2)


class Unit(NamedTuple):
    """One neuron of a circuit."""

    name: str  # also the name of the signal that it drives
    gate: str
    inputs: tuple[str, ...]
    weights: Weights

    @property
    def call(self) -> str:
        pairs = zip(self.inputs, self.weights, strict=False)
        inputs = [f"not {name}" if w < 0 and self.gate == "AND" else name for name, w in pairs]
        if len(inputs) > 4:
            inputs[2:-1] = ["..."]
        return f"{self.name} = {self.gate}({', '.join(inputs)})"


class Circuit(NamedTuple):
    name: str
    inputs: tuple[str, ...]
    neurons: list[Unit]  # each after those that feed it
    outputs: tuple[str, ...]


class Firing(NamedTuple):
    neuron: Unit
    x: tuple[int, ...]
    net: Number
    y: int

    def arithmetic(self, most: int = MAX_TABLE_INPUTS) -> str:
        sheet = worksheet_for(GATE_SETTINGS, Wiring("neuron", len(self.x)))
        total = Wording(sheet, {"w": self.neuron.weights, "x": self.x}, most=most).formula("net")
        return f"net = {total} = {show(self.net)}, so y = {self.y}"


class Signals(NamedTuple):
    values: dict[str, int]
    firings: list[Firing]
    outputs: list[int]


@lru_cache(maxsize=4096)
def _respond(weights: Weights, x: tuple[int, ...]) -> tuple[Number, int]:
    return GATE_NEURON.predict(weights, x)


def fire(circuit: Circuit, bits: Sequence[int]) -> Signals:
    values = dict(zip(circuit.inputs, bits, strict=True))
    firings = []
    for neuron in circuit.neurons:
        x = tuple([values[name] for name in neuron.inputs])
        net, side = _respond(neuron.weights, x)
        values[neuron.name] = y = int(side == HIGH)
        firings.append(Firing(neuron, x, net, y))
    return Signals(values, firings, [values[name] for name in circuit.outputs])


# Gates


def _weights(data: Dataset, weights: Sequence[Exact], bias: Exact, learned: bool) -> Weights:
    """The hand-set weights, or those that the engine learns from `data`."""
    if not learned:
        return Weights((*weights, bias))
    # Not `finish`, which would load numba for so high a limit. Every gate here converges soon.
    problem = Problem(data, GATE_SETTINGS._replace(epochs=10**6))
    return problem.weights(Run(problem).state(Until()).w)


@lru_cache
def _classic(name: str, learned: bool) -> Weights:
    weights, bias = HAND_SET[name]
    return _weights(gate(name), [parse(w) for w in weights], parse(bias), learned)


@lru_cache(maxsize=1024)
def _detector(pattern: tuple[int, ...], learned: bool) -> Weights:
    """Fires for this one pattern."""
    row = int("".join(map(str, pattern)), 2)
    data = gate("0" * row + "1" + "0" * (2 ** len(pattern) - row - 1))
    return _weights(data, [2 * bit - 1 for bit in pattern], HALF - sum(pattern), learned)


@lru_cache
def _collector(count: int, learned: bool) -> Weights:
    """An OR of detectors. At most one of them ever fires, so those are all its patterns."""
    rows = [tuple(int(i == j) for i in range(count)) for j in range(-1, count)]
    return _weights(typed_points(rows, [LOW] + [HIGH] * count), [1] * count, -HALF, learned)


class _Builder:
    def __init__(self, learned: bool) -> None:
        self._learned = learned
        self.neurons: list[Unit] = []

    def gate(self, kind: str, name: str, *inputs: str) -> str:
        self.neurons.append(Unit(name, kind.upper(), inputs, _classic(kind, self._learned)))
        return name

    def xor(self, name: str, a: str, b: str, tag: str = "") -> str:
        not_both, either = self.gate("nand", f"nand{tag}", a, b), self.gate("or", f"or{tag}", a, b)
        return self.gate("and", name, not_both, either)

    def full_adder(self, a: str, b: str, carry: str, tag: str = "") -> tuple[str, str]:
        half = self.xor(f"half{tag}", a, b, f"1{tag}")
        both = self.gate("and", f"both{tag}", a, b)
        total = self.xor(f"sum{tag}", half, carry, f"2{tag}")
        passed = self.gate("and", f"pass{tag}", half, carry)
        return total, self.gate("or", f"carry{tag}", both, passed)


# Circuits


def xor(learned: bool) -> Circuit:
    builder = _Builder(learned)
    return Circuit("XOR", ("x1", "x2"), builder.neurons, (builder.xor("xor", "x1", "x2"),))


def half_adder(learned: bool) -> Circuit:
    builder = _Builder(learned)
    outputs = builder.xor("sum", "a", "b"), builder.gate("and", "carry", "a", "b")
    return Circuit("half adder", ("a", "b"), builder.neurons, outputs)


def full_adder(learned: bool) -> Circuit:
    builder = _Builder(learned)
    inputs = ("a", "b", "cin")
    return Circuit("full adder", inputs, builder.neurons, builder.full_adder(*inputs))


def ripple_adder(width: int, learned: bool) -> Circuit:
    """Inputs are a's bits, b's bits and a carry in; outputs are the sum's bits and a carry out.

    Bits go from the lowest to the highest.
    """
    builder, carry, sums = _Builder(learned), "cin", []
    a, b = ([f"{name}.{bit}" for bit in range(width)] for name in "ab")
    for bit in range(width):
        total, carry = builder.full_adder(a[bit], b[bit], carry, f".{bit}")
        sums.append(total)
    return Circuit(f"{width}-bit adder", (*a, *b, "cin"), builder.neurons, (*sums, carry))


def two_layers(word: str, learned: bool) -> Circuit:
    """A hidden neuron for each row that should give 1, and an OR of them all."""
    if len(word) > 2**MAX_TABLE_INPUTS:
        raise InputError(
            f"That truth table has {len(word):,} digits; a circuit takes at most "
            f"{2**MAX_TABLE_INPUTS}, which is {MAX_TABLE_INPUTS} inputs."
        )
    data = gate(word)
    hidden = [
        Unit(f"is{''.join(map(str, row))}", "AND", data.inputs, _detector(row, learned))
        for row, side in zip(data.rows, data.sides, strict=True)
        if side > 0
    ] or [Unit("never", "OFF", data.inputs, _weights(data, [0] * len(data.inputs), -HALF, learned))]
    names = tuple(neuron.name for neuron in hidden)
    output = Unit("out", "OR", names, _collector(len(hidden), learned))
    return Circuit(data.name, data.inputs, [*hidden, output], ("out",))


CIRCUITS: dict[str, Callable[[bool], Circuit]] = {
    "xor": xor,
    "half-adder": half_adder,
    "full-adder": full_adder,
}


def named_circuit(name: str, learned: bool) -> Circuit:
    if build := CIRCUITS.get(name.lower()):
        return build(learned)
    if names_gate(name):
        return two_layers(name, learned)
    hint = suggestion(name, [*CIRCUITS, "add", *GATES])
    raise InputError(
        f"{quoted(name)} is not a circuit."
        + (hint or f" Use {', '.join(CIRCUITS)}, add, or a truth table such as 01101001.")
    )


def read_bits(circuit: Circuit, words: Sequence[str]) -> list[int]:
    digits = "".join(words).replace(",", "")
    if not is_bits(digits) or len(digits) != len(circuit.inputs):
        raise InputError(
            f"{circuit.name} takes {counted(len(circuit.inputs), 'bit')}, not "
            f"{quoted(' '.join(words))}; give 0 or 1 for {listed(circuit.inputs)}."
        )
    return list(map(int, digits))


def read_addend(text: str, bits: int = MAX_BITS) -> int:
    digits = plain(text).strip()
    if not re.fullmatch(r"\+?[0-9]+", digits):
        raise InputError(f"{quoted(text)} is not a whole number; give one from 0 up, such as 19.")
    if len(digits) > MAX_BITS or int(digits) >> bits:
        raise InputError(f"{quoted(text)} needs over {bits:,} bits; give a number below 2**{bits}.")
    return int(digits)


class Addition(NamedTuple):
    a: int
    b: int
    total: int
    signals: Signals

    def columns(self) -> dict[str, list[int]]:
        """The sum as it is written by hand, each row from its lowest bit up."""
        values, bits = self.signals.values, range(len(self.signals.outputs) - 1)
        a, b, carries = ([values[f"{name}.{bit}"] for bit in bits] for name in ("a", "b", "carry"))
        return {"carry": [values["cin"], *carries], "a": a, "b": b, "sum": self.signals.outputs}


def add(a: int, b: int, learned: bool, width: int = 1) -> Addition:
    """The total is read off the outputs of a ripple-carry adder at least so many bits wide."""
    width = max(width, a.bit_length(), b.bit_length())
    bits = [number >> bit & 1 for number in (a, b) for bit in range(width)]
    signals = fire(ripple_adder(width, learned), [*bits, 0])
    return Addition(a, b, int("".join(map(str, reversed(signals.outputs))), 2), signals)
