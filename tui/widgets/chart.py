"""Each epoch's corrections or loss, and the rows left wrong at its end."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.style import Style

from engine.base.numbers import rounded
from engine.learning.problem import Problem
from engine.playback.history import Bar
from engine.writing.sweep_reports import BLOCKS
from tui.drawing import styled
from tui.drawing.styled import Line

LABEL_WIDTH, SCALE_WIDTH = 7, 5
BAR = Style(color="bright_blue")


class _Series(NamedTuple):
    label: str
    values: Sequence[float]
    style: Style


@lru_cache(maxsize=1)  # most steps change no bar
def draw_chart(
    problem: Problem, bars: Sequence[Bar], epoch: int, size: tuple[int, int], conceals: bool = False
) -> list[Line]:
    (width, height), title = size, f"{problem.settings.effort} per epoch"
    scale = max(SCALE_WIDTH, *(1 + len(_figure(bar.loss)) for bar in bars))
    if 1 < (most := width - LABEL_WIDTH - scale) < len(bars):  # leave room for the figure
        bars = [bars[round(n * (len(bars) - 1) / (most - 1))] for n in range(most)]
    effort = _Series("corr.", [bar.corrections for bar in bars], BAR)
    if problem.settings.has_loss:
        effort = _Series(problem.settings.effort.split()[-1], [bar.loss for bar in bars], BAR)
    series = [effort, _Series("wrong", [bar.wrong for bar in bars], styled.MISTAKE)][: 2 - conceals]
    current = min(len(bars) - 1, sum(bar.last_epoch < epoch for bar in bars))
    levels, room = max(1, (height - 2) // 2), width - LABEL_WIDTH
    slot = 3 + max(len(_figure(value)) for each in series for value in each.values)
    if bars[-1].last_epoch == len(bars) and slot * len(bars) <= room + 1:
        charts = [_with_figures(each, levels, slot) for each in series]
        looks = (styled.BOLD if n == current else styled.DIM for n in range(len(bars)))
        epochs = styled.line(*((f"{n:<{slot}}", look) for n, look in enumerate(looks, 1)))
    else:
        thickness = max(1, min(3, (room - scale) // len(bars)))
        charts = [_with_one_figure(each, levels, thickness, current) for each in series]
        last = f"{bars[-1].last_epoch:>{max(0, thickness * len(bars) - 2)},}"
        epochs = styled.line((f"1 {last}", styled.DIM))
    if bars[0].last_epoch > 1 and not problem.settings.has_loss:  # a bar stands for several epochs
        title = f"corrections, mean of {bars[0].last_epoch:,}"
    lines = [styled.heading(title, width)]
    for each, (*upper, lowest) in zip(series, charts, strict=True):
        lines += [*(_labelled("", row) for row in upper), _labelled(each.label, lowest)]
    return [*lines, _labelled("epoch", epochs)]


def _labelled(label: str, row: Line) -> Line:
    return styled.line((f" {label:{LABEL_WIDTH - 1}}", styled.DIM), row)


def _with_figures(series: _Series, levels: int, slot: int) -> list[Line]:
    captions = [f" {_figure(value)}".ljust(slot - 1) for value in series.values]
    return _bars(series.values, levels, series.style, 1, captions)


def _with_one_figure(series: _Series, levels: int, thickness: int, current: int) -> list[Line]:
    rows = _bars(series.values, levels, series.style, thickness, [""] * len(series.values))
    rows[-1] += styled.line((f" {_figure(series.values[current])}", styled.BOLD))
    return rows


def _figure(value: float) -> str:
    return str(int(value)) if value == int(value) and value < 10**5 else rounded(value, 2)


def _bars(
    values: Sequence[float], levels: int, style: Style, thickness: int, captions: list[str]
) -> list[Line]:
    """From the top down."""
    top = max(values) or 1
    rows: list[Line] = [[] for _ in range(levels)]
    for value, caption in zip(values, captions, strict=True):
        # One mistake never looks like none, and a full bar never touches the one above.
        eighths = max(round((8 * levels - 1) * (value / top)), value > 0)
        for level, row in enumerate(rows):
            part = BLOCKS[max(0, min(8, eighths - 8 * level))]
            row += styled.line((part * thickness, style), " " * len(caption) if level else caption)
    return rows[::-1]
