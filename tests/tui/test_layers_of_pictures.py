"""Each moment shows few layers, and the slides of a lecture are one command each."""

import csv
import re
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from PIL import Image
from sklearn.svm import SVC

from engine.learning.run import Run
from engine.picturing.choice import Choice
from engine.picturing.scene import Subject, build_scene
from engine.picturing.spaces import space_for
from engine.playback.history import History
from tests.support import problem_from, problems, write_rows
from tests.tui.driving import opened, piloted


def texts_in(path):
    return [node.text for node in ElementTree.parse(path).iter() if node.tag.endswith("}text")]


@given(problems(every_rule=True))
def test_counts_are_those_of_the_trace(problem):
    run = Run(problem)
    last = run.finish().state.step
    by_row = Counter(step.row for step in run.corrections(1, last))
    assert run.corrections_by_row(last) == [by_row[row] for row in range(len(problem.rows))]


def test_the_margin_is_that_of_a_support_vector_machine():
    problem = problem_from("blobs", seed="3")
    space, weights = space_for(problem), problem.weights(Run(problem).finish().state.w)
    subject = Subject(problem, weights, choice=Choice(frozenset({"margin"})))
    scene = build_scene(subject, space, space.view([]), 1.3)
    machine = SVC(kernel="linear", C=1e9, tol=1e-9).fit(space.points, problem.data.sides)
    assert scene.marked == sorted(machine.support_)
    spots = np.random.default_rng(0).uniform(-2, 2, (500, 2))
    assert ((scene.band(*spots.T) > 0) == (np.abs(machine.decision_function(spots)) < 1)).all()


@pytest.mark.parametrize("word", ["and", "or", "xor", "blobs", "moons", "'3,3:1 4,3:1 1,1:0'"])
@pytest.mark.parametrize("aspect", [0.6, 1, 1.3, 2, 3.5])
def test_the_data_fills_half_of_each_axis(word, aspect):
    problem = problem_from(word.strip("'"))
    space = space_for(problem)
    view = space.to_scale(space.view(History(Run(problem)).opening_lines()), aspect)
    assert (np.ptp(space.points, axis=0) >= [axis.span / 2 for axis in view]).all()


@piloted
async def test_a_proof_among_many_rows_is_drawn_on_request():
    async with opened(problem_from("rings")) as user:
        await user.press("G v")
        assert "in conflict" not in await user.sees("w for the proof")
        assert "in conflict" in await user.press("3")


@piloted
async def test_the_pocket_is_the_picture_at_the_end():
    async with opened(problem_from("line", noise="0.1", keep="best"), size=(120, 40)) as user:
        await user.press("G")
        await user.sees("4 of 40 wrong")
        assert "the pocket: 4 wrong" in user.panel_text("flags")
        line = re.search(r"The pocket: (.*? = 0)", user.prose)[1]
        assert f"pocket: {line}" in user.status
        assert "these weights: 7 wrong" in await user.press("u")


@piloted
async def test_the_update_has_its_offset_and_gives_way_when_nothing_moves():
    async with opened() as user:
        await user.press("v j")
        assert re.search(
            r"old change new\s+w1( +0){3}\s+w2( +0){3}\s+theta +0 +\+1 +1",
            user.panel_text("update"),
        )
        assert "the update ─" not in await user.press("j")
        assert "b braille" in user.text


@pytest.mark.parametrize(("at_zero", "said"), [("fire", "y = 1"), ("silent", "y = 0")])
@piloted
async def test_an_ending_says_which_side_the_line_is_on(at_zero, said):
    async with opened(problem_from("and", at_zero=at_zero)) as user:
        assert f"On the line, {said}." in await user.press("G")


@pytest.mark.parametrize("key", ["a", "H"])
@piloted
async def test_advice_for_xor_does_not_follow_to_and(key):
    async with opened(problem_from("xor", rate="0.5")) as user:
        await user.press("G")
        await user.sees("Press H")
        await user.press(f"{key} o =and enter")
        assert user.problem.settings == problem_from("and", rate="0.5").settings


@pytest.mark.parametrize(
    ("line", "wanted", "unwanted"),
    [
        ("plot and --at 7 --show update", {"old w", "new w", "theta", "this step's row"}, set()),
        (
            "plot and --hide history",
            {"2*x1 + 1*x2 - 3 = 0", "on the line, y = 1"},
            {"the line after correction n"},
        ),
        ("plot line", {"fires"}, {"the line after correction n"}),
        ("plot line --show history", {"the line after correction n"}, set()),
        (
            "plot and --show margin",
            {"the widest line", "the widest margin, 0.354", "touches it", "4×"},
            set(),
        ),
        ("plot moons --show margin", {"not separable, so no margin"}, {"touches it"}),
        (
            "plot or --show curve --title '$5 <b>' --axes a,b",
            {"$5 <b>", "a", "x1 is across, x2 up", "epoch"},
            set(),
        ),
        ("sweep line --noise 0.1 --vary keep=last,best --show curve", {"rows wrong"}, set()),
        ("sweep and --update adaline --vary rate=0.1,3", {"rate=0.1", "rate=3 (diverged)"}, set()),
    ],
)
def test_a_slide_is_one_command(perceptron, line, wanted, unwanted):
    assert perceptron(f"{line} -o slide.svg").status == 0
    texts = set(texts_in("slide.svg"))
    assert (wanted - texts, unwanted & texts) == (set(), set())


def test_a_name_with_a_space_is_never_a_factor(perceptron):
    write_rows("plain.csv", [(1.5, 2), (3, 0.5), (4, 4)], [0, 1, 1])
    perceptron("plot plain.csv -o f.svg")
    assert {"column 1", "x1 is across, x2 up"} <= {*texts_in("f.svg")}
    assert (
        "*column" not in Path("f.svg").read_text() + perceptron("train plain.csv --standardize").out
    )


def test_an_animation_is_wide_enough_for_a_slide(perceptron):
    perceptron("plot or -o run.gif")
    with Image.open("run.gif") as gif:
        assert (gif.width >= 1280, gif.n_frames > 4) == (True, True)


@pytest.mark.parametrize(
    "line",
    [
        "plot majority --show margin",
        "plot --axes a",
        "plot --at 0 --show update -o f.png",
        "sweep --title x",
    ],
)
def test_what_cannot_be_drawn_is_refused(perceptron, line):
    assert perceptron(line).status == 2


def test_adalines_squared_error_is_traced_and_checked(perceptron):
    flags = "and --update adaline --rate 0.1 --epochs 2"
    perceptron(f"trace {flags} --squared-error -o t.csv")
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    squares = [float(row["error"]) ** 2 for row in rows]
    assert [float(row["squared_error"]) for row in rows] == pytest.approx(squares)
    assert float(rows[-1]["epoch_error"]) == pytest.approx(sum(squares[4:]))
    assert perceptron(f"check t.csv {flags}").status == 0


def test_a_sweeps_rows_hold_what_train_gives(perceptron):
    flags = "and --update adaline --bias 0 --epochs 9"
    (row,) = csv.DictReader(
        perceptron(f"sweep {flags} --vary rate=0.2 --format csv").out.splitlines()
    )
    trained = perceptron(f"train {flags} --rate 0.2 --format json").json
    expected = [*trained["weights"], trained["bias"], trained["squared_error"]]
    assert [float(row[name]) for name in ("w1", "w2", "b", "loss")] == [*map(float, expected)]
