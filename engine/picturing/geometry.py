"""Lines, axes and views as floats, for drawing. Verdicts still come from the neuron."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import floor, hypot, log10, prod
from typing import Any, NamedTuple

import numpy as np

from engine.base.arrays import Floats
from engine.base.numbers import Number, rounded
from engine.data.features import Product
from engine.learning.neuron import net

Spot = tuple[float, float]
Field = Callable[[Any, Any], Floats]  # of x and y: a value for each point, or a stack of such
NEAR_EDGE = 1e-9  # floats cannot tell which side of a region's edge such a point is on


class Boundary(NamedTuple):
    """A function of the plane that is above `band` where the neuron fires."""

    weights: tuple[float, ...]  # for the one or two inputs, their products, and the constant
    products: tuple[Product, ...] = ()
    band: float = 0.0

    @property
    def is_flat(self) -> bool:
        return not any(self.weights[:-1])

    @property
    def slope(self) -> float:
        """How fast a straight one's function grows, or 1 if it is flat."""
        return hypot(*self.weights[:-1]) or 1.0

    def distances(self, points: Floats) -> Floats:
        """Signed, from a straight one in any number of dimensions; 0 from a flat one."""
        *w, bias = self.weights
        return np.asarray((points @ np.array(w) + bias * any(w)) / self.slope)

    def at(self, x: Any, y: Any) -> Floats:
        plane = (x + 0 * y, y + 0 * x)[: len(self.weights) - len(self.products) - 1]
        inputs = [*plane, *(prod(plane[i] for i in product) for product in self.products)]
        return np.asarray(net(self.weights, inputs, range(len(inputs)), 1.0))

    def sides(self, x: Any, y: Any) -> Floats:
        """The silent region and the firing one."""
        return np.multiply.outer((-1, 1), self.at(x, y)) - self.band

    def shifted(self, amount: float) -> "Boundary":
        return self._replace(weights=(*self.weights[:-1], self.weights[-1] - amount))


class Axis(NamedTuple):
    name: str
    low: float
    high: float
    labels: tuple[tuple[float, str], ...] = ()  # in place of round ticks

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    def resized(self, span: float, about: float | None = None) -> "Axis":
        about = self.middle if about is None else about
        low = about - (about - self.low) * span / self.span
        return self._replace(low=low, high=low + span)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """At most so many round values, with their labels."""
        if self.labels:
            return [tick for tick in self.labels if self.low <= tick[0] <= self.high]
        least = self.span / max(1, most)
        power = Fraction(10) ** floor(log10(least))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= least)
        steps = range(-floor(-Fraction(self.low) / step), floor(Fraction(self.high) / step) + 1)
        return [(float(n * step), rounded(n * step, 12) if n else "0") for n in steps]


class View(NamedTuple):
    x: Axis
    y: Axis

    def zoomed(self, factor: float, about: Spot) -> "View":
        pairs = zip(self, about, strict=True)
        return View(*(a if a.labels else a.resized(a.span / factor, at) for a, at in pairs))

    def contains(self, points: Floats) -> bool:
        """Whether they all keep clear of its edges."""
        pairs = zip(self, points.T, strict=False)
        return all(np.abs(own - a.middle).max() < a.span * (0.5 - 1 / 30) for a, own in pairs)

    def renamed(self, names: Sequence[str]) -> "View":
        return (
            View(self.x._replace(name=names[0]), self.y._replace(name=names[1])) if names else self
        )

    def with_equal_scales(self, aspect: float) -> "View":
        """`aspect` is the picture's width over its height."""
        height = max(self.y.span, self.x.span / aspect)
        return View(self.x.resized(height * aspect), self.y.resized(height))


def nearest_spot(boundary: Boundary, low: Floats, high: Floats, spans: Floats) -> Floats | None:
    """The point of a line that is nearest a box, unless it crosses the box or is far off."""
    *slope, bias = boundary.weights
    w = np.array(slope)
    side = np.sign(w @ (low + high) / 2 + bias)
    corner = np.where(side * w > 0, low, high)
    gap, pull = w @ corner + bias, w * spans
    if gap * side <= 0 or abs(gap) > np.linalg.norm(pull):
        return None
    return np.asarray(np.where(w, corner - gap * pull * spans / (pull @ pull), (low + high) / 2))


def normalized(values: Sequence[Number]) -> list[float]:
    """In proportion, with the largest at 1, so that no float overflows."""
    largest = max(max(values), -min(values)) or 1
    return [float(value / largest) for value in values]
