"""Why a run ended as it did. The run's outcome and the data's separability are separate facts."""

from fractions import Fraction
from time import monotonic
from typing import TYPE_CHECKING, Literal, NamedTuple

from engine.data.dataset import Dataset
from engine.learning.problem import Problem
from engine.learning.stopping import End
from engine.proofs.separability import TIME_BUDGET, Proof, any_layer, any_line, line_with_offset

if TYPE_CHECKING:
    from engine.proofs.troubles import Trouble

Cause = Literal["found", "no line", "offset", "step size", "more epochs", "other aim", "unknown"]


class Ending(NamedTuple):
    end: End
    line: Proof  # does any line separate the classes?
    with_offset: Proof | None = None  # does one with the fixed offset, if that arises?
    trouble: "Trouble | None" = None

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
            from engine.proofs.troubles import trouble_of

            return ending._replace(trouble=trouble_of(end, ending.line.exists is False))
        return ending
    hunch = None if end.wrong else (*end.weights[:-1], end.weights[-1] - settings.turning_point)
    line = any_line(data, deadline, hunch)
    if end.outcome == "cycle" and not problem.in_floats and not settings.fixed:
        # Only a perceptron rule ends in a cycle. Its corrections then sum to exactly zero, which
        # is a proof with or without its rows.
        line = line._replace(exists=False)
    asks_offset = settings.fixed and line.exists and not (converged or settings.rule.every_row)
    return Ending(end, line, line_with_offset(data, settings, deadline) if asks_offset else None)
