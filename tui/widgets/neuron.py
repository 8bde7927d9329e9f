"""One hand-set neuron: its diagram, and what it makes of each pattern."""

from contextlib import suppress
from itertools import islice

from engine.base.errors import InputError
from engine.base.numbers import brief
from engine.data.dataset import numbered_inputs
from engine.explaining.columns import cell_text
from engine.explaining.evaluation import Evaluated, evaluate
from engine.learning.problem import Problem
from engine.learning.settings import Settings
from engine.learning.worksheet import Wording
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.widgets.flags import LISTED_INPUTS

VERDICT_WIDTH = 7


def draw_neuron(settings: Settings, values: list[str], picked: int, room: int) -> list[Line]:
    """`values` are the weights and then the offset, which is drawn as the weight of 1 or -1."""
    inputs = [*numbered_inputs(len(values) - 1), str(settings.notation.sign)]
    names = [*(f"w{number}" for number in range(1, len(values))), settings.notation.name]
    rows: list[Line] = []
    wire, stub = ("──", styled.DIM), ("─", styled.DIM)
    shown = styled.window(range(len(values)), picked, room)
    for index in shown:
        box = styled.choice(f"{names[index]:5} {values[index]:>8} ", index == picked, styled.BOLD)
        if rows and 2 * len(shown) <= room + 1:
            rows.append([])
        rows.append(styled.line(f" {inputs[index]:>4} ", wire, box, wire))
    return styled.gather(rows, styled.line(stub, "(net)", stub, "fire?", ("─›", styled.DIM), " y"))


def draw_patterns(problem: Problem, width: int, height: int) -> list[Line]:
    rows: list[Evaluated] = []
    few, weights = problem.width <= LISTED_INPUTS, problem.weights(problem.start.w)
    with suppress(InputError):  # a float net that overflows
        rows += islice(evaluate(problem, weights, problem.data), max(0, height - 2))
    table = [[*(numbered_inputs(problem.width) if few else ["row"]), "t", "", "net", "y"]]
    for number, row in enumerate(rows, 1):
        inputs = [brief(x, 6) for x in problem.data.x(row.row)] if few else [str(number)]
        given = problem.pattern(number - 1) | {"w": problem.written(problem.start.w)}
        total = Wording(problem.worksheet, given, most=LISTED_INPUTS).formula("net")
        t, y = map(cell_text, (*row.t, *row.y))
        table.append([*inputs, t, f"{total} =", brief(row.nets[0], 8), y])
    without_sums = [[*cells[:-3], *cells[-2:]] for cells in table]
    for layout in ((table, 2), (table, 1), (without_sums, 2), (without_sums, 1)):
        header, *texts = styled.tabulate(*layout)
        if len(header) + VERDICT_WIDTH < width:
            break
    hidden = len(problem.rows) - len(rows)
    lines = [styled.heading("patterns", width, f"and {hidden:,} more" if hidden else "")]
    lines.append(styled.line((f" {header}", styled.BOLD)))
    for text, row in zip(texts, rows, strict=True):
        verdict = ("wrong", styled.BAD) if row.is_wrong else ("ok", styled.GOOD)
        lines.append(styled.line(f" {text} ", verdict))
    return lines
