"""The cursor and the only clock. Commands return at once; `events` tells what came of them.

A command changes the cursor before it returns whenever the place is near, so no key is lost
however fast keys come. Events are made when the listener asks for one, so none is ever stale.
"""

import asyncio
from bisect import bisect_left, bisect_right
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any

from engine.base.jobs import in_background
from engine.base.numbers import significant
from engine.learning.keeping import result
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.scoring import count_wrong, wrong_rows
from engine.learning.state import Until
from engine.learning.stopping import End
from engine.playback.events import Event, Moved, Progressed
from engine.playback.history import History
from engine.proofs.advice import Offers, advise
from engine.proofs.ending import Ending, conclude

SPEEDS = (1, 2, 4, 10, 30, 100, 1_000, 10_000, 100_000)
USUAL_SPEED, WHOLE_RUN = 4, 15  # steps a second; seconds, for a run with a smooth activation
FRAME_SECONDS = 0.1  # faster play skips frames, not steps
AT_ONCE = 0.015  # seconds of scanning that a key may wait for
TINY_DATA, TINY_RUN = 64, 400  # numbers and steps; so few are judged within one frame
GLANCE = 0.003  # enough to learn the length of a short run


class Player:
    """It owns its run's background jobs, and cancels them when it is given another."""

    def __init__(self, problem: Problem, at: int = 0, advises: bool = False) -> None:
        self._advises = advises
        self.playing = self.shows_before = False
        self._chosen_speed: int | None = None
        self._wake = asyncio.Event()
        self._last_frame = 0.0
        self._goal: Until | None = None  # a place that is still being scanned for
        self._jobs: dict[str, asyncio.Future[Any]] = {}
        self.load(problem, at)

    def load(self, problem: Problem, at: int = 0) -> None:
        self._follow(Run(problem), at)

    def _follow(self, run: Run, at: int) -> None:
        self.close()
        self._run, self._history, self.problem = run, History(run), run.problem
        self.state = self._furthest = run.trainer.start
        self._ending: Ending | None = None
        run.scan_for(Until(), GLANCE)
        if self.problem.settings.is_smooth:  # its length sets its pace
            run.scan_for(Until(), 2 * AT_ONCE)
            self._chosen_speed = None
        self._lines = self._history.opening_lines()
        self.seek(Until(at))

    def close(self) -> None:
        while self._jobs:
            self._jobs.popitem()[1].cancel()

    def _job(self, name: str, work: Callable[[], Any]) -> asyncio.Future[Any]:
        """Started on first asking."""
        if name not in self._jobs:
            self._jobs[name] = asyncio.ensure_future(in_background(work))
            self._jobs[name].add_done_callback(lambda _: self._wake.set())
        return self._jobs[name]

    # Looking

    def fork(self) -> Run:
        """The run, for another thread to go on with."""
        return self._run.fork()

    @property
    def end(self) -> End | None:
        return self._run.end

    @property
    def at_end(self) -> bool:
        return self._run.ends_at(self.state.step)

    @property
    def speed(self) -> int:
        """Steps a second. A smooth run takes thousands, so it is paced by its length."""
        if self._chosen_speed or not self.problem.settings.is_smooth:
            return self._chosen_speed or USUAL_SPEED
        return max(USUAL_SPEED, int(significant(self._run.frontier.step / WHOLE_RUN, 2)))

    @property
    def busy(self) -> bool:
        return self.playing or self._goal is not None

    # Commands

    def seek(self, until: Until) -> None:
        self.playing = False
        self._go(until)

    def step(self, count: int) -> None:
        self.seek(Until(max(0, self.state.step + count)))

    def to_correction(self, way: int) -> None:
        """The next, or with -1 the one before."""
        before = self._history.state(max(0, self.state.step - 1)) if way < 0 else None
        self.seek(Until(corrections=before.corrections if before else self.state.corrections + 1))

    def to_epoch_end(self, way: int) -> None:
        ahead = Until(epoch=self.problem.epochs_done(self.state) + 1)
        self.seek(ahead if way > 0 else Until(self.state.step - self.state.taken))

    def play(self) -> None:
        if self.at_end:
            self.seek(Until(0))
        self.playing, self._last_frame = True, monotonic()
        self._wake.set()

    def pause(self) -> None:
        """Stop playing, and stop scanning for a far place."""
        self.playing, self._goal = False, None
        self._wake.set()

    def change_speed(self, notches: int) -> None:
        faster, slower = bisect_right(SPEEDS, self.speed), bisect_left(SPEEDS, self.speed) - 1
        self._chosen_speed = SPEEDS[max(0, min(len(SPEEDS) - 1, faster if notches > 0 else slower))]
        self._wake.set()

    def flip(self) -> None:
        """Show steps before their update, or after it again."""
        self.shows_before = not self.shows_before
        self._wake.set()

    def carry_on(self) -> None:
        """Allow ten times the limit, and go to the new end."""
        self._follow(self._run.carried_on(), self.state.step)
        self.seek(Until())

    def _go(self, until: Until) -> None:
        self._goal = until
        self._wake.set()
        run = self._run
        if not run.scan_for(until, AT_ONCE):
            return
        by_number = until.step <= run.frontier.step
        self.state = self._history.state(until.step) if by_number else run.state(until)
        self._furthest = max(self._furthest, self.state, key=lambda state: state.step)
        self._goal = None
        self.playing = self.playing and not self.at_end

    # Events

    async def events(self) -> AsyncIterator[Event]:
        told = 0.0
        while True:
            if self._wake.is_set() and not (self._goal and monotonic() - told < FRAME_SECONDS):
                self._wake.clear()
                told = monotonic()
                yield self._progress(self._goal) if self._goal else self.position()
            if self._goal:
                await self._travel(self._goal)
            elif self.playing:
                await self._play_frame()
            else:
                await self._wake.wait()

    def position(self) -> Moved:
        problem, state, history, twin = self.problem, self.state, self._history, self._run.twin
        step = history.step(state.step) if state.step else None
        shown = step.before if step and self.shows_before else state
        weights, at_end = problem.weights(shown.w), self.at_end
        kept = result(problem, shown) if shown.kept else None
        weights = kept if kept and at_end and shown is state else weights
        this_epoch = state.step - state.taken + 1, shown.step
        test, ending = problem.data.test, self._conclusion() if at_end else None
        trials = self._job("advice", partial(advise, ending)) if ending and self._advises else None
        return Moved(
            problem=problem,
            page=history.page,
            lines=self._lines,
            state=state,
            step=step,
            is_before=shown is not state,
            furthest=self._furthest.step,
            end=self._run.end,
            at_end=at_end,
            ending=ending,
            offers=trials.result() if trials and trials.done() else Offers(),
            is_advising=bool(trials and not trials.done()),
            playing=self.playing,
            speed=self.speed,
            weights=weights,
            kept=kept,
            wrong=wrong_rows(problem, weights),
            test_wrong=count_wrong(problem, kept or weights, test) if test else None,
            verdicts=history.verdicts(*this_epoch),
            flags=history.flags(*this_epoch),
            bars=history.bars(shown if state.step == self._furthest.step else self._furthest),
            counts=partial(history.counts, shown.step),
            float_note=twin.note if twin and (twin.step or 0) <= state.step else None,
        )

    def _conclusion(self) -> Ending | None:
        problem, end = self.problem, self._run.end
        if self._ending is None and end and end.outcome != "overflow":
            work = partial(conclude, end)
            if len(problem.rows) * problem.width <= TINY_DATA and end.state.step <= TINY_RUN:
                self._ending = work()
            elif (job := self._job("proof", work)).done():
                self._ending = job.result()
        return self._ending

    def _progress(self, goal: Until) -> Progressed:
        run = self._run
        return Progressed(self.problem, run.frontier.epoch, run.progress(goal), run.speed_advice)

    async def _travel(self, goal: Until) -> None:
        if self._run.wants_compiling(goal):
            self._job("compiling", partial(self._run.compile, ahead=True))
        if (compiling := self._jobs.get("compiling")) and not compiling.done():
            await asyncio.wait([compiling], timeout=FRAME_SECONDS / 4)
            self._wake.set()
        else:
            self._go(goal)
            await asyncio.sleep(0.001)  # not 0: a key takes many turns of the loop to handle

    async def _play_frame(self) -> None:
        if (wait := self._last_frame + max(FRAME_SECONDS, 1 / self.speed) - monotonic()) > 0:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), wait)
            return
        if self.problem.settings.is_smooth:
            self._run.scan_for(Until(), AT_ONCE)
        now = monotonic()
        steps = max(1, round(self.speed * min(now - self._last_frame, 1)))
        self._last_frame = now
        until = Until(self.state.step + steps)
        self._run.scan_for(until, AT_ONCE)
        self._go(Until(min(until.step, self._run.frontier.step)))
