"""Makes up exercises for pencil and paper: different points, and about the same work."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import ceil, log10
from typing import NamedTuple

from engine.base import chance
from engine.base.chance import Dice
from engine.base.errors import InputError
from engine.base.numbers import places_of
from engine.checking.misconceptions import with_updated_weights
from engine.data.dataset import HIGH, LOW, Dataset, typed_points
from engine.learning.fit import check_sizes
from engine.learning.neuron import net
from engine.learning.order import SEEDED_ORDERS
from engine.learning.problem import Problem
from engine.learning.settings import DEFAULTS, MAX_SEED, RANDOM, Settings, changes
from engine.learning.state import NEVER, Until
from engine.learning.step import Step
from engine.learning.trainer import Trainer
from engine.learning.wiring import wiring_for

POINTS, MOST_POINTS, MOST_INPUTS = 5, 12, 6
SMOOTH_STEPS, MOST_HIDDEN = 2, 4
MOST_CORRECTIONS = 14
LOWEST, HIGHEST = -3, 4
MOST_PLACES = 4  # a key with longer numbers is rounded
CLEAR_OF_TIE = 100  # units of the last place kept, between a rounded net and the tie
CLEAR_OF_ROUNDING = 3  # such units, between a right number and a wrong one
TRIES, ENOUGH_FOUND = 2500, 6  # for choosing a level; and then for each exercise


class Level(NamedTuple):
    """Steps are counted in passes over the points."""

    passes: tuple[float, float]
    corrections: tuple[int, int]


# The narrowest that the settings allow is used.
LEVELS = (
    Level((3, 3), (4, 5)),
    Level((2, 4), (4, 6)),
    Level((0, 4), (3, 7)),
    Level((0, 6), (2, MOST_CORRECTIONS)),
)
SMOOTH_LEVEL = Level((0, SMOOTH_STEPS), (1, SMOOTH_STEPS))


class Exercises:
    """An endless supply under the teacher's settings. Raises InputError if those allow none."""

    def __init__(self, settings: Settings, count: int = 0, like: Dataset | None = None) -> None:
        """`count` is the number of points, if it is chosen; `like` has the classes."""
        settings = settings._replace(float=False)  # paper is exact
        plain = settings.with_plain_data()._replace(keep=DEFAULTS.keep)
        asked = settings._replace(rows=plain.rows, dimensions=plain.dimensions)
        if unfit := changes(asked, plain):
            option, _ = unfit[0]
            raise InputError(f"--{option.name}: a table on paper has no place for that; drop it.")
        weights, order = settings.weights, settings.order
        self._like = like = like or typed_points([[0]], [LOW])
        classes, wiring = len(like.class_sides), wiring_for(settings, like)
        is_shown = isinstance(weights, tuple) and (wiring.is_lone or weights[1:])
        self._width = len(weights[0]) if weights and is_shown else settings.dimensions
        usual = SMOOTH_STEPS if settings.is_smooth else max(POINTS, classes + classes % 2)
        self._count = max(order) if isinstance(order, tuple) else count or usual
        epochs = settings.epochs or (1 if settings.learns_from_every_row else None)
        self._refuse_too_large(settings, epochs or 1)
        if not epochs and (classes > 3 or wiring.kind == "each"):  # too long for a page
            epochs = MOST_CORRECTIONS // self._count
        if settings.is_smooth:
            plain = plain._replace(weights=weights or RANDOM)
        self._settings, self._seed = plain._replace(epochs=epochs), settings.seed
        self._level = self._narrowest_level()

    def _refuse_too_large(self, settings: Settings, epochs: int) -> None:
        fewest, most = 1 if settings.is_smooth else 2, min(MOST_POINTS, 8**self._width)
        if self._width > MOST_INPUTS or not fewest <= self._count <= most:
            raise InputError(
                f"An exercise has 2 to {MOST_POINTS} rows (8 with one input) of up to "
                f"{MOST_INPUTS} inputs."
            )
        is_long = self._count * epochs > SMOOTH_STEPS or (settings.hidden or 0) > MOST_HIDDEN
        if settings.is_smooth and is_long:
            raise InputError(
                f"With a smooth activation, an exercise is one or two steps, with at most "
                f"{MOST_HIDDEN} hidden neurons; use fewer --rows, --epochs or --hidden."
            )

    def _narrowest_level(self) -> Level:
        settings = self._settings
        passes = settings.epochs if settings.rule.every_row and not settings.updates else None
        levels = [own for own in LEVELS if not passes or own.passes[0] <= passes <= own.passes[1]]
        for level in [SMOOTH_LEVEL] if settings.is_smooth else levels:
            found = filter(None, islice(self._tries(level, Dice(0, chance.SHAPE)), TRIES))
            if len(list(islice(found, ENOUGH_FOUND))) == ENOUGH_FOUND:
                return level
        raise InputError(
            "Under these settings no exercise is short enough for paper, with corrections in "
            "both directions. Try a start nearer 0, a rounder --rate, or fewer --epochs."
        )

    def __iter__(self) -> Iterator[Problem]:
        seen, misses = set[object](), 0
        for problem in self._tries(self._level, Dice(self._seed, chance.EXERCISE)):
            key = problem and frozenset(zip(problem.data.rows, problem.data.sides, strict=True))
            misses += 1
            if problem and key not in seen:
                seen.add(key)
                misses = 0
                yield problem
            elif misses > 10 * TRIES:
                raise InputError(
                    f"These settings give only {len(seen)} different exercises; ask for fewer, "
                    "or more --rows."
                )

    def _tries(self, level: Level, dice: Dice) -> Iterator[Problem | None]:
        fewest_in_class = max(1, self._count // 3 + (self._count == POINTS))
        is_dealt = self._settings.is_smooth or not self._like.has_two_sides
        while True:
            points, sides = self._points(dice)
            sides = self._dealt_classes(dice) if is_dealt else sides
            are_distinct = len(set(points)) == len(points) and all(map(any, points))
            is_even = is_dealt or min(map(sides.count, (HIGH, LOW))) >= fewest_in_class
            if not (are_distinct and is_even):
                yield None
                continue
            data = typed_points(points, sides, self._like)
            problem = Problem(data, self._own_settings(dice, data))
            yield problem if self._suits(problem, level) else None

    def _points(self, dice: Dice) -> tuple[list[tuple[int, ...]], list[int]]:
        inputs = range(self._width)
        points = [tuple(dice.between(LOWEST, HIGHEST) for _ in inputs) for _ in range(self._count)]
        # A spreadsheet would take data that starts with a minus sign for a formula.
        points[0] = (abs(points[0][0]), *points[0][1:])
        line = [dice.between(-4, 4) for _ in range(self._width + 1)]
        return points, [HIGH if net(line, point, inputs, 1) > 0 else LOW for point in points]

    def _dealt_classes(self, dice: Dice) -> list[int]:
        """As evenly as the points allow, in any order."""
        first, classes = dice.between(0, MOST_POINTS), self._like.class_sides
        sides = (classes[(first + n) % len(classes)] for n in range(self._count))
        return sorted(sides, key=lambda _: dice.between(0, 9999))

    def _own_settings(self, dice: Dice, data: Dataset) -> Settings:
        """A random start is drawn now, so that the handout can state it."""
        settings = self._settings._replace(seed=DEFAULTS.seed)
        if settings.starts_at_random:
            drawn = settings._replace(seed=dice.between(0, MAX_SEED >> 2))
            wiring = wiring_for(settings, data)
            check_sizes(settings, data, wiring)
            settings = settings.starting_from(*wiring.split(drawn.start(*wiring.fan_ins)))
        if settings.order in SEEDED_ORDERS:
            return settings._replace(seed=dice.between(0, 9999))
        return settings

    def _suits(self, problem: Problem, level: Level) -> bool:
        settings, trainer = problem.settings, Trainer(problem)
        least, most = (passes * problem.epoch_length for passes in level.passes)
        limit = Until(int(most) + 1, settings.epochs or NEVER, settings.updates or NEVER)
        end, _ = trainer.advance(trainer.start, limit)
        fewest = min(level.corrections[0], settings.updates or level.corrections[0])
        if not (least <= end.step <= most and fewest <= end.corrections <= level.corrections[1]):
            return False
        if problem.has_overflowed(end):
            return False
        steps = list(islice(trainer.steps(trainer.start), end.step))
        directions = {step.values["t"] for step in steps if step.is_correction}
        if len(directions) < min(2, fewest):
            return False
        is_rounded = any(map(needs_rounding, steps))
        return all(_fits_paper(step, is_rounded) and _shows_old_weights(step) for step in steps)


def places_to_keep(problem: Problem) -> int:
    """A hidden neuron's changes are small, so at a low rate they get more places."""
    rate = problem.settings.rate
    finer = ceil(-log10(2 * rate)) if problem.wiring.hidden and 2 * rate < 1 else 0
    return max(MOST_PLACES + finer, places_of(rate) + 2)


def needs_rounding(step: Step) -> bool:
    unit = 10 ** places_to_keep(step.problem)
    numbers = (n for stage in step.problem.worksheet.asked for n in step.shown(stage.name))
    return any((Fraction(number or 0) * unit).denominator > 1 for number in numbers)


def _shows_old_weights(step: Step) -> bool:
    """Whether the hidden e, as rounded, tell which output weights they came from."""
    problem, e = step.problem, step.values.get("e_h", ())
    wrong = with_updated_weights(problem.worksheet, step.values) if e else ()
    least = CLEAR_OF_ROUNDING * 10 ** -places_to_keep(problem)
    return sum(abs(a - b) >= least for a, b in zip(e, wrong, strict=True)) >= min(2, len(e))


def _fits_paper(step: Step, is_rounded: bool) -> bool:
    """Its numbers are small, no y or slope depends on how they are rounded, and e outlasts that."""
    settings, values = step.problem.settings, step.values
    shown = (n for name in ("net_h", "net") if name in values for n in step.shown(name))
    nets = [Fraction(n or 0) for n in shown]
    gaps = [abs(abs(n - settings.turning_point) - (settings.band or 0)) for n in nets]
    if settings.is_smooth:
        gaps += [max(map(abs, values[name])) for name in ("e_h", "e") if name in values]
    is_exact = not settings.is_smooth and (step.number == 1 or not is_rounded)
    is_clear = is_exact or min(gaps) * 10 ** places_to_keep(step.problem) >= CLEAR_OF_TIE
    return is_clear and all(-100 < n < 100 for n in (*nets, *step.shown("new")) if n)
