"""Where each panel goes. A larger terminal gives the plot more; a smaller one drops panels."""

from collections.abc import Container

from textual.geometry import Region, Size

from engine.learning.problem import Problem
from tui.widgets.trace_columns import TraceColumns

SMALLEST = Size(30, 8)
NARROWEST_PLOT, NARROWEST_TRACE = 26, 44
TALL = 32


def arrange(
    size: Size, problem: Problem, trace: TraceColumns, large: Container[str] | None
) -> dict[str, Region]:
    """`large` has the panels that go with the large plot; None gives the usual screen."""
    width, height = size
    if width < SMALLEST.width or height < SMALLEST.height:
        return {"too-small": size.region}
    words = 6 if height >= TALL else 5 if height >= 16 else 3
    if not problem.is_perceptron and height >= (24 if large is None else TALL):
        words = 8  # a line for each of three neurons, forward and back
    regions = _stack(size.region, status=1, middle=None, explanation=words, keys=1)
    middle = regions.pop("middle")
    if large is None:
        return regions | _arrange_middle(middle, height, problem, trace)
    return regions | _arrange_large(middle, large)


def _arrange_large(room: Region, panels: Container[str]) -> dict[str, Region]:
    is_roomy = room.height >= 12
    heights = {"chart": 6 if room.height >= 24 else 4, "layers": 1}
    below = {name: height for name, height in heights.items() if name in panels and is_roomy}
    regions = _stack(room, plot=None, **below)
    for name, width in {"update": max(26, room.width // 4), "hidden": room.width // 2}.items():
        if name in panels and room.width >= 76 and is_roomy:
            left, right = _split(regions["plot"], room.width - 1 - width)
            regions |= {"plot": left, "divider": right["divider"], name: right["plot"]}
    return regions


def _arrange_middle(
    room: Region, height: int, problem: Problem, trace: TraceColumns
) -> dict[str, Region]:
    rows, is_tall = len(problem.rows), height >= TALL
    flags = min(rows + 2, 10 if rows <= 16 else 6) if is_tall else min(rows + 2, 6)
    flags, chart = flags if height >= 20 else 0, (6 if is_tall else 4) if height >= 22 else 0
    if room.width < 66 or height < 13:
        return _stack(room, trace=None, flags=flags)
    widest = room.width - 1 - NARROWEST_PLOT
    if problem.is_perceptron and problem.width <= 2 and not trace.fits(widest) and chart:
        # Decimals need the whole width, so the trace goes on top.
        top, below = room.split_horizontal(max(6, room.height - max(11, flags + chart)))
        left, right = _split(below, min(widest, NARROWEST_TRACE))
        return {"trace": top, **_stack(left, flags=None, chart=chart), **right}
    usual, most = max(49, room.width * 2 // 5 + 2), min(widest, room.width * 7 // 10)
    left, right = _split(room, min(widest, max(NARROWEST_TRACE, trace.natural_width(usual, most))))
    if is_tall:
        return {**_stack(left, trace=None, flags=flags, chart=chart), **right}
    right |= _stack(right["plot"], plot=None, chart=chart)
    return _stack(left, trace=None, flags=flags) | right


def _split(room: Region, left_width: int) -> tuple[Region, dict[str, Region]]:
    left, rest = room.split_vertical(left_width)
    divider, plot = rest.split_vertical(1)
    return left, {"divider": divider, "plot": plot}


def _stack(room: Region, **heights: int | None) -> dict[str, Region]:
    """From the top down. The panel with no height takes what is left."""
    rest, regions, y = room.height - sum(filter(None, heights.values())), {}, room.y
    for name, wanted in heights.items():
        if height := rest if wanted is None else wanted:
            regions[name] = Region(room.x, y, room.width, height)
            y += height
    return regions
