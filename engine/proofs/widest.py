"""Guesses at the widest margin, as the point of a convex hull that is nearest the origin.

This is Wolfe's method. It looks at all rows only through one product a round, so it suits a
million rows, where a general solver of quadratic programs would hold them all as constraints.
"""

from collections.abc import Callable
from fractions import Fraction
from time import monotonic

from engine.base.arrays import Floats, np
from engine.base.jobs import stop_if_cancelled
from engine.data.dataset import Dataset

CLOSE_ENOUGH = 1e-11  # the share by which the margin may fall short of the best
STALLED = 1e-6  # as much is accepted where floats get no further
SIMPLEST_DENOMINATOR = 10_000


def widest_through_origin(data: Dataset, with_bias: bool, deadline: float) -> list[Fraction] | None:
    """Weights and a bias, which is 0 unless the rows get their constant input."""
    rows = np.column_stack([data.array, np.ones(len(data.rows))]) if with_bias else data.array
    signed = rows * data.side_array[:, None]
    v = _direction(lambda v: signed[(signed @ v).argmin()], signed[0], deadline)
    return v and ([*v] if with_bias else [*v, Fraction(0)])


def widest_line(data: Dataset, deadline: float) -> list[Fraction] | None:
    centred = data.array - data.array[0]
    high, low = centred[data.side_array > 0], centred[data.side_array < 0]

    def nearest(v: Floats) -> Floats:
        return np.asarray(high[(high @ v).argmin()] - low[(low @ v).argmax()])

    if not (w := _direction(nearest, high[0] - low[0], deadline)):
        return None
    nets = centred @ np.array(w, np.float64)
    ends = (np.where(data.side_array == side, side * nets, np.inf).argmin() for side in (1, -1))
    middle = sum(a * x for row in ends for a, x in zip(w, data.x(int(row)), strict=True)) / 2
    return [*w, -Fraction(middle)]


def _direction(
    lowest: Callable[[Floats], Floats], first: Floats, deadline: float
) -> list[Fraction] | None:
    """The v that maximises min(p.v)/|v| over a set whose `lowest` point along any v is known."""
    if not np.isfinite(first).all() or not first.any():
        return None
    points, shares, longest, stalls = first[None, :], np.ones(1), 0.0, 0
    while monotonic() < deadline:
        stop_if_cancelled()
        # v.p = 1 on the supporting points. That is steadier than taking their tiny average.
        v = np.asarray(np.linalg.lstsq(points, np.ones(len(points)), rcond=None)[0], np.float64)
        point, length = lowest(v), float(v @ v)
        shortfall = max(1 - point @ v, np.abs(points @ v - 1).max())
        stalls = stalls + 1 if length <= longest else 0
        longest = max(longest, length)
        if shortfall < CLOSE_ENOUGH or stalls > 2:
            return _simplest(v) if shortfall < STALLED else None
        points, shares = _nearest_in_hull(np.vstack([points, point]), np.append(shares, 0))
    return None


def _nearest_in_hull(points: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """Moves towards the nearest point of their plane, dropping each point whose share runs out."""
    while True:
        others = np.linalg.lstsq((points[1:] - points[0]).T, -points[0], rcond=None)[0]
        wanted = np.append(1 - others.sum(), others)
        if (wanted > 0).all():
            return points, wanted
        with np.errstate(all="ignore"):
            reach = np.where(wanted <= 0, np.nan_to_num(shares / (shares - wanted)), np.inf)
        shares = shares + reach.min() * (wanted - shares)
        kept = np.arange(len(points)) != reach.argmin()
        points, shares = points[kept], shares[kept]


def _simplest(v: Floats) -> list[Fraction]:
    """A small exercise has a simple exact answer, which makes its bound come out whole."""
    exact = [Fraction(value) for value in (v / np.abs(v).max()).tolist()]
    simple = [value.limit_denominator(SIMPLEST_DENOMINATOR) for value in exact]
    is_same = all(abs(a - b) < 1e-13 for a, b in zip(exact, simple, strict=True))
    return simple if is_same else exact
