"""The plot never misplaces a point, whatever the data, the weights and the size."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data.dataset import typed_points
from engine.learning.forward import answer_rows
from engine.learning.run import Run
from engine.learning.state import Until
from engine.picturing.scene import Points, Subject, build_scene
from engine.picturing.spaces import HiddenPlane, space_for
from tests.support import dataset, naive_answer, problem_from, problem_of, tenths
from tui.drawing.canvas import Canvas
from tui.drawing.palette import TINTED
from tui.drawing.scenes import MARKS, draw_scene

PAPERS = {1: TINTED.fires, 0: TINTED.silent, None: TINTED.undecided}
KINDS = {
    "plane": (2, {}),
    "silent at zero": (2, {"at_zero": "silent"}),
    "number line": (1, {}),
    "distances": (4, {}),
    "product": (2, {"features": "x1*x2"}),
    "quadratic": (2, {"features": "quadratic"}),
    "standardized": (2, {"standardize": "on"}),
    "adaline": (2, {"update": "adaline"}),
    "band": (2, {"band": "1"}),
}


def cells_of(canvas):
    """Each cell's character and style, by row from the bottom and then by column."""
    lines = reversed(canvas.lines())
    return [[(each, part.style) for part in line for each in part.text] for line in lines]


def problem_for(kind, rows):
    """The rows are in tenths, and their classes alternate."""
    sides = [(-1) ** row for row in range(len(rows))]
    return problem_of(dataset(rows, sides, places=1), **KINDS[kind][1])


def assert_truthful(problem, weights, size):
    *w, b = weights
    if problem.in_floats:
        weights = tuple(map(float, weights))
    space = space_for(problem)
    view = space.view([weights])
    scene = build_scene(Subject(problem, weights), space, view, size[0] / size[1] / 2)
    drawing = draw_scene(scene, Canvas(view, *size), TINTED)
    bare = scene._replace(points=Points(*(each[:0] for each in scene.points)))
    marks = cells_of(drawing.canvas)
    beneath = cells_of(draw_scene(bare, Canvas(view, *size), TINTED).canvas)

    assert drawing.shown.all()
    for row, (column, level) in enumerate(zip(*drawing.cells, strict=True)):
        _, y = naive_answer(w, b, [*map(Fraction, problem.data.x(row))], problem.settings)
        character, style = beneath[level][column]
        assert character in "\\/|-_" or style.bgcolor == PAPERS[y].bgcolor, row
        is_high = problem.data.sides[row] > 0
        assert marks[level][column][0] in ("*#" if is_high else "o#")
        assert scene.points.wrong[row] == (y != is_high)
        if y != is_high:
            assert marks[level][column][1].bgcolor == TINTED.wrong.bgcolor


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=40)
@given(data=st.data(), size=st.tuples(st.integers(18, 70), st.integers(8, 30)))
def test_every_point_lies_in_its_region_or_on_the_line(kind, data, size):
    points = st.tuples(*[st.integers(-20, 20)] * KINDS[kind][0])
    problem = problem_for(kind, data.draw(st.lists(points, min_size=2, max_size=12, unique=True)))
    assert_truthful(problem, data.draw(st.tuples(*[tenths] * (problem.width + 1))), size)


@pytest.mark.parametrize(
    ("kind", "rows", "weights", "size"),
    [
        ("plane", [(0, -6), (18, -19)], "-2 -2 -0.2", (18, 8)),
        ("silent at zero", [(0, 0), (0, 1)], "-0.1 0 0", (18, 8)),
        ("distances", [(0, 0, 0, 0), (0, 0, 0, 1)], "0 0 0 0.1 0", (18, 8)),
        ("product", [(0, 0), (-12, -10)], "0.1 0.1 0.1 0.1", (18, 9)),
        ("band", [(0, 0), (1, 0)], "0 0.1 1", (18, 8)),
    ],
)
def test_a_point_at_the_tie(kind, rows, weights, size):
    assert_truthful(problem_for(kind, rows), tuple(map(Fraction, weights.split())), size)


HAGAN = "1,1:0,0 1,2:0,0 2,-1:0,1 2,0:0,1 -1,2:1,0 -2,1:1,0 -1,-1:1,1"
LAYERS = [
    ("blobs", {"classes": "a,b,c"}),
    ("blobs", {"classes": "a,b,c,d,e,f,g,h,i,j", "tie": "last"}),
    ("blobs", {"classes": "a,b,c", "features": "quadratic", "standardize": "on"}),
    ("blobs", {"classes": "a,b,c", "update": "adaline", "rate": "0.01"}),
    ("blobs", {"classes": "a,b,c", "activation": "softmax", "hidden": "3"}),
    ("0:a 1:a 2:b 5:c", {"classes": "a,b,c,d"}),
    (HAGAN, {}),
    ("and", {"multiclass": "argmax"}),
    ("and", {"activation": "tanh", "rate": "0.1"}),
    ("xor", {"hidden": "2"}),
    ("xor", {"hidden": "2", "bipolar": "on", "features": "x1*x2"}),
]


