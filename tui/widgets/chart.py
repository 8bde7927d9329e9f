"""Corrections per epoch, as bars, from the start to the furthest step seen."""

from itertools import count

from engine.events import Moved
from engine.numbers import rounded
from tui.widgets import ink
from tui.widgets.ink import Line

EIGHTHS = " ▁▂▃▄▅▆▇█"


def _bar_part(value: float, top: float, level: int, levels: int) -> str:
    eighths = max(round(8 * levels * value / top), value > 0)  # one mistake never looks like none
    return EIGHTHS[max(0, min(8, eighths - 8 * level))]


def draw_chart(moved: Moved, width: int, height: int) -> list[Line]:
    last, levels = moved.furthest, max(1, height - 2)
    title = ink.heading("corrections per epoch", width)
    room = max(1, width - 7)
    sizes = (factor * 10**power for power in count() for factor in (1, 2, 5))
    per_bar = next(size for size in sizes if size * room >= last.epoch)
    values = moved.history.corrections_per_epoch(last, per_bar)
    top, current = max(values) or 1, (moved.state.epoch - 1) // per_bar
    styles = [ink.CHANGE if index == current else ink.DIM for index in range(len(values))]
    figures = [f"{value:.0f}" for value in values]
    slot = max(2 + max(map(len, figures)), min(6, (width - 1) // max(6, len(values))))
    if per_bar == 1 and slot * len(values) < width:  # room to put each count beside its bar
        thick = 1 if slot < 5 or top > 9 else 2
        lines = [
            ink.line(" ", *(
                ink.line((_bar_part(value, top, level, levels) * thick, style), f"{figure * (not level):{slot - thick}}")
                for value, figure, style in zip(values, figures, styles, strict=True)
            ))
            for level in reversed(range(levels))
        ]  # fmt: skip
        epochs = [
            (f"{epoch + 1:<{slot}}", ink.BOLD if epoch == current else ink.DIM)
            for epoch in range(len(values))
        ]
        return [title, *lines, ink.line(" ", *epochs)]
    thick, scale = min(3, room // len(values)), rounded(top, 2 if top < 100 else 3)
    lines = [
        ink.line(
            f"{scale * (level == levels - 1):>5} ",
            *(
                (_bar_part(value, top, level, levels) * thick, style)
                for value, style in zip(values, styles, strict=True)
            ),
        )
        for level in reversed(range(levels))
    ]
    axis = f"epoch 1 {last.epoch:>{max(0, thick * len(values) - 2)},}"
    return [
        ink.heading("corrections per epoch", width, f"mean of {per_bar:,}" * (per_bar > 1)),
        *lines,
        ink.line((axis, ink.DIM)),
    ]
