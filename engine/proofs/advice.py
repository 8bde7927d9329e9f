"""Advice is tried before it is given. The budget is in steps, to be the same on any machine."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_FLOOR
from fractions import Fraction
from math import floor, log10
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.numbers import significant
from engine.base.options import as_typed
from engine.data.features import read_products
from engine.learning.activations import SOFTMAX
from engine.learning.problem import Problem
from engine.learning.run import Run
from engine.learning.settings import DEFAULTS, GROUPS, MAX_HIDDEN, as_flags, read_settings
from engine.learning.state import Until
from engine.learning.stopping import End
from engine.proofs.ending import Ending

BUDGET = 2_400_000  # products for each remedy: about a tenth of a second in plain Python
NETS_PER_PRODUCT = 100  # the pocket scores all rows at once, which is so much cheaper
LAYER_POCKET = 100  # products more in each step, since a layer's updates are scored one by one
MOST_NUMBERS, MOST_MULTIPLIED = 200_000, 10  # in data to try at all; inputs to take products of
CLEARLY = Fraction(4, 5)  # of the wrong rows may be left; and of the best gain will do
SLOW_EPOCHS, QUICKER = 100, 10
HIDDEN_SIZES, OTHER_SEEDS = (2, 4, 8), 3
MOST_NETWORK_ROWS = 200  # beyond this, the budget holds too few epochs for a network to converge

Changes = dict[str, str]  # settings as they are typed
POCKET, SCALED = {"keep": "best"}, {"standardize": "on"}


class Advice(NamedTuple):
    flags: list[str]
    end: End  # of the run with them


class Offers(NamedTuple):
    advice: Advice | None = None
    network: Advice | None = None  # a hidden layer that cures it, where the advice is another cure


def is_cured(end: End) -> bool:
    is_near = end.problem.settings.is_smooth and end.outcome == "limit" and not end.state.mistakes
    return (end.outcome in ("converged", "settled") or is_near) and not end.wrong


def _fault(end: End) -> float:
    """What a remedy should lower. Values may come far nearer, and all still be wrong."""
    return end.state.loss if end.problem.wiring.has_values else end.wrong


def advise(ending: Ending) -> Offers:
    problem = ending.problem
    if len(problem.rows) * problem.width > MOST_NUMBERS:
        return Offers()
    simplest = _simplest(ending)
    cures = simplest and is_cured(simplest.end)
    if ending.cause != "no line" or (cures and not problem.data.is_gate):
        return Offers(simplest)
    network = _network(problem) if len(problem.rows) <= MOST_NETWORK_ROWS else None
    if network and not cures and is_cured(network.end):
        return Offers(network)
    return Offers(simplest, network if cures else None)


def _network(problem: Problem) -> Advice | None:
    """The smallest hidden layer that cures it."""
    afresh = DEFAULTS.texts()
    kept = ("seed", "bias", *(option.name for option in GROUPS["Data"]))
    changes = {name: text for name, text in afresh.items() if name not in kept}
    changes |= {"bias": "random"} if problem.settings.uses_bias else {}
    changes |= {"activation": "sigmoid"} if problem.settings.is_smooth else {}
    changes |= {} if problem.data.is_gate else {"standardize": "on"}
    trials = (tried(problem, changes | {"hidden": str(size)}) for size in HIDDEN_SIZES)
    return next((advice for advice in trials if advice and advice.end.outcome == "converged"), None)


def _simplest(ending: Ending) -> Advice | None:
    """The simplest remedy that does clearly best."""
    problem, end = ending.problem, ending.end
    if is_cured(end):
        is_slow = end.state.epoch >= SLOW_EPOCHS and not problem.neuron.every_row
        other = tried(problem, SCALED) if is_slow else None
        is_sooner = other and other.end.state.epoch * QUICKER <= end.state.epoch
        return other if other and is_sooner and is_cured(other.end) else None
    helpful, has_diverged = [], end.outcome == "diverged"
    remedies = _smooth_remedies if problem.settings.is_smooth else _remedies
    for changes, must_cure in remedies(ending):
        if advice := tried(problem, changes):
            if is_cured(advice.end):
                return advice
            # The pocket is the same run, so any gain from it is free.
            bar = _fault(end) * (1 if changes == POCKET else CLEARLY)
            if not must_cure and (has_diverged or _fault(advice.end) < bar):
                helpful.append(advice)
    faults = [_fault(advice.end) for advice in helpful]
    before = max([len(problem.rows), *faults]) if has_diverged else _fault(end)
    enough = CLEARLY * (before - min(faults, default=0))
    return next((advice for advice in helpful if before - _fault(advice.end) >= enough), None)


def _remedies(ending: Ending) -> Iterator[tuple[Changes, bool]]:
    """Those that apply, the simplest first; and whether only a cure would recommend it.

    More inputs always fit the training rows better, and a lucky order may too.
    """
    problem, end, settings = ending.problem, ending.end, ending.problem.settings
    if settings.rule.least_squares:
        yield from _slower(problem)
        if end.outcome == "diverged":
            return
    if ending.line.exists is not False:
        if end.outcome == "limit" and settings.epoch_limit > 1:
            name, limit = end.longer_limit
            yield from (({name: str(limit * times)}, times > 1) for times in (1, 10))
        yield {"fixed": "off"}, False
        if settings.rule.every_row:
            yield {"bipolar": "on", "bipolar-inputs": as_typed(problem.data.is_gate)}, False
        elif settings.fixed or settings.float:  # else the rate only scales the weights
            rates = [as_typed(Fraction(settings.rate) / by) for by in (2, 10)]
            yield from (({"rate": rate}, True) for rate in (*rates, "1"))
        shuffled = {"order": "shuffle"}
        yield from ((each, False) for each in (shuffled, SCALED, SCALED | shuffled))
    if not ending.line.exists and problem.given.width <= MOST_MULTIPLIED:
        for features in ("x1*x2", "quadratic")[not problem.data.is_gate :]:
            yield from (({"features": features} | more, True) for more in ({}, SCALED))
    if ending.cause in ("no line", "unknown", "offset"):
        yield from ((POCKET | more, False) for more in ({}, SCALED))


def _smooth_remedies(ending: Ending) -> Iterator[tuple[Changes, bool]]:
    problem, settings = ending.problem, ending.problem.settings
    kind = ending.trouble and ending.trouble.kind
    if ending.end.outcome == "diverged":
        yield from _slower(problem)
        return
    if kind == "twins":
        yield {"weights": "random"}, False
    if kind in ("dead", "linear", "range"):
        last = "linear" if problem.wiring.has_values else "sigmoid"
        last = SOFTMAX if settings.is_softmax else last
        other = {"activation": f"sigmoid,{last}" if settings.hidden else last}
        yield from ((other | {"rate": rate}, False) for rate in ("1", "0.1", "0.01"))
    if settings.epochs and not kind and ending.cause != "no line":
        yield {"epochs": ""}, True
    # The seed also picks generated rows, and those that are held out.
    if kind and settings.starts_at_random and problem.given is problem.source:
        yield from (({"seed": str(settings.seed + n + 1)}, True) for n in range(OTHER_SEEDS))
    rates = (as_typed(Fraction(settings.rate) * by) for by in (Fraction(1, 10), 5))
    yield from (({"rate": rate}, False) for rate in rates)
    others = SCALED, SCALED | {"order": "shuffle"}, {"fixed": "off"}
    yield from ((each, False) for each in others)
    yield {"loss": "cross-entropy"}, problem.wiring.has_values  # two kinds of loss do not compare
    if settings.hidden and not settings.given_weights:
        yield {"hidden": str(min(MAX_HIDDEN, 2 * settings.hidden))}, True


def _slower(problem: Problem) -> Iterator[tuple[Changes, bool]]:
    """Lower rates, on the inputs as they are and then standardized."""
    yield from (({"rate": rate}, False) for rate in _lower_rates(problem))
    for rate in _lower_rates(problem, scaled=True):
        yield {"standardize": "on", "rate": rate}, False


def _lower_rates(problem: Problem, scaled: bool = False) -> list[str]:
    """Powers of ten, round that at which no update overshoots its row's error or its epoch's."""
    data, settings = problem.data, problem.settings
    lengths = [1 + Fraction(sum(x * x for x in row), 100**data.places) for row in data.rows]
    lengths = [Fraction(1 + data.width)] * len(lengths) if scaled else lengths
    longest = sum(lengths) if settings.batch else max(lengths)
    safe = floor(log10(longest.denominator) - log10(longest.numerator))
    rates = (Fraction(10) ** power for power in (safe + 1, safe, safe - 1))
    return [as_typed(rate) for rate in rates if rate < settings.rate]


def tried(problem: Problem, changes: Changes) -> Advice | None:
    """None if the changes do not apply, or the run blows up. A long run is given fewer epochs."""
    with suppress(InputError):
        other = changed(problem, changes)
        if other.settings == problem.settings or not (epochs := _affordable(other)):
            return None
        run = Run(other, with_twin=False)
        state = run.state(Until(epoch=epochs))
        end = run.end if run.end and run.end.state.step == state.step else None
        if end is None:
            end = replace(run.stopped_at(state), problem=changed(other, {"epochs": str(epochs)}))
        if end.outcome not in ("diverged", "overflow"):
            return Advice(as_flags(end.problem.settings, problem.settings), end)
    return None


def changed(problem: Problem, changes: Changes) -> Problem:
    settings = problem.settings
    typed = settings.texts() | changes
    if "features" in changes and settings.given_weights:
        more = (0,) * len(read_products(changes["features"], problem.given.inputs))
        neurons = problem.wiring.split(problem.typed_start)
        typed["weights"] = as_typed(tuple((*w[: problem.given.width], *more) for w in neurons))
    return Problem(problem.source, read_settings(typed))


def _affordable(problem: Problem) -> int:
    """A round number of epochs."""
    step = problem.step_cost
    if problem.settings.keep == "best":
        step += len(problem.rows) * step // NETS_PER_PRODUCT
        step += 0 if problem.is_perceptron else LAYER_POCKET
    epochs = BUDGET // (step * problem.epoch_length)
    return epochs and int(significant(epochs, 1, ROUND_FLOOR))
