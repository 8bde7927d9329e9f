"""What `sweep` prints."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor, log10
from operator import attrgetter
from typing import NamedTuple

from engine.base.numbers import Exact, rounded, show
from engine.sweeps import VARIABLE, Group, Spread, Sweep, Trial
from engine.writing.results import columns_of_text, csv_line, json_text

MEASURES = {
    n: n.replace("_", " ") for n in ("corrections", "epochs", "wrong", "test_error", "loss")
}
BLOCKS, ASCII_BLOCKS = " ▁▂▃▄▅▆▇█", " ._-=+*%#"
BINS = 40


class Histograms(NamedTuple):
    """One for each group, over the same bins."""

    low: Exact
    high: Exact
    bin_width: Exact
    counts: list[list[int]]


def histograms(groups: Sequence[Group], measure: str, most_bins: int) -> Histograms:
    columns = [group.values(measure) for group in groups]
    values = sorted({value for column in columns for value in column}) or [0]
    low, high = values[0], values[-1]
    # Bins hold a whole number of the smallest steps, so that no comb appears.
    step = min((b - a for a, b in pairwise(values)), default=1) if measure == "test_error" else 1
    width = step * ceil((Fraction(high - low) / step + 1) / most_bins)
    counts = [[0] * (int((high - low) // width) + 1) for _ in groups]
    for own, column in zip(counts, columns, strict=True):
        for value in column:
            own[int((value - low) // width)] += 1
    return Histograms(low, high, width, counts)


def bars(counts: Sequence[int], width: int, blocks: str = BLOCKS) -> str:
    """A histogram on one line. One run never looks like none."""
    top, thickness = max(counts) or 1, max(1, min(4, width // len(counts)))
    return "".join(blocks[ceil((len(blocks) - 1) * count / top)] * thickness for count in counts)


def summary_rows(groups: Sequence[Group]) -> list[list[str]]:
    """A heading, and a row for each group: means, with their standard deviations."""
    measures = [name for name in MEASURES if any(group.values(name) for group in groups)]
    may_converge = all(group.settings.ends_when_clean for group in groups)
    outcome = "converged" if may_converge else "outcome"
    rows = [["group", "runs", outcome, *(MEASURES[name] for name in measures)]]
    for group in groups:
        ends = f"{_converged(group):,}" if may_converge else _outcomes(group)
        cells = [group.label, f"{len(group.trials):,}", ends]
        spreads = map(group.spread, measures)
        rows.append([*cells, *(mean_and_sd(spread) if spread else "" for spread in spreads)])
    return rows


def mean_and_sd(spread: Spread) -> str:
    """Both to the same decimal place, which shows three digits of the mean and one of the sd."""
    if not spread.sd:
        return _brief(spread.mean)
    if not 10**-6 < spread.mean < 10**15:
        return f"{rounded(spread.mean, 3)} ({rounded(spread.sd, 2)})"
    places = max(0, 2 - floor(log10(spread.mean)), -floor(log10(spread.sd)))
    return f"{float(spread.mean):,.{places}f} ({float(spread.sd):,.{places}f})"


def _brief(value: Exact) -> str:
    """A count is never rounded."""
    is_count = 1000 <= value < 10**15 and 2 * value % 1 == 0
    return f"{float(value):,.15g}" if is_count else rounded(value, 4)


def _outcomes(group: Group) -> str:
    counts = Counter(trial.outcome for trial in group.trials).most_common()
    return ", ".join(f"{count:,} {outcome}" if counts[1:] else outcome for outcome, count in counts)


def _converged(group: Group) -> int:
    return sum(trial.outcome == "converged" for trial in group.trials)


def _group_fields(group: Group) -> dict[str, object]:
    spreads = {name: group.spread(name) for name in MEASURES}
    varied = {name: VARIABLE[name].parse(text) for name, text in group.varied.items()}
    weights = group.settings.given_weights
    return {
        "settings": varied | ({"weights": weights} if weights and "weights" in varied else {}),
        "runs": len(group.trials),
        "converged": _converged(group),
        **{name: spread and spread._asdict() for name, spread in spreads.items()},
    }


def sweep_report(sweep: Sweep, style: str, blocks: str = BLOCKS) -> Iterator[str]:
    groups = sweep.begun
    if style == "json":
        yield json_text({"groups": [*map(_group_fields, groups)]})
    elif style == "csv":
        varied = ("first_seed" if name == "seed" else name for name in sweep.groups[0].varied)
        weights = dict.fromkeys(name for group in groups for name in group.trials[0].weights)
        figures = [name for name in Trial._fields if name != "weights"]
        yield ",".join([*varied, *figures, *weights])
        for group in groups:
            for trial in group.trials:
                values = (*attrgetter(*figures)(trial), *map(trial.weights.get, weights))
                cells = (v if isinstance(v, str) else "" if v is None else show(v) for v in values)
                yield csv_line([*group.varied.values(), *cells])
    elif groups:
        yield from columns_of_text(summary_rows(groups))
        if any(len(group.trials) > 1 for group in groups):
            yield "Figures are means, with the standard deviation in brackets."
            yield from _histogram_lines(groups, sweep.measure, blocks)


def _histogram_lines(groups: Sequence[Group], measure: str, blocks: str) -> Iterator[str]:
    low, high, _, counts = histograms(groups, measure, BINS)
    rows = []
    for group, own in zip(groups, counts, strict=True):
        if spread := group.spread(measure):
            least, middle, most = map(_brief, (spread.min, spread.median, spread.max))
            chart = f"|{bars(own, BINS, blocks)}|"
            rows.append([group.label, chart, f"{least} to {most}, median {middle}"])
    yield ""
    title = MEASURES[measure].capitalize()
    yield f"{title} in each run, from {_brief(low)} to {_brief(high)}:"
    yield from columns_of_text(rows, left=(0, 1, 2))
