"""Which weights are the result: the last, the best so far (the pocket), or the average."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul, sub

from engine.base.numbers import significant
from engine.learning.neuron import Scalar, added
from engine.learning.problem import Problem
from engine.learning.scoring import count_wrong, rivals_of
from engine.learning.state import Kept, Scaled, State, Weights


def kept_at_start(problem: Problem) -> Kept | None:
    w = problem.start.w
    if problem.settings.keep == "best":
        return Kept(w, 0, count_wrong(problem, problem.weights(w)))
    return Kept(Scaled((0,) * len(w)), 0) if problem.settings.keep == "average" else None


def kept_after(problem: Problem, before: State, after: State, trail: Sequence[Scalar]) -> Kept:
    """`trail` holds each update between the two states: its step, and then its weights."""
    assert before.kept is not None
    size = len(before.w) + 1
    if problem.settings.keep == "average":
        starts = [before.step + 1, *trail[::size]]
        held_for = list(map(sub, [*starts[1:], after.step + 1], starts))
        columns = ([w, *trail[i + 1 :: size]] for i, w in enumerate(before.w))
        sums = (sum(map(mul, column, held_for)) for column in columns)
        return Kept(Scaled(added(before.kept.w, [*sums])), after.step)
    counts = rivals_of(before.kept, problem, trail) if trail else {}
    best = min(counts, key=counts.__getitem__, default=None)
    if best is None or counts[best] >= before.kept.wrong:
        return before.kept
    step, *w = trail[best * size : (best + 1) * size]
    return Kept(Scaled(tuple(w)), int(step), counts[best])


def result(problem: Problem, state: State) -> Weights:
    """The weights that a run would give if it ended here."""
    settings, kept = problem.settings, state.kept
    if kept is None or not state.step:
        return problem.weights(state.w)
    if settings.keep == "best":
        return problem.weights(kept.w)
    idle = 0  # the steps that a converged run would still take, with its weights unchanged
    if settings.epochs and problem.has_converged(state):
        idle = (settings.epochs - state.epoch) * problem.epoch_length
    count = (state.step + idle) * problem.weight_unit
    pairs = zip(kept.w, state.w, strict=True)
    if problem.in_floats:
        return Weights(tuple(significant(total / count + w * (idle / count)) for total, w in pairs))
    return Weights(tuple(Fraction(total + idle * w, count) for total, w in pairs))


def wrong_in_result(problem: Problem, state: State) -> int:
    """How many rows the `result` gets wrong, without counting them where that is known."""
    if problem.settings.keep == "best" and state.kept:
        return state.kept.wrong
    is_clean = problem.settings.keep == "last" and problem.has_converged(state)
    is_clean = is_clean and not problem.settings.is_smooth  # its weights moved during that epoch
    return 0 if is_clean else count_wrong(problem, result(problem, state))
