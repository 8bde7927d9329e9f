"""Moves a problem's state on, by many steps or by one, in plain Python or compiled."""

from collections.abc import Iterator, MutableSequence
from contextlib import suppress
from copy import copy
from itertools import chain
from typing import TYPE_CHECKING, cast

from engine.learning.keeping import kept_after, kept_at_start
from engine.learning.layers import LayerBooks, learn_layers
from engine.learning.loop import Books, Examples, learn
from engine.learning.order import Order, new_order
from engine.learning.problem import Problem
from engine.learning.state import NEVER, Learned, State, Until
from engine.learning.step import Step

if TYPE_CHECKING:
    from engine.learning.compiled import CompiledLoop

WORTH_COMPILED = 400  # below this many products, calling compiled code costs more than it saves
LAYERS_DEARER = 10  # to score than one neuron, whose updates are scored together
TRAIL_NUMBERS = 2**16  # noted in one call of the loop


class Trainer:
    """It is not safe for two threads; give the second a `fork`."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.start = problem.start._replace(kept=kept_at_start(problem))
        self.fast_loop: CompiledLoop | None = None
        self._examples = Examples(problem.rows, problem.data.sides, problem.width)
        self.order = self._new_order()

    def _new_order(self) -> Order:
        settings = self.problem.settings
        return new_order(settings.order, len(self.problem.rows), settings.seed)

    def fork(self) -> "Trainer":
        fork = copy(self)
        fork.order = self._new_order()
        return fork

    def compile(self, ahead: bool = False) -> None:
        """Use the compiled loop wherever the numbers fit it. Raises ImportError without numba.

        `ahead` also compiles what later steps may need, so that none has to stop for it.
        """
        from engine.learning.compiled import CompiledLoop

        with suppress(OverflowError):
            self.fast_loop = CompiledLoop(self.problem, ahead)

    def is_fast(self, state: State) -> bool:
        return self.fast_loop is not None and self.fast_loop.has_room(state)

    def stretch(self, state: State) -> int:
        """About a millisecond's worth of steps from here."""
        problem = self.problem
        size, keep = len(problem.start.w), problem.settings.keep
        steps = 40_000 // problem.step_cost + 1
        if self.is_fast(state):
            cost = size + 31 if problem.is_perceptron else 3 * problem.step_cost
            steps = 16_000_000 // cost + 1
        if keep == "best":  # each update is tried on every row
            tries = 60_000_000 // (len(problem.rows) * (size + 19)) + 1
            steps = min(steps, tries if problem.is_perceptron else tries // LAYERS_DEARER + 1)
        return steps if keep == "last" else min(steps, TRAIL_NUMBERS // (size + 1) + 1)

    def advance(self, state: State, until: Until) -> tuple[State, bytearray]:
        """Go on to `until`, which must name a step; also gives the verdict on each step taken.

        Stops sooner on convergence, or before a net that has overflowed.
        """
        first = state.step
        verdicts = bytearray(max(0, until.step - first))
        while not self.problem.has_reached(state, until):
            before, room = state, cast("list[int]", memoryview(verdicts)[state.step - first :])
            state = self._learn(state, until, room)
            if state.step == before.step:
                state = before
                break
        return state, verdicts[: state.step - first]

    def _learn(self, state: State, until: Until, verdicts: MutableSequence[int]) -> State:
        problem, updates, learned = self.problem, 0, None
        if state.kept:
            until = until._replace(step=min(until.step, state.step + self.stretch(state)))
            updates = until.step - state.step
            if not problem.neuron.every_row:
                updates = min(updates, until.corrections - state.corrections + 1)
        if self.fast_loop and (until.step - state.step) * len(state.w) > WORTH_COMPILED:
            learned = self.fast_loop.learn(state, self.order, until, verdicts, updates)
            if learned and learned[0].step == state.step:  # this step needs exact arithmetic
                learned, until = None, until._replace(step=state.step + 1)
        after, trail = learned or self._learn_in_python(state, until, verdicts, updates)
        if state.kept and not problem.has_overflowed(after):
            return after._replace(kept=kept_after(problem, state, after, trail))
        return after

    def _learn_in_python(
        self,
        state: State,
        until: tuple[int, int, int],
        verdicts: MutableSequence[int],
        updates: int,
    ) -> Learned:
        problem = self.problem
        neuron, examples, order = problem.scaled_neuron, self._examples, self.order
        w, pending, trail = [*state.w], [*state.pending], [0] * (updates * (len(state.w) + 1))
        if problem.is_perceptron:
            books = Books(w, pending, verdicts, trail)
            clock, written = learn(neuron, examples, order, books, state.clock, until)
        else:
            wiring, layers, targets = problem.wiring, problem.layers, problem.targets
            rows, held = ([w[s.start : s.stop] for s in wiring.spans if w] for w in (w, pending))
            room = ([0] * size for size in (wiring.hidden, *[wiring.outputs] * 3))
            clock, written = learn_layers(
                *(neuron, layers, examples, targets, order),
                *(LayerBooks(rows, held, verdicts, trail, *room), state.clock, until),
            )
            w, pending = [*chain(*rows)], [*chain(*held)]
        return state.moved_to(clock, w, pending), trail[:written]

    def steps(self, state: State) -> Iterator[Step]:
        """Single steps from here on. It is for the caller to know where the run ends."""
        problem, order, unread = self.problem, self.order, [0]
        while True:
            if state.kept:
                after = self._learn(state, Until(state.step + 1), unread)
            else:
                after, _ = self._learn_in_python(state, (state.step + 1, NEVER, NEVER), unread, 0)
            yield Step(problem, state, after, order.rows[after.taken - 1])
            state = after
