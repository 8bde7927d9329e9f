"""When a run ends, and with which outcome."""

from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from engine.learning.forward import answer_rows
from engine.learning.keeping import result, wrong_in_result
from engine.learning.problem import Problem
from engine.learning.scoring import count_wrong
from engine.learning.settings import MAX_EPOCHS
from engine.learning.state import NEVER, Scaled, State, Until, Weights

Outcome = Literal["converged", "cycle", "limit", "settled", "diverged", "overflow"]

SETTLED = 1e-6  # the change in an epoch's summed squared error
BLOWN_UP = 1e9  # times about the squared error of the start weights


@dataclass(frozen=True)
class End:
    """How a run ended, and with what result."""

    problem: Problem = field(compare=False)
    outcome: Outcome
    state: State
    period: int = 0  # of a cycle, in epochs

    @cached_property
    def weights(self) -> Weights:
        """Those that are kept."""
        return result(self.problem, self.state)

    @cached_property
    def wrong(self) -> int:
        return wrong_in_result(self.problem, self.state)

    @cached_property
    def test_wrong(self) -> int | None:
        test = self.problem.data.test
        return count_wrong(self.problem, self.weights, test) if test else None

    @property
    def longer_limit(self) -> tuple[str, int]:
        """The setting that stopped a run at its limit, and ten times its size."""
        if self.state.corrections >= (self.problem.settings.updates or NEVER):
            return "updates", min(MAX_EPOCHS, 10 * self.state.corrections)
        return "epochs", min(MAX_EPOCHS, 10 * self.state.epoch)


class Stopper:
    """Is shown a run at each place that `next_look` names, and says when it is over."""

    def __init__(self, problem: Problem) -> None:
        self._problem, settings, every_row = problem, problem.settings, problem.neuron.every_row
        # A perceptron corrects at least once in each epoch, so a limit on updates is enough.
        unlimited = bool(settings.updates) and not every_row
        epochs = settings.epochs or (NEVER if unlimited else settings.epoch_limit)
        self.limit = Until(epoch=epochs, corrections=settings.updates or NEVER)
        repeats = settings.order not in ("shuffle", "random-mistake")
        self._watches_cycle = not (settings.epochs or unlimited or every_row) and repeats
        self._watches_error = not settings.epochs and settings.rule.least_squares
        self._watches_size = not settings.epochs and settings.is_smooth
        self._epoch_starts: dict[Scaled, int] = {problem.start.w: 1}  # at most 1,000 of them
        self._last_error: float | None = None

    def fork(self) -> "Stopper":
        fork = copy(self)
        fork._epoch_starts = dict(self._epoch_starts)
        return fork

    def next_look(self, state: State, steps: int) -> Until:
        """How far a run may go from here, in at most so many steps."""
        until, done = self.limit._replace(step=state.step + steps), self._problem.epochs_done(state)
        if self._watches_cycle or self._watches_error:
            return until._replace(epoch=done + 1)
        if self._watches_size:  # seldom, since a small network's epoch costs less than a look
            return until._replace(epoch=min(until.epoch, 2 ** done.bit_length()))
        return until

    def end_at(self, state: State) -> End | None:
        problem = self._problem
        if problem.has_converged(state):
            return End(problem, "converged", state)
        if problem.epochs_done(state) == state.epoch:
            if self._watches_cycle:
                first = self._epoch_starts.setdefault(state.w, state.epoch + 1)
                if first <= state.epoch:
                    return End(problem, "cycle", state, state.epoch + 1 - first)
            if self._watches_error and (outcome := self._trend(state.loss)):
                return End(problem, outcome, state)
            is_looked_at = self._watches_size and state.epoch.bit_count() == 1
            if is_looked_at and self._is_blown_up(state.loss):
                return End(problem, "diverged", state)
        return End(problem, "limit", state) if problem.has_reached(state, self.limit) else None

    def _trend(self, error: float) -> Outcome | None:
        last, self._last_error = self._last_error, error
        if last is not None and abs(error - last) < SETTLED:
            return "settled"
        return "diverged" if error > (last or 0) and self._is_blown_up(error) else None

    def _is_blown_up(self, loss: float) -> bool:
        return loss > BLOWN_UP and loss > BLOWN_UP * self.first_error

    @cached_property
    def first_error(self) -> float:
        """About the squared error of the start weights, over an epoch."""
        problem, w = self._problem, self._problem.start.w
        if problem.is_perceptron:
            sizes = [problem.neuron.predict(w, x).net for x in problem.rows]
        else:
            nets = answer_rows(problem, problem.weights(w), problem.data).nets
            sizes = nets[problem.wiring.hidden :].ravel().tolist()
            sizes += [t for side in problem.data.sides for t in problem.targets[side]]
        return float(sum(1 + size * size for size in sizes))
