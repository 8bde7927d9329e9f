"""Many runs of one problem: each group of settings with one seed after another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import prod
from time import perf_counter
from typing import NamedTuple

from engine.base.cores import on_all_cores, usable_cores
from engine.base.errors import InputError, suggestion
from engine.base.numbers import Exact, Number, as_whole_numbers, significant, square_root
from engine.base.options import Option, whole_numbers
from engine.base.words import quoted
from engine.data.dataset import Dataset
from engine.learning.order import SEEDED_ORDERS
from engine.learning.preparing import kind_of_test
from engine.learning.problem import Problem
from engine.learning.run import LOADING_NUMBA, PROVED_LONG, Run
from engine.learning.settings import MAX_SEED, OPTIONS, PRESET, Settings, read_settings
from engine.learning.state import Until
from engine.opening import with_test_rows

MAX_RUNS, MAX_GROUPS, DEFAULT_RUNS = 1_000_000, 200, 100
RUNS = Option("runs", "Runs in each group.", "N", whole_numbers(1, MAX_RUNS))
IN_TURN = 20  # runs of one group before the next's, so that a stopped sweep still compares
WORTH_FORKING = 0.3  # seconds
VARIABLE = {option.name: option for option in (PRESET, *OPTIONS)}


Turn = tuple[int, int]  # a group, and which of its runs
OnProgress = Callable[[], None]


class Trial(NamedTuple):
    seed: int
    outcome: str
    epochs: int
    steps: int
    corrections: int
    wrong: int
    test_error: Fraction | None
    loss: Number | None  # of its last epoch
    weights: dict[str, Number]  # the result, by name and as the user writes them


class Spread(NamedTuple):
    mean: Exact
    sd: Exact  # of a sample, dividing by n - 1
    min: Exact
    median: Exact
    max: Exact


@dataclass
class Group:
    varied: dict[str, str]
    source: Dataset
    settings: Settings
    trials: list[Trial] = field(default_factory=list)

    @property
    def label(self) -> str:
        return " ".join(f"{name}={text}" for name, text in self.varied.items()) or "all"

    @property
    def is_random(self) -> bool:
        """Whether the seed makes any difference."""
        settings = self.settings
        return (
            settings.order in SEEDED_ORDERS
            or settings.starts_at_random
            or self.source.origin.kind == "generated"
            or kind_of_test(settings.test) == "share"
        )

    def problem(self, seed: int) -> Problem:
        return Problem(self.source, self.settings._replace(seed=seed))

    def values(self, measure: str) -> list[Exact]:
        values = (getattr(trial, measure) for trial in self.trials)
        return [value for value in values if value is not None]

    def spread(self, measure: str) -> Spread | None:
        if not (values := self.values(measure)):
            return None
        whole, unit = as_whole_numbers(values)
        whole, count = sorted(whole), len(values)
        total, squares = sum(whole), sum(n * n for n in whole)
        variance = Fraction(count * squares - total * total, count * max(1, count - 1))
        middle = Fraction(whole[(count - 1) // 2] + whole[count // 2], 2)
        figures = Fraction(total, count), square_root(variance), whole[0], middle, whole[-1]
        return Spread(*(significant(Fraction(figure) / unit) for figure in figures))


def read_variation(text: str) -> tuple[str, list[str]]:
    """`rate=0.1,1`. Semicolons may stand between values that hold commas themselves."""
    name, _, values = (part.strip() for part in text.partition("="))
    name = name.removeprefix("--").replace("_", "-")
    if name not in VARIABLE or not values:
        hint = "" if name in VARIABLE else suggestion(name, VARIABLE)
        raise InputError(
            f"--vary: {quoted(text)} is not a setting with values, as in rate=0.1,1.{hint}"
        )
    return name, [value.strip() for value in values.split(";" if ";" in values else ",")]


class Sweep:
    """`typed` holds the settings that all groups share. Bad ones are refused before any run."""

    def __init__(
        self, source: Dataset, typed: Mapping[str, str], variations: Sequence[str], runs: str | None
    ) -> None:
        varied = dict(map(read_variation, variations))
        if len(varied) < len(variations):
            raise InputError("--vary: a setting is named twice; give all its values once.")
        if (count := prod(map(len, varied.values()))) > MAX_GROUPS:
            raise InputError(f"--vary: {count:,} groups are over the limit of {MAX_GROUPS}.")
        self.groups: list[Group] = []
        for values in product(*varied.values()):
            own = dict(zip(varied, values, strict=True))
            settings = read_settings({**_without_other_offset(typed, own), **own})
            data = with_test_rows(source, settings) if "test" in own else source
            self.groups.append(Group(own, data, settings))
            self.groups[-1].problem(settings.seed)
        self.is_random = any(group.is_random for group in self.groups)
        self.runs: int = RUNS.parse(runs) if runs else DEFAULT_RUNS if self.is_random else 1
        if self.runs * count > MAX_RUNS:
            raise InputError(f"--runs: all groups together may have {MAX_RUNS:,} runs.")
        self._compiles, self._has_numba = False, True

    @property
    def total(self) -> int:
        return self.runs * len(self.groups)

    @property
    def done(self) -> int:
        return sum(len(group.trials) for group in self.groups)

    @property
    def begun(self) -> list[Group]:
        return [group for group in self.groups if group.trials]

    @property
    def measure(self) -> str:
        """What is most worth a histogram."""
        if all(group.values("test_error") for group in self.begun):
            return "test_error"
        outcomes = {trial.outcome for group in self.groups for trial in group.trials}
        effort = "epochs" if self.groups[0].settings.is_smooth else "corrections"
        return effort if "converged" in outcomes else "wrong"

    def carry_out(self, on_progress: OnProgress = lambda: None, may_fork: bool = False) -> None:
        """Results gather in the groups, so an interruption leaves those so far."""
        for number, trial in self._trials(on_progress, usable_cores() if may_fork else 1):
            self.groups[number].trials.append(trial)
            on_progress()

    def _turns(self) -> Iterator[Turn]:
        for first in range(0, self.runs, IN_TURN):
            runs = range(first, min(self.runs, first + IN_TURN))
            yield from product(range(len(self.groups)), runs)

    def _trials(self, on_progress: OnProgress, cores: int) -> Iterator[tuple[int, Trial]]:
        """The first few show whether compiling and more cores would pay."""
        turns = self._turns()
        yield self._take(next(turns), on_progress)  # it also pays for imports
        started = perf_counter()
        for timed, turn in enumerate(turns, 1):
            yield self._take(turn, on_progress)
            seconds = perf_counter() - started
            left = seconds / timed * (self.total - timed - 1) if seconds > PROVED_LONG / 2 else 0
            self._compiles |= left > 2 * cores * LOADING_NUMBA
            if cores > 1 and left > WORTH_FORKING:
                yield self._take(next(turns), on_progress)  # loads the compiled loop for all
                yield from on_all_cores(self._take, turns)
                return

    def _take(self, turn: Turn, on_progress: OnProgress = lambda: None) -> tuple[int, Trial]:
        number, index = turn
        group = self.groups[number]
        seed = (group.settings.seed + index) % (MAX_SEED + 1)
        if group.trials and not group.is_random:
            return number, group.trials[0]._replace(seed=seed)
        return number, self._trial(group.problem(seed), on_progress)

    def _trial(self, problem: Problem, on_progress: OnProgress) -> Trial:
        run = Run(problem, with_twin=False)
        if self._compiles and self._has_numba:
            run.compile()
            self._has_numba = not run.lacks_numba
        run.scan_to(Until(), on_progress)
        end, test = run.finish(), problem.data.test
        state, test_error = (
            end.state,
            Fraction(end.test_wrong or 0, len(test.rows)) if test else None,
        )
        loss = problem.shown(state.loss) if problem.settings.has_loss else None
        names = problem.wiring.weight_names(problem.settings.notation.name)
        named = dict(zip(names, problem.in_notation(end.weights), strict=True))
        counts = state.epoch, state.step, state.corrections, end.wrong
        return Trial(problem.settings.seed, end.outcome, *counts, test_error, loss, named)


def _without_other_offset(typed: Mapping[str, str], own: Mapping[str, str]) -> dict[str, str]:
    """A varied offset replaces the shared one, in whichever notation that is."""
    is_varied = "bias" in own or "threshold" in own
    return {k: v for k, v in typed.items() if not (is_varied and k in ("bias", "threshold"))}
