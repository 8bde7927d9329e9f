"""Why a run ended as it did. The run's outcome and the data's separability are separate facts."""

from fractions import Fraction
from time import monotonic
from typing import Literal, NamedTuple

from engine.base.arrays import Array, np
from engine.data.dataset import Dataset
from engine.learning.forward import answer_rows
from engine.learning.layers import NEAR_ENOUGH
from engine.learning.problem import Problem
from engine.learning.state import Until
from engine.learning.stopping import End
from engine.learning.trainer import Trainer
from engine.proofs.separability import TIME_BUDGET, Proof, any_layer, any_line, line_with_offset

LONG_ENOUGH = 1000  # epochs; sooner, a flat loss is usually only a slow start
FURTHER_SHARE, SMALLEST_GAIN = 0.1, 0.01  # of the epochs so far, and of the loss
FAR = 1e300  # a net at which any activation has reached its bound
MOST_PRODUCTS = 10_000_000  # in running on


class Trouble(NamedTuple):
    """Why a smooth run has not reached its targets. Each reason is a fact of that run."""

    kind: Literal["twins", "dead", "linear", "range", "stuck"]
    neurons: tuple[str, ...] = ()  # that it is about
    epochs: int = 0  # that were tried beyond the end


def _trouble_of(end: End, has_no_line: bool) -> Trouble | None:
    problem, state = end.problem, end.state
    wiring, (first, last) = problem.wiring, problem.settings.activation_names
    names, hidden = wiring.names, wiring.split(state.w)[: wiring.hidden]
    targets: Array = np.array(problem.targets[1:])
    with np.errstate(all="ignore"):
        least, most = problem.settings.activations[1].of_array(np.array([-FAR, FAR]))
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


Cause = Literal["found", "no line", "offset", "step size", "more epochs", "other aim", "unknown"]


class Ending(NamedTuple):
    end: End
    line: Proof  # does any line separate the classes?
    with_offset: Proof | None = None  # does one with the fixed offset, if that arises?
    trouble: Trouble | None = None

    @property
    def problem(self) -> Problem:
        return self.end.problem

    @property
    def cause(self) -> Cause:
        end, wiring = self.end, self.problem.wiring
        if wiring.kind == "smooth" and (wiring.hidden or self.line.exists is not False):
            return "more epochs" if end.state.mistakes or end.wrong else "found"
        if not self.line.exists:
            return "unknown" if self.line.exists is None else "no line"
        if self.problem.settings.rule.every_row:
            return "other aim" if end.wrong else "found"
        if end.outcome == "converged":
            return "found"
        if self.with_offset and self.with_offset.exists is False:
            return "offset"
        return "more epochs" if end.outcome == "limit" else "step size"

    @property
    def conflict(self) -> Proof:
        """The proof that names rows, if either does. None holds for a hidden layer."""
        return Proof(None) if self.problem.wiring.hidden else self.with_offset or self.line


def meeting_point(data: Dataset, proof: Proof) -> list[Fraction]:
    """The point that is an average of the conflicting rows of either class."""
    high = [(data.x(row), share) for row, share in proof.conflict if data.sides[row] in proof.high]
    total = sum(share for _, share in high)
    return [Fraction(sum(x[i] * share for x, share in high), total) for i in range(data.width)]


def conclude(end: End, seconds: float = TIME_BUDGET) -> Ending:
    """Judge a run that has ended, spending about so long on proofs at most."""
    problem, settings, deadline = end.problem, end.problem.settings, monotonic() + seconds
    data, converged = problem.data, end.outcome == "converged"
    # A layer of neurons that learn apart may classify every row, though none gets all right.
    are_apart = problem.wiring.kind == "each" and problem.wiring.codes
    if ((not end.wrong and not are_apart) or converged) and not problem.in_floats:
        has_offset = settings.fixed and problem.is_perceptron
        return Ending(end, Proof(True), Proof(True) if has_offset else None)
    if not problem.is_perceptron:
        ending = Ending(end, any_layer(problem, deadline))
        if settings.is_smooth and ending.cause == "more epochs" and end.outcome == "limit":
            return ending._replace(trouble=_trouble_of(end, ending.line.exists is False))
        return ending
    hunch = None if end.wrong else (*end.weights[:-1], end.weights[-1] - settings.turning_point)
    line = any_line(data, deadline, hunch)
    if end.outcome == "cycle" and not problem.in_floats and not settings.fixed:
        # Only a perceptron rule ends in a cycle. Its corrections then sum to exactly zero, which
        # is a proof with or without its rows.
        line = line._replace(exists=False)
    asks_offset = settings.fixed and line.exists and not (converged or settings.rule.every_row)
    return Ending(end, line, line_with_offset(data, settings, deadline) if asks_offset else None)
