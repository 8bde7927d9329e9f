"""Made-up data, so that a lesson needs no download.

Everything is computed in whole hundredths, so a seed gives the same rows on every machine.
"""

from collections.abc import Callable
from dataclasses import replace
from math import cos, isqrt, radians, sin
from typing import NamedTuple

from engine.base import chance
from engine.base.arrays import Array, np
from engine.base.chance import Dice
from engine.base.errors import InputError
from engine.base.numbers import Exact
from engine.data.dataset import Dataset, Origin, numbered_inputs

DEFAULT_ROWS, DEFAULT_DIMENSIONS = 40, 2
MAX_ROWS, MAX_DIMENSIONS, MAX_NUMBERS = 1_000_000, 1000, 10_000_000
PLACES = 2
ONE = 10**PLACES

# From the dice for the shape and for the rows, their count and width: rows, and which are high.
DrawRows = Callable[[Dice, Dice, int, int], tuple[Array, Array]]


def _bell(dice: Dice, spread: int, rows: int, columns: int) -> Array:
    """Nearly normal, with this standard deviation: the sum of three even draws."""
    return dice.table(-spread, spread, rows, 3 * columns).reshape(rows, columns, 3).sum(axis=2)


def _alternating(count: int) -> Array:
    return np.arange(count) % 2 == 0


def _on_arc(dice: Dice, degrees: int, count: int) -> Array:
    """Points on the unit circle. No sine is near a tie in rounding, so no machine differs."""
    angles = map(radians, range(degrees + 1))
    circle = np.array([(round(ONE * cos(angle)), round(ONE * sin(angle))) for angle in angles])
    return circle[dice.table(0, degrees, count)[:, 0]]


def _line(shape: Dice, dice: Dice, count: int, width: int) -> tuple[Array, Array]:
    while True:
        through, other = shape.table(-ONE, ONE, 2, width)
        normal = (other - through)[::-1] * (1, -1) if width == 2 else _bell(shape, ONE, 1, width)[0]
        if normal.any():
            rows = dice.table(-ONE, ONE, count, width)
            return rows, (rows - through) @ normal >= 0


def _blobs(shape: Dice, dice: Dice, count: int, width: int) -> tuple[Array, Array]:
    while not (way := _bell(shape, ONE, 1, width)[0]).any():
        pass
    half_gap = way * ONE // isqrt(int(way @ way))
    middle, high = shape.table(-ONE // 2, ONE // 2, 1, width), _alternating(count)
    return middle + (2 * high[:, None] - 1) * half_gap + _bell(dice, 35, count, width), high


def _many_blobs(shape: Dice, dice: Dice, kinds: Array, width: int, classes: int) -> Array:
    """Round a circle, or along the line, and as far from their neighbours as two blobs are."""
    middles, turn = shape.table(-ONE // 2, ONE // 2, classes, width), shape.between(0, 359)
    radius = ONE / sin(radians(180 / classes))
    for k in range(classes):
        angle = radians(turn + 360 * k // classes)
        on_circle = radius * cos(angle), radius * sin(angle)
        place = on_circle if width > 1 else (ONE * (2 * k + 1 - classes),)
        middles[k, :2] = [round(round(x, 6)) for x in place]  # so that no machine differs
    return middles[kinds] + _bell(dice, 35, len(kinds), width)


def _moons(_: Dice, dice: Dice, count: int, width: int) -> tuple[Array, Array]:
    rows, high = _on_arc(dice, 180, count), _alternating(count)
    rows[high] = (ONE, ONE // 2) - rows[high]
    return rows + _bell(dice, 8, count, width), high


def _rings(_: Dice, dice: Dice, count: int, width: int) -> tuple[Array, Array]:
    high, radii = _alternating(count), dice.table(85, 115, count)
    radii[high] = dice.table(0, 50, count, 2).max(axis=1, keepdims=True)[high]  # even over a disc
    return _on_arc(dice, 359, count) * radii // ONE, high


class Generator(NamedTuple):
    draw: DrawRows
    about: str
    has_dimensions: bool
    draw_classes: Callable[[Dice, Dice, Array, int, int], Array] | None = None  # for more than two


GENERATORS = {
    "line": Generator(_line, "random points on two sides of a line", True),
    "blobs": Generator(_blobs, "two clouds", True, _many_blobs),
    "moons": Generator(_moons, "two half moons", False),
    "rings": Generator(_rings, "a ring round a disc", False),
}


def generate(
    name: str,
    seed: int = 0,
    count: int = DEFAULT_ROWS,
    width: int = DEFAULT_DIMENSIONS,
    noise: Exact = 0,
    use: int = chance.DATA,
    like: Dataset | None = None,
) -> Dataset:
    """Another `use` gives fresh rows of the same shape: the same line, or the same clouds.

    `like` has the classes, and all else that is not drawn.
    """
    generator = GENERATORS[name]
    if width != DEFAULT_DIMENSIONS and not generator.has_dimensions:
        raise InputError(f"--dimensions: {name} lie in the plane; use line or blobs.")
    if count * width > MAX_NUMBERS:
        option = "rows" if use == chance.DATA else "test"
        limit = f"that is over the limit of {MAX_NUMBERS:,} numbers"
        raise InputError(f"--{option}: {limit}; use fewer rows or dimensions.")
    like = like or Dataset(name, (), (), (), Origin("generated", name), PLACES)
    shape, dice, classes = Dice(seed, chance.SHAPE), Dice(seed, use), len(like.class_sides)
    if classes > 2 and generator.draw_classes:
        kinds = np.arange(count) % classes
        rows = generator.draw_classes(shape, dice, kinds, width, classes)
    else:
        rows, high = generator.draw(shape, dice, count, width)
        kinds = high.astype(int)
    if flips := round(noise * count):
        flipped = dice.sample(count, flips)
        kinds[flipped] += dice.table(1, classes - 1, flips)[:, 0]
    return replace(
        like,
        inputs=numbered_inputs(width),
        rows=list(zip(*rows.T.tolist(), strict=True)),
        sides=np.array(like.class_sides)[kinds % classes].tolist(),
    )
