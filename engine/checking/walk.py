"""Takes a worksheet through a run from any place, with anybody's numbers, past any ending."""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import mul
from typing import NamedTuple

from engine.checking.misconceptions import without_offset
from engine.learning.keeping import result
from engine.learning.order import new_order
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.state import Until
from engine.learning.worksheet import Numbers, Take, Values, Worksheet, as_decimal

NEAR = 200  # steps; a later one is reached by the true run, under the true rule only


class Place(NamedTuple):
    w: Numbers
    held: Numbers  # a batch's changes so far
    step: int = 0
    epoch: int = 1
    taken: int = 0
    mistakes: int = 0
    corrections: int = 0
    loss: float = 0.0
    passed: tuple[int, ...] = ()  # for each row, in this epoch: 1 passed, -1 corrected

    def goes_on_as(self, other: "Place") -> bool:
        return (self.w, self.held, self.mistakes) == (other.w, other.held, other.mistakes)


_COUNTS = ("step", "epoch", "taken", "mistakes", "corrections", "loss")


class Facts(Values):
    """A record's worksheet, and what else a sheet may say of it, worked out when asked for."""

    def __init__(self, values: Values, walk: "Walk", place: Place) -> None:
        super().__init__(values)
        self.walk, self.place = walk, place  # afterwards

    def __missing__(self, name: str) -> Numbers:
        return (getattr(self.place, name),) if name in _COUNTS else DERIVED[name](self)


def _difference(facts: Facts) -> Numbers:
    (t,), (y,) = facts["t"], facts["y"]
    return (2 * t - 1 if y is None else t - y,)


DERIVED: dict[str, Callable[[Facts], Numbers]] = {
    "passed": lambda facts: tuple([int(flag > 0) for flag in facts.place.passed]),
    "w.x": lambda facts: without_offset(facts.walk.sheet, "net", facts),
    "w*x": lambda facts: tuple(map(mul, facts["w"], facts["x"])),
    "e*e": lambda facts: (facts["e"][0] ** 2,),
    "t-y": _difference,
    "|t-y|": lambda facts: (abs(facts["t-y"][0]), facts["t-y"][0] ** 2),
    "constants": lambda facts: facts.walk.constants,
    "kept": lambda facts: facts.walk.kept(facts.place.step),
}


class Walk:
    """`rows` are those of the first steps, in place of the problem's order."""

    def __init__(
        self, problem: Problem, sheet: Worksheet, rows: Sequence[int], flags: bool
    ) -> None:
        self.sheet: Worksheet = sheet
        self.problem, self._rows = problem, rows
        settings, w = problem.settings, problem.written(problem.start.w)
        self._order = new_order(settings.order, len(problem.rows), settings.seed)
        self._batch, self._flags = settings.batch, (0,) * len(problem.rows) if flags else ()
        self.start = Place(w, (0,) * len(w), passed=self._flags)
        self.constants: Numbers = tuple(map(sheet.number, (1, settings.rate, settings.band or 0)))

    @cached_property
    def run(self) -> Run:
        return Run(self.problem, with_twin=False)

    def kept(self, step: int) -> Numbers:
        weights = result(self.problem, self.run.state(Until(step)))
        return tuple(map(as_decimal, self.problem.in_notation(weights)))

    def ends_epoch(self, place: Place) -> bool:
        is_over = place.taken == self.problem.epoch_length
        return is_over or bool(place.mistakes and self._order.restarts)

    def is_clean(self, place: Place) -> bool:
        """Whether an epoch without a mistake ends here, and with it the run."""
        may_end = self.problem.settings.ends_when_clean
        return may_end and self.ends_epoch(place) and not place.mistakes

    def standing(self, place: Place) -> Facts:
        """Where no step is taken, as at the start."""
        return Facts({"w": place.w, "new": place.w}, self, place)

    def step(self, place: Place, take: Take | None = None) -> Facts:
        if self.ends_epoch(place):
            place = Place(place.w, place.held, place.step, place.epoch + 1, 0, 0, place.corrections)
        w, held, step, epoch, taken, mistakes, corrections, loss, passed = place
        row = self._rows[step] if step < len(self._rows) else self._order.row(epoch, taken)
        given = self.problem.pattern(row) | {"w": w, "row": (row + 1,)}
        if self._batch:
            given |= {"held": held, "last": (taken + 1 == self.problem.epoch_length,)}
        values = self.sheet.work(given, take)
        is_wrong = self.sheet.is_mistake(values)
        if self._batch:
            held = self.start.held if values["last"][0] else values["sum"]
        if passed := passed or self._flags:
            flag = -1 if is_wrong or passed[row] < 0 else 1
            passed = (*passed[:row], flag, *passed[row + 1 :])
        loss += (e := float(values["e"][0])) * e
        counts = step + 1, epoch, taken + 1, mistakes + is_wrong, corrections + is_wrong
        return Facts(values, self, Place(values["new"], held, *counts, loss, passed))

    def correction(self, place: Place, take: Take | None = None) -> Facts:
        """The next step with a mistake; if there is none, one more count with nothing changed."""
        place = first = place._replace(w=take("w", place.w)) if take else place
        for _ in range(2 * self.problem.epoch_length):
            facts = self.step(place)
            if self.sheet.is_mistake(facts):
                return self.step(place, take) if take else facts
            place = facts.place
        return self.standing(first._replace(corrections=first.corrections + 1))

    def epoch(self, place: Place, take: Take | None = None) -> Facts:
        w = take("w", place.w) if take else place.w
        place = self.step(place._replace(w=w)).place
        while not self.ends_epoch(place):
            place = self.step(place).place
        change = tuple([new - old for new, old in zip(place.w, w, strict=True)])
        new = take("new", place.w) if take else place.w
        return Facts({"w": w, "dw": change, "new": new}, self, place._replace(w=new))

    def before(self, place: Place, step: int) -> Place | None:
        """The place from which this step is the next. None if that is out of reach."""
        if step - place.step > NEAR and self.sheet is self.problem.worksheet and not self._rows:
            state = self.run.state(Until(step - 1))
            state = self.run.state(Until(state.step - state.taken))  # the end of an epoch
            if state.step > place.step:
                place = Place(self.problem.written(state.w), self.start.held, *state.clock)
        if step - place.step > NEAR + 2 * self.problem.epoch_length:
            return None
        while place.step < step - 1:
            place = self.step(place).place
        return place
