"""Looking back over a run: pages of steps, this epoch's flags, and a bar for each epoch."""

from functools import lru_cache, partial
from itertools import count, islice, pairwise
from typing import NamedTuple

from engine.base.errors import InputError
from engine.explaining.columns import Flag, raise_flag
from engine.learning.keeping import wrong_in_result
from engine.learning.run import Run
from engine.learning.state import State, Until, Weights
from engine.learning.step import Step

PAGE = 32  # steps replayed together
PAGES_KEPT = 16
LISTED_ROWS = 16  # that get a flag each
MOST_BARS = 20
SHORT_RUN = 400  # steps
OPENING_LINES = 40
MOST_COUNTED = 1_000_000  # products to replay at a key: some 40 ms


class Bar(NamedTuple):
    """One epoch in the chart, or the mean of a few."""

    last_epoch: int
    corrections: float
    wrong: int  # rows, under the result as it stood at its end
    loss: float


class History:
    """Replays what it is asked for, and keeps a little so that the next step is cheap."""

    def __init__(self, run: Run) -> None:
        self._run, self._problem = run, run.problem
        self._page = lru_cache(maxsize=PAGES_KEPT)(self._replay_page)
        self._epoch_end = lru_cache(maxsize=4 * MOST_BARS)(lambda n: run.state(Until(epoch=n)))
        self._wrong = lru_cache(maxsize=4 * MOST_BARS)(partial(wrong_in_result, run.problem))
        self._epoch_start, self._reached, self._verdicts = 0, run.trainer.start, bytearray()

    def _replay_page(self, page: int) -> list[Step]:
        return list(self._run.steps(page * PAGE + 1, (page + 1) * PAGE))

    def counts(self, step: int) -> tuple[int, ...]:
        is_quick = step * self._problem.step_cost <= MOST_COUNTED
        return tuple(self._run.corrections_by_row(step)) if is_quick else ()

    def step(self, number: int) -> Step:
        """One step that the run is known to have. Its neighbours then cost nothing."""
        page, index = divmod(number - 1, PAGE)
        return self._page(page)[index]

    def state(self, step: int) -> State:
        return self.step(step).after if step else self._run.trainer.start

    def last_update(self, until: int) -> Step:
        for step in map(self.step, range(until, 0, -1)):
            if step.moves_weights:
                return step
        raise InputError("--show: no step so far moves the weights; give a later --at.")

    def page(self, first: int, size: int) -> list[Step]:
        """So many steps from this one on, or the run's last so many."""
        last = self._run.known_through(max(1, first) + size - 1)
        return [self.step(number) for number in range(max(1, last - size + 1), last + 1)]

    def opening_lines(self) -> tuple[Weights, ...]:
        """All the weights of a short run; of a long one, only its first few."""
        if not self._problem.wiring.is_lone:
            return ()
        run, most = self._run, SHORT_RUN if self._problem.width <= 5 else PAGE
        seen = dict.fromkeys([run.trainer.start.w, *(step.after.w for step in run.steps(1, most))])
        is_short = run.ends_at(run.known_through(most)) and len(seen) <= OPENING_LINES
        wanted = OPENING_LINES if is_short or self._problem.given.width > 2 else 0
        return tuple(map(self._problem.weights, islice(seen, wanted)))

    def flags(self, first: int, last: int) -> tuple[Flag, ...]:
        """After these steps of one epoch."""
        rows = len(self._problem.rows)
        flags = [Flag.WAITING] * rows if rows <= LISTED_ROWS else []
        for number in range(first, last + 1) if flags else ():
            raise_flag(flags, self.step(number))
        return tuple(flags)

    def verdicts(self, first: int, last: int) -> bytes:
        """The verdict on each of these steps, of which the first starts an epoch."""
        if first - 1 != self._epoch_start:
            self._epoch_start, self._verdicts = first - 1, bytearray()
            self._reached = self.state(first - 1)
        self._reached, more = self._run.trainer.advance(self._reached, Until(last))
        self._verdicts += more
        return bytes(self._verdicts[: last - first + 1])

    def bars(self, last: State, most: int = MOST_BARS) -> tuple[Bar, ...]:
        """From the start as far as `last`."""
        sizes = (factor * 10**power for power in count() for factor in (1, 2, 5))
        size = next(size for size in sizes if size * most >= last.epoch)
        ends = [(n, self._epoch_end(n)) for n in range(size, last.epoch, size)]
        if size > 1 and self._problem.epochs_done(last) < last.epoch:
            # Beside whole epochs, the loss of a part of one would look like a sudden fall.
            last = last._replace(loss=self._epoch_end(last.epoch - 1).loss)
        start = self._run.trainer.start  # stands in for all that `wrong` does not depend on
        bars = []
        for (m, a), (n, b) in pairwise([(0, start), *ends, (last.epoch, last)]):
            wrong = self._wrong(b if b.kept else start._replace(w=b.w))
            bars.append(Bar(n, (b.corrections - a.corrections) / (n - m), wrong, b.loss))
        return tuple(bars)
