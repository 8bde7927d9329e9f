"""Follows a program's lines under one convention. Each line is judged from the line before."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, compress, count, islice, pairwise, product
from math import gcd, isfinite
from operator import mul
from typing import Any, NamedTuple

from engine.base.numbers import Exact, significant
from engine.checking.judge import EVIDENCE
from engine.checking.misconceptions import wrong_rules
from engine.checking.step_lines import StepLine
from engine.checking.written import SINGLE_NOISE
from engine.learning.settings import Settings
from engine.learning.stages import worksheet_for
from engine.learning.wiring import Wiring
from engine.learning.worksheet import Take, Values, Worksheet

SHORT_FORMAT = 1e-5  # of a number with six digits, as C++ prints it
MOST_SUMS = 32  # that are followed through one epoch of a batch
NUMPY_UNIT = 1e-8  # NumPy drops closing zeros, so its rounding may not show
EXACT_STEPS = 1024  # floats hold multiples of 1/1024 exactly, and add them so


class Precision(NamedTuple):
    """How far a printed number may be from the program's own."""

    share: float = SINGLE_NOISE
    w: float = 0.0
    x: float = 0.0
    frees_y: bool = False  # whether any net may go either way

    @classmethod
    def printed(cls, places: dict[str, int]) -> "Precision":
        """One decimal is taken to be all that there is."""
        w, x = (max(NUMPY_UNIT, 10.0**-n / 2 if n > 1 else 0) for n in (places["w"], places["x"]))
        return cls(SHORT_FORMAT, w, x if places["x"] else 0.0)


class Convention(NamedTuple):
    settings: Settings
    lines: Sequence[StepLine]  # with the offset last in w, and no constant in x
    epoch: int  # its length
    layout: str = ""  # in words, where the offset is not printed as it is meant
    precision: Precision = Precision()
    wrong_rule: int | None = None  # its place among `wrong_rules`

    def changed(self, **settings: Any) -> "Convention":
        return self._replace(settings=self.settings._replace(**settings))

    def worksheet(self) -> Worksheet:
        return _worksheet(self.settings, len(self.lines[0].x), self.wrong_rule)


@lru_cache(maxsize=256)  # a search comes back to each convention several times
def _worksheet(settings: Settings, width: int, wrong_rule: int | None) -> Worksheet:
    sheet = worksheet_for(settings._replace(float=True), Wiring("neuron", width))
    if wrong_rule is not None:
        _, sheet = next(islice(wrong_rules(sheet, settings), wrong_rule, None))
    return sheet


class Followed(NamedTuple):
    convention: Convention
    reach: int  # the number of lines that follow from those before them
    updates: int
    rounded_ties: int  # nets so near the tie that rounding decided them
    last: Values  # the worksheet of the last line that was worked
    sums: int = 0  # updates of a batch that its last row alone could not give, at any rate

    @property
    def is_whole(self) -> bool:
        return self.reach == len(self.convention.lines)

    @property
    def explains(self) -> bool:
        return self.is_whole and self.updates >= EVIDENCE


def layouts(lines: Sequence[StepLine]) -> Iterator[tuple[list[StepLine], bool, str]]:
    """Each way to read w: the lines, whether their last weight is a bias, and that in words."""
    first, ends = lines[0], {0: "the offset is the first of w", -1: "the offset is the last of w"}
    in_order = {0: [line._replace(w=(*line.w[1:], line.w[0])) for line in lines], -1: [*lines]}
    if first.offset:
        is_bias = first.offset == "b"
        yield [*lines], is_bias, ""
        yield [*lines], not is_bias, f"its {first.offset} is {'subtracted' if is_bias else 'added'}"
    elif len(first.w) > len(first.x):
        for is_bias, place in product((True, False), ends):
            yield in_order[place], is_bias, ends[place]
    else:
        for place, inputs in ((0, slice(1, None)), (-1, slice(-1))):
            if first.x[1:] and {line.x[place] for line in lines} in ({1}, {-1}):
                bare = [line._replace(x=line.x[inputs]) for line in in_order[place]]
                yield bare, first.x[place] > 0, ends[place]
        yield [line._replace(w=(*line.w, 0.0)) for line in lines], True, "it has no offset"


def rows_in(lines: Sequence[StepLine]) -> int:
    """The length of an epoch, if the rows come round in any order; else the number of lines."""
    rows, borders = [line.row for line in lines], [0]
    for row in rows[1:]:  # Knuth, Morris and Pratt's table
        length = borders[-1]
        while length and rows[length] != row:
            length = borders[length - 1]
        borders.append(length + (rows[length] == row))
    # Where the data has a row twice, the counts, a batch's first move or the period may show it.
    counts, period = Counter(rows), len(rows) - borders[-1]
    epochs = gcd(*counts.values())
    share = len(rows) // epochs if epochs > 1 else 0
    first_move = next(moves_in(lines), 0)
    for n in (len(counts), share, first_move, period if 2 * borders[-1] >= period else 0):
        first = Counter(rows[:n])
        if n and all(Counter(rows[at : at + n]) <= first for at in range(n, len(rows), n)):
            return n
    return len(rows)


def moves_in(lines: Sequence[StepLine]) -> Iterator[int]:
    """The place of each line whose weights differ from those of the line before."""
    return (n for n, (a, b) in enumerate(pairwise(lines), 1) if a.w != b.w)


def moves_only_between_epochs(lines: Sequence[StepLine], epoch: int) -> bool:
    """As the weights of a batch do."""
    return all(n % epoch == 0 for n in moves_in(lines))


