"""What some weights make of each row, with no learning."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isfinite
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.numbers import Printable
from engine.data.dataset import UNKNOWN, Dataset
from engine.data.gates import gate, gate_name
from engine.explaining.columns import cell_text
from engine.learning.forward import answer_rows
from engine.learning.problem import Problem
from engine.learning.state import Weights

MAX_NAMED_INPUTS = 4


class Evaluated(NamedTuple):
    """t and y are as the user writes them; where each class has a neuron, they are its code."""

    row: int
    t: tuple[Printable | None, ...]  # empty for a row with no class
    y: tuple[Printable | None, ...]
    nets: Sequence[Printable]  # of every neuron
    outputs: Sequence[Printable | None]
    side: int  # the class that it is given
    is_wrong: bool


def written_classes(problem: Problem, data: Dataset) -> list[tuple[Printable | None, ...]]:
    """By side: what `Evaluated` has for t."""
    wiring, settings = problem.wiring, problem.settings
    if wiring.codes:
        return data.by_side([(code,) for code in wiring.codes], ())
    if wiring.has_values:
        return data.by_side(data.targets, ())
    return [(), *(wiring.written(t, settings) for t in wiring.targets(data, settings)[1:])]


def target_texts(problem: Problem) -> list[str]:
    """By side."""
    return [",".join(map(cell_text, t)) for t in written_classes(problem, problem.data)]


def evaluate(problem: Problem, weights: Weights, data: Dataset) -> Iterator[Evaluated]:
    """`data` has the inputs that the neurons see."""
    if not problem.is_perceptron:
        yield from _evaluate_layers(problem, weights, data)
        return
    predict, classes = problem.predictor(weights, data), written_classes(problem, data)
    for row, t in enumerate(data.sides):
        net, side = predict(row)
        y = (problem.settings.coded(side),)
        yield Evaluated(row, classes[t], y, (net,), y, side, t not in (UNKNOWN, side))


def _evaluate_layers(problem: Problem, weights: Weights, data: Dataset) -> Iterator[Evaluated]:
    answers, classes = answer_rows(problem, weights, data), written_classes(problem, data)
    wiring, settings = problem.wiring, problem.settings
    written = problem.printed if settings.is_smooth else settings.coded
    given = zip(answers.sides.tolist(), answers.wrong.tolist(), strict=True)
    for row, (side, is_wrong) in enumerate(given):
        totals = answers.true_nets(row)
        if problem.in_floats and not all(map(isfinite, totals)):
            raise InputError("A net overflows; use smaller weights or inputs.", "weights")
        outputs = [*map(written, answers.outputs[:, row].tolist())]
        y = classes[side] if wiring.codes else tuple(outputs[wiring.hidden :])
        t, nets = classes[data.sides[row]], [*map(problem.printed, totals)]
        yield Evaluated(row, t, y, nets, outputs, side, is_wrong)


def computed_gate(problem: Problem, weights: Weights) -> str | None:
    """What the weights compute on a gate's rows, such as `NAND`. None for other data."""
    if not problem.data.is_gate or problem.given.width > MAX_NAMED_INPUTS or problem.data.test:
        return None
    table = "".join("0?1"[row.side + 1] for row in evaluate(problem, weights, problem.data))
    if "?" in table:
        return "no gate: some rows are undecided"
    return gate_name(table) or f"{_in_words(table)}the truth table {table}"


def _in_words(table: str) -> str:
    if len(set(table)) == 1:
        return f"always {table[0]}, "
    data = gate(table)
    for join, lone in ((" AND ", "1"), (" OR ", "0")):
        rows = [row for row, bit in zip(data.rows, table, strict=True) if bit == lone]
        columns = zip(data.inputs, zip(*rows, strict=True), strict=True)
        shared = [(name, x[0]) for name, x in columns if len(set(x)) == 1]
        if len(rows) << len(shared) == len(table):
            return join.join(n if str(bit) == lone else f"NOT {n}" for n, bit in shared) + ", "
    return ""


def line_side(problem: Problem, weights: Weights) -> str:
    """What a threshold neuron makes of the line itself, such as `y = 1`; if a row is on it."""
    turn, rows = problem.settings.turning_point, evaluate(problem, weights, problem.data)
    with suppress(InputError):  # a net that overflows is on no line
        for row in rows if any(weights[:-1]) and not problem.settings.band else ():
            if row.nets[0] == turn:
                return f"y = {row.y[0]}" if row.side else "undecided"
    return ""
