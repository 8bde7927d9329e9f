"""One cause of all that is wrong with a sheet: other settings, or else a wrong rule."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import islice, pairwise, product
from operator import ne
from typing import Any

from engine.base.errors import InputError
from engine.base.numbers import Exact, significant
from engine.checking.fields import SheetField
from engine.checking.judge import EVIDENCE, WEIGHTS, Interpretation, Judgement, Reading
from engine.checking.misconceptions import OneCause, wrong_rules
from engine.checking.quantities import Quantity
from engine.checking.readings import Readings
from engine.checking.written import Written
from engine.learning.problem import Problem
from engine.learning.rules import RULES
from engine.learning.settings import AT_ZERO, TIES, Settings

MOST_TRIED = 120  # settings; a count, so that no verdict depends on the machine's load
RECORDS_READ = 40  # for the rate
USUAL_RATES = (1, Fraction(1, 2), Fraction(1, 10))

Change = dict[str, Any]


def one_cause(readings: Readings, judged: Judgement | None) -> tuple[OneCause, Judgement] | None:
    """With the sheet's judgement under it. Flags come first, but a wrong rule may fit as well."""
    rules, flags = _wrong_rules(readings), _other_settings(readings, judged)
    if flags and rules:
        return flags[0]._replace(or_else=rules[0].wrong_rules), flags[1]
    return flags or rules