def are_parallel(first: Sequence[float], second: Sequence[float]) -> bool:
    pairs = combinations(zip(first, second, strict=False), 2)
    return all(abs(a * y - b * x) <= SHORT_FORMAT for (a, x), (b, y) in pairs)


def _given(line: StepLine, settings: Settings) -> Values:
    return {"x": line.x, "t": (settings.coded(line.side),), "w": line.w}


def at_shown_rates(convention: Convention) -> Iterator[Followed]:
    """The first update shows the rate; or the first that moves more than the offset."""
    found: list[Exact] = []
    for part in (slice(None), slice(-1)):
        moves = (a.w[part] != b.w[part] for a, b in pairwise(convention.lines))
        if (index := next(compress(count(), moves), None)) is not None:
            found += _rates_at(convention.changed(rate=1), index)
    for rate in dict.fromkeys(found or [convention.settings.rate]):
        yield follow(convention.changed(rate=rate))


def _rates_at(convention: Convention, index: int) -> list[Exact]:
    """As far as the digits go, the roundest first. The convention's own rate is 1."""
    settings, lines, precision = convention.settings, convention.lines, convention.precision
    before, after, sheet = lines[index].w, lines[index + 1].w, convention.worksheet()
    shown = lines[max(0, index + 1 - convention.epoch) if settings.batch else index : index + 1]
    extra: Values = {"held": (0.0,) * len(before), "last": (True,)}
    news = [sheet.work(_given(line, settings) | extra)["new"] for line in shown]
    unit = [sum(column) - len(news) * w for w, *column in zip(before, *news, strict=True)]
    if not any(unit):  # rounding may have decided a tie
        wrong = _with_y(settings.coded(-lines[index].side))
        unit = [*sheet.work(_given(lines[index], settings) | extra, wrong)["dw"]]
    # The offset's change is the plainest sign of the rate, and the largest change the most exact.
    rates: list[Exact] = []
    for part in (-1, max(range(len(unit)), key=lambda n: abs(unit[n]))):
        rate = (after[part] - before[part]) / unit[part] if unit[part] else 0
        if isfinite(rate) and rate > 0:
            noise = 2 * precision.w + precision.share * (abs(before[part]) + abs(after[part]))
            doubt = noise / abs(unit[part]) + rate * precision.x
            rounds = (significant(rate, digits) for digits in (1, 2, 3, 4, 9))
            rates += [each for each in rounds if abs(each - Fraction(rate)) <= doubt]
    return rates


def _with_y(y: int | None) -> Take:
    return lambda stage, due: (y,) if stage == "y" else due


def follow(convention: Convention) -> Followed:
    """As far as the lines go right. A net within rounding of the tie may go either way."""
    settings, lines, sheet = convention.settings, convention.lines, convention.worksheet()
    precision, rate = convention.precision, float(settings.rate)
    nothing = [(0.0,) * len(lines[0].w)]
    helds = nothing  # a batch's sums so far: one for each way that its ties may have gone
    updates, ties, sums, is_exact, values = 0, 0, 0, True, Values()
    for index, (line, following) in enumerate(pairwise(lines)):
        is_last = (index + 1) % convention.epoch == 0
        waits = settings.batch and not is_last
        knowns = [_given(line, settings) | {"held": held, "last": (is_last,)} for held in helds]
        ways = [sheet.work(known) for known in knowns]
        is_exact = is_exact and all((n * EXACT_STEPS).is_integer() for n in (*line.w, *line.x))
        is_plain = _gives(values := ways[0], following, precision, rate)
        if waits or not is_plain:
            is_near = not is_exact and _is_near_tie(convention, line, values["net"][0])
            sides = (1, -1, 0) if is_near else (1, -1) if precision.frees_y else ()
            ways += (sheet.work(k, _with_y(settings.coded(side))) for k in knowns for side in sides)
        if not is_plain:
            fitting = (each for each in ways if _gives(each, following, precision, rate))
            if (other := next(fitting, None)) is None:
                return Followed(convention, index + 1, updates, ties, values, sums)
            values, ties = other, ties + 1
        updates += line.w != following.w
        if line.w != following.w and any(held := values["held"]):
            sums += not (any(values["dw"]) and are_parallel(held, values["dw"]))
        helds = [*dict.fromkeys(each["sum"] for each in ways)][:MOST_SUMS] if waits else nothing
    return Followed(convention, len(lines), updates, ties, values, sums)


def _is_near_tie(convention: Convention, line: StepLine, net: float) -> bool:
    precision, settings = convention.precision, convention.settings
    sizes = [*map(abs, line.w)], [*map(abs, line.x), 1]
    doubt = precision.share * (sum(map(mul, *sizes)) + float(settings.rate) * sum(sizes[1]))
    doubt += precision.w * sum(sizes[1]) + precision.x * sum(sizes[0])
    return abs(abs(net) - float(settings.band or 0)) <= doubt


def _gives(values: Values, following: StepLine, precision: Precision, rate: float) -> bool:
    if values["new"] is values["w"]:  # the same numbers print the same
        return following.w == values["w"]
    slack = 2 * precision.w + 2 * rate * precision.x
    if "sum" in values or isinstance(values["e"][0], float):  # rounding reaches e, or adds up
        slack *= 1 + rate * sum(1 + x * x for x in values["x"]) + len(values.get("sum", ()))
    return len(following.w) == len(values["w"]) and all(
        abs(found - new) <= slack + precision.share * (abs(old) + abs(new))
        for found, old, new in zip(following.w, values["w"], values["new"], strict=True)
    )