def weights_at(problem, step):
    return problem.weights(Run(problem).state(Until(step)).w)


@pytest.mark.parametrize("step", [0, 3, 3000])
@pytest.mark.parametrize(("data", "typed"), LAYERS, ids=str)
def test_each_cell_has_the_tint_of_the_class_that_it_would_be_given(data, typed, step):
    problem = problem_from(data, **typed)
    weights, space = weights_at(problem, step), space_for(problem)
    view = space.view([])
    scene = build_scene(Subject(problem, weights), space, view, 1)
    bare = scene._replace(points=Points(*(each[:0] for each in scene.points)))
    canvas = draw_scene(bare, Canvas(view, 41, 17), TINTED).canvas
    centres = canvas.sample(np.broadcast_arrays)[: problem.given.width]
    spots = [
        [Fraction(f"{x:.9f}") for x in each]
        for each in np.dstack(centres).reshape(-1, len(centres))
    ]
    rows = typed_points(spots, [0] * len(spots), problem.given)
    sides = answer_rows(problem, weights, problem.encoding.apply(rows)).sides
    papers = [TINTED.paper(kind, scene.fires) for kind in range(len(scene.classes))]
    wanted = problem.data.by_side(papers, TINTED.undecided)
    cells = [cell for line in cells_of(canvas) for cell in line]
    off_lines = [pair for pair in zip(cells, sides, strict=True) if pair[0][0] == " "]
    assert len(off_lines) > len(cells) / 2
    assert all(style.bgcolor == wanted[side].bgcolor for (_, style), side in off_lines)


def test_a_border_lies_between_any_two_tints_however_sharp_the_network():
    weights = "900,900;900,900;900,-900"
    problem = problem_of("xor", hidden="2", weights=weights, threshold="400,1400,450")
    space = space_for(problem)
    scene = build_scene(Subject(problem, weights_at(problem, 0)), space, space.view([]), 1)
    scene = scene._replace(curves=scene.curves[-1:])
    lines = cells_of(draw_scene(scene, Canvas(scene.view, 60, 12), TINTED).canvas)
    changes = [
        below[0] + above[0]
        for column in zip(*lines, strict=True)
        for below, above in pairwise(column)
        if below[1].bgcolor != above[1].bgcolor
    ]
    assert (len(changes) > 60, "  " in changes) == (True, False)


def test_ten_classes_look_different():
    for looks in (MARKS, TINTED.inks, TINTED.papers):
        assert len(set(looks)) == 10


@pytest.mark.parametrize(("step", "parted"), [(8, False), (10**6, True)])
def test_the_hidden_plane_has_each_row_at_its_hidden_outputs(step, parted):
    problem = problem_of("xor", hidden="2")
    weights, space = weights_at(problem, step), HiddenPlane(problem)
    scene = build_scene(Subject(problem, weights), space, space.view([weights]), 1)
    answers, places = answer_rows(problem, weights, problem.data), scene.points.places
    assert places == pytest.approx(answers.outputs[:2].T)
    assert scene.curves[-1].field(*places.T)[0] == pytest.approx(answers.nets[2])
    assert (scene.regions(*places.T).argmax(axis=0).tolist() == [0, 1, 1, 0]) == parted


def test_with_more_inputs_the_wrong_rows_are_those_whose_class_is_behind():
    problem = problem_from("blobs", classes="a,b,c,d", dimensions="5")
    space = space_for(problem)
    points = build_scene(Subject(problem, weights_at(problem, 6)), space, space.view([]), 1).points
    lead = points.places[:, 0]
    assert (lead.min() < 0 < lead.max(), np.abs(lead).max()) == (True, 1)
    assert (points.wrong == (lead < 0))[lead != 0].all()


@pytest.mark.parametrize("size", ["1e300", "1e-300"])
def test_rows_of_any_size_lie_in_their_own_regions(size):
    problem = problem_from(f"{size},0:a 0,{size}:b -{size},-{size}:c")
    weights = tuple(w * Fraction(size) for w in (1, 0, 0, 0, 1, 0, -1, -1, 0))
    space = space_for(problem)
    scene = build_scene(Subject(problem, weights), space, space.view([]), 1)
    assert (scene.regions(*scene.points.places.T) > 0).tolist() == np.eye(3).tolist()