def _other_settings(
    readings: Readings, judged: Judgement | None
) -> tuple[OneCause, Judgement] | None:
    """A try costs more where columns have no names, or where many records come before a slip."""
    base, cost = readings.problem, 1 + 2 * (None in readings.names)
    cost += judged.slips[0].record // RECORDS_READ if judged else 0
    for settings in islice(_alternatives(readings), max(len(AT_ZERO) + 1, MOST_TRIED // cost)):
        with suppress(InputError):  # they mean nothing together
            other = Problem(base.source, settings)
            is_read_off = (settings.rate, other.typed_start) != (
                base.settings.rate,
                base.typed_start,
            )
            for judgement in readings.explaining(other) if other.wiring == base.wiring else ():
                is_enough = not is_read_off and len(judgement.records) >= EVIDENCE
                # Where nothing moves, a column with no name may fit by chance.
                is_telling = judgement.moves_weights or None not in readings.names
                if judgement.shows_weights and is_telling and (judgement.has_evidence or is_enough):
                    return OneCause(settings), judgement
    return None


def _wrong_rules(readings: Readings) -> tuple[OneCause, Judgement] | None:
    problem, found = readings.problem, dict[str, Judgement]()
    rules = wrong_rules(problem.worksheet, problem.settings, problem.wiring.kind)
    for name, sheet in rules if None not in readings.names else ():
        judgement = next(readings.explaining(problem, sheet), None)
        if judgement and judgement.shows_weights and judgement.has_evidence:
            found.setdefault(name, judgement)
    return (OneCause(problem.settings, tuple(found)), next(iter(found.values()))) if found else None


def _exact(cell: Written) -> Fraction:
    return Fraction(significant(round(Fraction(cell.value or 0), 14)))


def _alternatives(readings: Readings) -> list[Settings]:
    """The fewest flags first. The coding, the rate and the start are read off the sheet."""
    problem, base = readings.problem, readings.problem.settings
    as_asked = readings.taken(Reading(), problem)
    habits: list[Change] = [{}, {"fixed": not base.fixed}, {"batch": not base.batch}]
    habits += [{"order": order} for order in ("cyclic", "restart")]
    habits += [{"float": not base.float}] if any(field.places for field in readings.fields) else []
    rules: list[Change] = [{"at_zero": tie, "band": None} for tie in AT_ZERO]
    rules += [{"band": band} for band in (base.band, *_bands(readings))]
    if problem.wiring.kind == "argmax":
        rules = [{"tie": tie, "lower": who} for tie in TIES for who in ("winner", "all")]
    elif base.is_smooth:
        rules = [{"loss": loss} for loss in ("squared", "cross-entropy")]
    candidates, rates = [], shown_rates(as_asked)
    for coding, rate, rule, habit in product(_codings(readings), rates, rules, habits):
        settings = base._replace(rate=rate, **coding, **rule, **habit)
        if not settings.rule.every_row or (rule is rules[0] and "order" not in habit):
            candidates.append(settings)
    starts = cache(partial(_starts, as_asked))
    candidates += [
        each.starting_from(*problem.wiring.split(start))
        for each in candidates
        for start in starts(each.rate, each.bipolar)
    ]
    others = dict.fromkeys(each for each in candidates if each != base)
    return sorted(others, key=lambda each: sum(map(ne, each, base)))


def _seen(fields: Sequence[SheetField], *names: str) -> set[object]:
    return {cell.value for field in fields if field.name in names for cell in field.numbers()}


def _codings(readings: Readings) -> list[Change]:
    def switch(seen: set[object]) -> tuple[bool, ...]:
        return (True,) if -1 in seen else (False,) if {0, 1} <= seen else (False, True)

    problem, fields = readings.problem, readings.fields
    classes = switch(_seen(fields, "t") or _seen(fields, "y", "output"))
    inputs = switch(_seen(fields, "x", "x1", "x2")) if problem.data.is_gate else (False,)
    updates = RULES if problem.wiring.kind in ("neuron", "each") else ["error"]
    return [
        {"bipolar": t, "bipolar_inputs": x, "update": update}
        for t, x, update in product(classes, inputs, updates)
        if t or update != "target" or problem.settings.update == "target"  # else the same rule
    ]


def _bands(readings: Readings) -> list[Exact]:
    """The widest net that a sheet in -1 and +1 leaves undecided."""
    outputs, nets = readings.numbers("y", "output"), readings.numbers("net")
    pairs = zip(outputs[0], nets[0], strict=True) if outputs and nets else ()
    ties = [abs(_exact(net)) for y, net in pairs if y and net and not y.value and net.value]
    return [max(ties)] if ties and -1 in _seen(readings.fields, "t", "y", "output") else []


def _named(taken: Interpretation) -> list[tuple[SheetField, Quantity]]:
    pairs = zip(taken.fields, taken.meanings, strict=True)
    return [(field, own[0]) for field, own in pairs if field.name and own]


def shown_rates(taken: Interpretation) -> list[Exact]:
    """Each change of a weight, divided by its input, is the rate or twice the rate."""
    data, asked, votes = taken.problem.data, taken.problem.settings.rate, Counter[Exact]()
    if taken.problem.settings.is_smooth:  # its changes are no plain multiples
        return [*dict.fromkeys([asked, *USUAL_RATES])]
    rows = [(*data.x(row), 1) for row in range(min(RECORDS_READ, len(data.rows)))]
    for field, quantity in _named(taken):
        stage, part = quantity.source
        if stage in (*WEIGHTS, "dw") and part < len(rows[0]):
            values = [*map(_exact, islice(field.numbers(), RECORDS_READ))]
            changes = values if stage == "dw" else [b - a for a, b in pairwise(values)]
            sizes = {abs(Fraction(x[part])) for x in rows} - {0}
            votes.update(significant(abs(c) / x, 6) for c in changes if c for x in sizes)
    rates = [rate for rate, _ in votes.most_common(2)]
    rates = rates[:1] if rates[1:] and votes[rates[0]] >= 2 * votes[rates[1]] else rates
    halves = [] if {0, 1} <= _seen(taken.fields, "t") else [Fraction(rate, 2) for rate in rates]
    return [*dict.fromkeys([*rates, *halves, asked])]


def _starts(taken: Interpretation, rate: Exact, bipolar: bool) -> list[list[Exact]]:
    """The first weights that the sheet shows, as they are or with one update taken back."""
    problem = taken.problem
    asked, shown = problem.typed_start, dict[int, Exact]()
    signs = problem.in_notation([1] * len(asked))
    for field, quantity in reversed(_named(taken)):
        stage, part = quantity.source
        is_first = stage == "w" or (stage in WEIGHTS and part not in shown)
        if is_first and isinstance(cell := field.cells[0], Written):
            shown[part] = _exact(cell) * quantity.sign * int(signs[part])
    start = [shown.get(part, old) for part, old in enumerate(asked)]
    if start == [*asked]:
        return []
    if not problem.is_perceptron:
        return [start]
    change = [rate * problem.data.sides[0] * x for x in (*problem.data.x(0), 1)]
    return [
        [w - size * change[part] if part in shown else w for part, w in enumerate(start)]
        for size in ((0, 1, 2) if bipolar else (0, 1))
    ]
