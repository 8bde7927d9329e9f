"""Margins, and the bound of the perceptron convergence theorem.

Floats search for the widest margin, and the margin of what they find is then measured exactly. So
gamma is never too large, and the bound is never too small.
"""

from collections.abc import Sequence
from decimal import ROUND_CEILING
from fractions import Fraction
from functools import lru_cache
from time import monotonic
from typing import NamedTuple

from engine.base.numbers import Exact, Number, as_whole_numbers, significant, square_root
from engine.data.dataset import Dataset
from engine.learning.problem import Problem
from engine.learning.state import Weights
from engine.proofs.separability import TIME_BUDGET, any_line
from engine.proofs.simplex import dot
from engine.proofs.widest import widest_line, widest_through_origin


class Margin(NamedTuple):
    """A figure that does not apply is None."""

    line: Exact | None  # the least distance from a row to the line; negative on the wrong side
    widest: Exact | None  # the largest that `line` can be
    radius: Exact  # R, the longest row, with its constant input unless the offset is fixed
    gamma: Exact | None  # the margin in that same space
    bound: Exact | None  # (R/gamma)^2
    why_no_bound: str = ""


def margin_of_run(problem: Problem, weights: Weights, floats_parted: bool = False) -> Margin:
    """Gamma is the best possible, and the bound is given only if the theorem covers the run."""
    data, settings = problem.data, problem.settings
    deadline, squared = monotonic() + TIME_BUDGET, None
    exists = any_line(data, deadline).exists
    if exists and not (settings.fixed and settings.start(data.width)[-1]):
        best = widest_through_origin(data, not settings.fixed, deadline)
        squared = _squared_margin(data, best, not settings.fixed) if best else None
    reason = _outside_the_theorem(problem, floats_parted)
    if not exists:
        reason = "no line separates the classes" if exists is False else "no line was found in time"
    elif not (squared and squared > 0):
        squared, reason = None, reason or "no margin was found"
        if settings.fixed:
            reason = "it needs a line through the origin that separates the classes"
    return _margin(problem, weights, squared, reason, bool(exists))


def margin_of_weights(problem: Problem, weights: Weights) -> Margin:
    """Gamma and the bound are those of these very weights."""
    data = problem.data
    squared = _squared_margin(data, _boundary(problem, weights), not problem.settings.fixed)
    reason = "" if squared and squared > 0 else "these weights leave no margin"
    exists = not reason or bool(any_line(data, monotonic() + TIME_BUDGET).exists)
    return _margin(problem, weights, squared, reason, exists)


def _margin(
    problem: Problem, weights: Weights, gamma_squared: Fraction | None, reason: str, separable: bool
) -> Margin:
    data = problem.data
    longest = max(dot(row, row) for row in data.rows)
    radius_squared = Fraction(longest, 100**data.places) + (not problem.settings.fixed)
    best = _widest_of_separable(data) if separable else None
    bound = None
    if gamma_squared and not reason:
        bound = significant(radius_squared / gamma_squared, rounding=ROUND_CEILING)
    return Margin(
        line_margin(data, _boundary(problem, weights)),
        line_margin(data, best) if best else None,
        significant(square_root(radius_squared)),
        _root(gamma_squared),
        bound,
        reason,
    )


@lru_cache(maxsize=2)
def widest_weights(data: Dataset) -> Weights | None:
    """The line that leaves the widest margin, if any separates two classes."""
    return _widest_of_separable(data) if any_line(data, monotonic() + TIME_BUDGET).exists else None


def _widest_of_separable(data: Dataset) -> Weights | None:
    best = widest_line(data, monotonic() + TIME_BUDGET) if len({*data.sides}) > 1 else None
    return Weights(tuple(best)) if best else None


def line_margin(data: Dataset, line: Sequence[Number]) -> Exact | None:
    return _root(_squared_margin(data, line, False))


def _outside_the_theorem(problem: Problem, floats_parted: bool) -> str:
    settings = problem.settings
    has_two_sizes = settings.bipolar and settings.update == "error" and not settings.y_between
    reasons = {
        "it is about the perceptron rule": settings.rule.every_row,
        "it is about one row at a time, not a batch": settings.batch,
        "it needs a start at zero": any(settings.start(problem.width)),
        "a band makes more rows count as mistakes": bool(settings.band),
        "it needs updates of one size, but a tie gives half a step": has_two_sizes,
        "floats have parted from exact arithmetic": floats_parted,
    }
    return next((reason for reason, applies in reasons.items() if applies), "")


def _boundary(problem: Problem, weights: Weights) -> list[Fraction]:
    *w, bias = (Fraction(weight) for weight in weights)
    return [*w, bias - problem.settings.turning_point]


def _squared_margin(data: Dataset, v: Sequence[Number], counts_bias: bool) -> Fraction | None:
    """With the margin's own sign. None if the weights are all zero."""
    (*w, bias), _ = as_whole_numbers(v)
    unit = 10**data.places
    if not (length := dot(w, w) + (bias * bias if counts_bias else 0)):
        return None
    pairs = zip(data.rows, data.sides, strict=True)
    least = min(side * (dot(row, w) + bias * unit) for row, side in pairs)
    return Fraction(least * abs(least), length * unit * unit)


def _root(squared: Fraction | None) -> Exact | None:
    if squared is None:
        return None
    return significant(square_root(abs(squared))) * (-1 if squared < 0 else 1)
