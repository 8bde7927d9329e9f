"""Why XOR's circuit works: two lines in the input plane, then one in the hidden layer's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.base.arrays import Floats
from engine.circuits import Circuit, Unit, fire
from engine.data.gates import gate
from engine.picturing.geometry import Axis, Boundary, View
from engine.picturing.scene import Curve, Points, Scene
from tui.drawing import styled
from tui.drawing.axes import frame_for
from tui.drawing.canvas import Canvas
from tui.drawing.palette import Palette
from tui.drawing.scenes import draw_scene
from tui.drawing.styled import Line

BINARY_TICKS = ((0.0, "0"), (1.0, "1"))


def draw_planes(
    circuit: Circuit, bits: list[int], palette: Palette, braille: bool, size: tuple[int, int]
) -> list[Line]:
    (width, height), inputs = size, gate("xor")
    first, second, output = circuit.neurons
    hidden = [tuple(each.y for each in fire(circuit, row).firings[:2]) for row in inputs.rows]
    current, half = inputs.rows.index(tuple(bits)), width // 2

    def plane(rows: Sequence[Sequence[int]], units: list[Unit], width: int) -> list[Line]:
        names = (name.upper() if units[0] is output else name for name in units[0].inputs)
        frame = frame_for(
            View(*(Axis(name, -0.6, 1.6, BINARY_TICKS) for name in names)), width, height - 2
        )
        lines = [Boundary(tuple(map(float, unit.weights))) for unit in units]
        kinds, wrong = (inputs.side_array > 0).astype(np.int16), np.zeros(len(rows), np.bool_)
        points = Points(np.array(rows, np.float64), kinds, kinds, wrong)

        def all_fire(x: Any, y: Any) -> Floats:
            least = np.min([line.at(x, y) for line in lines], axis=0)
            return np.stack([-least, least])

        curves = [Curve(line.at, "present") for line in lines]
        scene = Scene(frame.view, "", "01", points, regions=all_fire, fires=True, curves=curves)
        drawing = draw_scene(scene, Canvas(frame.view, frame.width, frame.height, braille), palette)
        return frame.around(drawing.canvas.lines(drawing.ring(current, points, palette, False)))

    left = [
        styled.heading("inputs: it takes two lines", half),
        *plane(inputs.rows, [first, second], half),
        styled.line((f" {first.gate} and {second.gate} both fire between them", styled.DIM)),
    ]
    right = [
        styled.heading("hidden layer: one line will do", width - half - 1),
        *plane(hidden, [output], width - half - 1),
        styled.line((f" both * land on (1,1); {output.gate} cuts it off", styled.DIM)),
    ]
    return styled.beside(left, right, half, height)
