"""A whole run: how it ends, and any step of it by checkpoint and replay.

A run is a pure function of its problem. Scanning pushes the frontier on and leaves a bounded
number of checkpoints; every look at an earlier step replays from the nearest one, so going back is
exact and memory does not grow with the run.
"""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator
from copy import copy
from itertools import islice, pairwise
from math import inf
from time import perf_counter
from typing import Any

from engine.base.jobs import stop_if_cancelled
from engine.learning.exact_twin import ExactTwin
from engine.learning.problem import Problem
from engine.learning.state import State, Until
from engine.learning.step import Step
from engine.learning.stopping import BLOWN_UP, End, Stopper
from engine.learning.trainer import Trainer

CHECKPOINTED_WEIGHTS = 250_000  # about 10 MB
MAX_CHECKPOINTS = 4096
PROVED_LONG = 0.05  # seconds of plain Python
LOADING_NUMBA = 0.6  # seconds; compiling must stand to save more than this
WORTH_ADVICE = 1.5  # seconds
FURTHER_EPOCHS, FURTHER_PRODUCTS = 20, 500_000  # at least, and at most
GROWN = 100  # times the first squared error


class Run:
    """`with_twin` has a float run followed in exact arithmetic, to say where the two part."""

    def __init__(self, problem: Problem, with_twin: bool = True) -> None:
        self.problem, self.trainer, self._stopper = problem, Trainer(problem), Stopper(problem)
        self.frontier = self.trainer.start
        self.end: End | None = None
        could_be_exact = problem.in_floats and not problem.settings.has_loss
        compares = with_twin and could_be_exact and problem.is_perceptron
        self.twin = ExactTwin(problem) if compares else None
        self._checkpoints = [self.frontier]
        affordable = CHECKPOINTED_WEIGHTS // len(problem.start.w) + 2
        self._most_checkpoints = min(MAX_CHECKPOINTS, affordable)
        self._scans, self._scans_apart = 0, 1
        self._seconds = 0.0
        self._tried_compiling = self.lacks_numba = False
        self._recent: deque[State] = deque(maxlen=16)

    def fork(self) -> "Run":
        """The same run with all that it has scanned, for another thread to go on with."""
        fork = copy(self)
        fork.trainer, fork._stopper = self.trainer.fork(), self._stopper.fork()
        fork.twin = self.twin and self.twin.fork()
        fork._checkpoints, fork._recent = [*self._checkpoints], deque(maxlen=self._recent.maxlen)
        return fork

    def carried_on(self) -> "Run":
        """A run at its limit, allowed ten times as much. It goes on from where this one stopped."""
        assert self.end is not None
        longer, limit = self.fork(), dict[str, Any]([self.end.longer_limit])
        settings = self.problem.settings._replace(**limit)
        longer.problem = longer.trainer.problem = Problem(self.problem.source, settings)
        longer._stopper = Stopper(longer.problem)
        longer.end = longer._stopper.end_at(longer.frontier)
        return longer

    # Scanning

    def scan(self) -> None:
        """Push the frontier on by a millisecond or so."""
        stop_if_cancelled()
        trainer, before, started = self.trainer, self.frontier, perf_counter()
        until = self._stopper.next_look(before, trainer.stretch(before))
        state, verdicts = trainer.advance(before, until)
        if self.problem.has_overflowed(state):
            state, verdicts = self._before_overflow(before, state)
        if self.problem.has_reached(state, until) or self.problem.has_converged(state):
            end = self._stopper.end_at(state)
            end = self.stopped_at(state) if end and end.outcome == "limit" else end
        else:
            end = End(
                self.problem, "diverged" if self.problem.settings.has_loss else "overflow", state
            )
        if self.twin:
            self.twin.follow(trainer, before, state, verdicts)
        self._leave_checkpoint(state)
        self.frontier, self.end = state, end
        self._seconds += perf_counter() - started

    def stopped_at(self, state: State) -> End:
        """At a limit. A loss that has got worse is run on, to see if it blows up."""
        problem, trainer = self.problem, self.trainer
        if not problem.settings.has_loss:
            return End(problem, "limit", state)
        errors, epochs = [state.loss], state.epoch + FURTHER_EPOCHS
        if self._stopper.first_error < errors[0] <= BLOWN_UP * self._stopper.first_error:
            epochs = min(epochs, FURTHER_PRODUCTS // (problem.epoch_length * problem.step_cost) + 1)
            later = state
            for times in (1, 3):
                last = state.epoch + times * epochs
                later, _ = trainer.advance(later, Until(last * problem.epoch_length, last))
                errors.append(inf if problem.has_overflowed(later) else later.loss)
                if errors[-1] == inf:
                    break
        keeps_growing = all(2 * a < b for a, b in pairwise(errors))
        is_huge = errors[-1] > GROWN * self._stopper.first_error
        return End(problem, "diverged" if keeps_growing and is_huge else "limit", state)

    def _before_overflow(self, start: State, overflowed: State) -> tuple[State, bytearray]:
        def has_overflowed(step: int) -> bool:
            return self.problem.has_overflowed(self.trainer.advance(start, Until(step))[0])

        sound = bisect_left(range(start.step + 1, overflowed.step), True, key=has_overflowed)
        return self.trainer.advance(start, Until(start.step + sound))

    def _leave_checkpoint(self, state: State) -> None:
        self._scans += 1
        if self._scans % self._scans_apart == 0:
            self._checkpoints.append(state)
        if len(self._checkpoints) > self._most_checkpoints:
            self._checkpoints = self._checkpoints[::2]
            self._scans_apart *= 2

    def knows(self, until: Until) -> bool:
        """Whether scanning has got that far, or to the end."""
        return self.end is not None or self.problem.has_reached(self.frontier, until)

    def scan_for(self, until: Until, seconds: float) -> bool:
        deadline = perf_counter() + seconds
        while not self.knows(until) and perf_counter() < deadline:
            self.scan()
        return self.knows(until)

    def scan_to(self, until: Until, on_progress: Callable[[], None] = lambda: None) -> None:
        """Scan for as long as it takes, compiling the loop if the way proves long."""
        while not self.scan_for(until, PROVED_LONG):
            on_progress()
            if self.wants_compiling(until):
                self.compile()

    def finish(self) -> End:
        self.scan_to(Until())
        assert self.end is not None
        return self.end

    def progress(self, until: Until) -> float:
        """How much of the way is scanned, if the run does not end sooner."""
        frontier, limit = self.frontier, self._stopper.limit
        epochs = frontier.epoch - 1 + frontier.taken / self.problem.epoch_length
        return max(
            frontier.step / until.step,
            epochs / min(until.epoch, limit.epoch),
            frontier.corrections / limit.corrections,
        )

    # Going faster

    def wants_compiling(self, until: Until) -> bool:
        if self._tried_compiling or self._seconds < PROVED_LONG:
            return False
        return self._seconds * (1 / self.progress(until) - 1) > LOADING_NUMBA

    def compile(self, ahead: bool = False) -> None:
        self._tried_compiling = True
        try:
            if self.twin:  # first, so that no scan meanwhile finds it unable to keep up
                self.twin.trainer.compile(ahead)
            self.trainer.compile(ahead)
        except ImportError:
            self.lacks_numba = True

    @property
    def speed_advice(self) -> str | None:
        is_slow = self._seconds > WORTH_ADVICE and self._tried_compiling
        if not is_slow or self.trainer.is_fast(self.frontier):
            return None
        if self.lacks_numba:
            return (
                "Long runs are far faster with the extra 'fast': "
                "install again with '.[fast]' in place of '.', in the project's folder."
            )
        return "These numbers have too many digits for the compiled loop; --float is far faster."

    # Looking

    def state(self, until: Until) -> State:
        """The state at `until`, or at the end if that comes first."""
        while not self.knows(until):
            self.scan()
        problem, checkpoints = self.problem, self._checkpoints
        if not problem.has_reached(self.frontier, until):
            return self.frontier
        past = bisect_left(checkpoints, True, key=lambda state: problem.has_reached(state, until))
        state = checkpoints[max(0, past - 1)]
        for recent in self._recent:
            if recent.step > state.step and not problem.has_reached(recent, until):
                state = recent
        while not problem.has_reached(state, until):
            step = min(until.step, state.step + self.trainer.stretch(state))
            state, _ = self.trainer.advance(state, until._replace(step=step))
        self._recent.append(state)
        return state

    def steps(self, first: int, last: int) -> Iterator[Step]:
        """Steps `first` to `last`, both included, or as many of them as the run has."""
        state = self.state(Until(first - 1))
        steps, done = self.trainer.steps(state), state.step
        while done < last and (known := min(last, self._known_past(done))) > done:
            yield from islice(steps, known - done)
            done = known

    def _stretches(self, state: State, last: int) -> Iterator[tuple[State, bytearray]]:
        """The way from here to a step, in parts: each one's start, and its verdicts."""
        while (known := min(last, self._known_past(state.step))) > state.step:
            until = Until(min(known, state.step + self.trainer.stretch(state)))
            after, verdicts = self.trainer.advance(state, until)
            yield state, verdicts
            state = after

    def corrections(self, first: int, last: int) -> Iterator[Step]:
        """As `steps`, but only the corrections, and without looking closely at the rest."""
        for start, verdicts in self._stretches(self.state(Until(first - 1)), last):
            state = start
            for mistakes in re.finditer(rb"[^\0]+", verdicts):
                state, _ = self.trainer.advance(state, Until(start.step + mistakes.start()))
                for step in islice(self.trainer.steps(state), len(mistakes[0])):
                    yield step
                    state = step.after

    def corrections_by_row(self, last: int) -> list[int]:
        """As far as this step. It needs only verdicts, so it is as quick as a scan."""
        order, counts = self.trainer.order, [0] * len(self.problem.rows)
        restarts = restarted_at = 0
        for start, verdicts in self._stretches(self.trainer.start, last):
            stop_if_cancelled()
            for mistake in re.finditer(rb"[^\0]", verdicts):
                step = start.step + mistake.start()
                epochs, place = divmod(step - restarted_at, self.problem.epoch_length)
                counts[order.row(1 + restarts + epochs, place)] += 1
                if order.restarts:
                    restarts, restarted_at = restarts + 1, step + 1
        return counts

    def _known_past(self, step: int) -> int:
        while not self.knows(Until(step + 1)):
            self.scan()
        return self.frontier.step

    def known_through(self, step: int) -> int:
        """This step, or the last if the run ends sooner."""
        return min(step, self._known_past(step))

    def ends_at(self, step: int) -> bool:
        return self._known_past(step) == step
