"""What the plot shows as a run is stepped through, zoomed, flipped and enlarged."""

import re
from pathlib import Path

import pytest

from engine.picturing.scene import Subject
from tests.support import problem_from, problem_of
from tests.tui.driving import opened, piloted
from tui.drawing.palette import TINTED
from tui.terminal.charset import Charset
from tui.widgets.plot import Plotter

SIZES = [(80, 24), (120, 40)]


def picture(user):
    """The lines between the title and the horizontal axis."""
    lines = user.panel("plot")[1:]
    return lines[: next(y for y, line in enumerate(lines) if any("└" in p.text for p in line))]


def drawn(user):
    return "\n".join("".join(part.text for part in line) for line in picture(user))


def in_red(user):
    parts = (part for line in picture(user) for part in line if part.style)
    return "".join(part.text for part in parts if part.style.bgcolor == TINTED.wrong.bgcolor)


def axes(user):
    return re.findall(r"(?m)^.*?[┤│]|└.*", user.panel_text("plot"))


@pytest.mark.parametrize(
    ("step", "title"), [(0, "no line: all fires"), (3, "no line: nothing fires"), (18, "boundary")]
)
@piloted
async def test_the_title_says_what_is_so(step, title):
    async with opened(at=step) as user:
        assert title in user.text


@piloted
async def test_the_view_holds_still_and_points_to_a_line_that_leaves_it():
    async with opened() as user:
        at_first, pointed = axes(user), 0
        for _ in range(11):
            await user.press("n")
            assert axes(user) == at_first
            pointed += "line is" in user.panel_text("plot")
        assert 0 < pointed <= 2


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize("large", [False, True])
@piloted
async def test_a_tick_is_level_with_the_points_that_have_its_value(size, large):
    async with opened(at=18, size=size, large_plot=large) as user:
        assert re.search(r" 0┤.*o.*o", drawn(user)), drawn(user)
        assert re.search(r" 1┤.*o.*\*", drawn(user)), drawn(user)


@piloted
async def test_red_is_for_wrong_rows_alone():
    async with opened() as user:
        assert in_red(user) == "ooo"
        await user.press("G")
        assert in_red(user) == ""
        await user.press("v")
        assert in_red(user) == ""


@piloted
async def test_u_flips_between_before_and_after_the_update_and_says_which():
    async with opened(at=18, size=(120, 40)) as user:
        after = user.text
        assert "after the update" in after
        assert (in_red(user), "." in drawn(user).replace(".5", "")) == ("[]", True)
        await user.press("u")
        assert re.search(r"2\*x1 \+ 2\*x2 - 2 = 0 +before the update", user.status)
        assert "after the update" not in user.text
        assert in_red(user).count("o") == 2
        assert await user.press("u") == after


@piloted
async def test_zooming_in_and_out():
    async with opened(at=18) as user:
        plain, ticks = user.text, axes(user)
        assert "zoom 2.6x" in await user.press("z z")
        assert "[o]" in drawn(user)
        assert axes(user) != ticks
        assert await user.press("Z Z") == plain
        assert "zoom 0.62x" in await user.press("Z")


@piloted
async def test_v_gives_the_plot_the_screen_and_the_keys_still_move():
    async with opened(at=17) as user:
        screen = await user.press("v j")
        assert "trace" not in screen
        assert "new w" in user.panel_text("update")
        sums = "w2 2 -1 1", "theta 2 +1 3", "net = 2*0 + 2*1 - 2 = 0"
        assert [each for each in sums if each not in user.prose] == []
        assert "trace" in await user.press("v")
        assert "step 18" in user.status


@piloted
async def test_the_proof_is_drawn_over_the_data_and_the_learned_line():
    async with opened(problem_from("0,0:0 0,2:1 2,0:1 2,2:0 3,3:0 -1,3:1"), size=(120, 40)) as user:
        await user.press("G")
        await user.sees("no line can work")
        text = drawn(user)
        assert (text.count("*"), text.count("o")) == (3, 3)
        assert len(re.findall(r"\( *[*o] *\)", text)) in (3, 4)
        strokes = [part for line in picture(user) for part in line if set(part.text) & set("\\/|_")]
        inks = {part.style.color for part in strokes}
        assert TINTED.present.color in inks
        assert inks & {ink.color for ink in TINTED.inks}


@pytest.mark.parametrize(
    ("weights", "bias", "title", "pointer"),
    [
        ("1,0", "-900", "off to the right", "line >"),
        ("1,0", "900", "off to the left", "< line"),
        ("0,1", "-900", "above", "line ^"),
        ("1,1", "900", "below left", "<v line"),
    ],
)
@piloted
async def test_the_pointer_to_a_far_line_hides_no_label_or_point(weights, bias, title, pointer):
    rows = (f"{4 + i % 4},{2 + i // 4},{i % 2}" for i in range(12))
    Path("d.csv").write_text("\n".join(["sepal length,petal width,class", *rows]))
    async with opened(problem_from("d.csv", weights=weights, bias=bias, rate="1e-6")) as user:
        text = user.panel_text("plot")
        wanted = f"line is {title}", pointer, "sepal", "petal", "4┤", "2┤"
        assert [each for each in wanted if each not in text] == []
        assert (drawn(user).count("*"), drawn(user).count("o")) == (6, 6)


@piloted
async def test_braille():
    async with opened(at=18) as user:
        assert re.search("[\u2801-\u28ff]", await user.press("b"))
        assert (await user.press("b")).count("\\") > 5
    async with opened(at=18, charset=Charset(True, False)) as user:
        assert "Braille needs" in await user.press("b")


@pytest.mark.parametrize("colours", [16, 0])
@piloted
async def test_without_tints_the_firing_side_is_shaded(colours):
    problem = problem_of(weights="1,0", threshold="0.5")
    async with opened(problem, charset=Charset(colours=colours)) as user:
        for line in drawn(user).splitlines():
            silent, fires = line.split("|")
            assert (":" in silent, ":" in fires) == (False, True)


@pytest.mark.parametrize("colours", [256, 16, 0])
@piloted
async def test_every_class_is_in_the_legend_and_its_region_can_be_told(colours):
    problem = problem_from("blobs", classes="a,b,c,d,e,f,g,h,i,j")
    async with opened(problem, at=400, charset=Charset(colours=colours)) as user:
        legend = re.findall(r" (\S) ([a-j])\b", user.panel_text("plot").split("└")[1])
        assert [name for _, name in legend] == list("abcdefghij")
        await user.press("v")
        assert all(mark in drawn(user) for mark, _ in legend)
        named = len(re.findall(":[a-j]:", drawn(user)))  # a sliver has no room for its name
        assert named == 0 if colours == 256 else named >= 8


@piloted
async def test_a_network_shows_its_hidden_lines_its_loss_and_its_hidden_plane():
    async with opened(problem_of("xor", hidden="2"), at=3412) as user:
        await user.sees("converged")
        assert {"h1", "h2"} <= {*re.findall(r"h\d", drawn(user))}
        assert re.search(r"loss +[▁-█]+ 0\.013", user.panel_text("chart"))
        assert "the hidden plane" in await user.press("v")
        at_the_end = user.panel_text("hidden")
        await user.press("g")
        assert user.panel_text("hidden") != at_the_end


@pytest.mark.parametrize(
    ("data", "typed"),
    [
        ("0:a 1:a 2:b 5:c", {"classes": "a,b,c,d"}),
        ("blobs", {"classes": "a,b,c", "dimensions": "4", "test": "9", "keep": "best"}),
        ("1,1:0,0 -1,2:1,0 -1,-1:1,1", {}),
        ("0.05,0.1:0.01,0.99", {"hidden": "2", "epochs": "3"}),
        ("0:0.5 1:1.4 2:2.6", {"activation": "linear", "rate": "100"}),
        ("xor", {"hidden": "2", "activation": "relu,linear", "rate": "50"}),
        ("majority", {"hidden": "2", "epochs": "3", "batch": "on"}),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
@piloted
async def test_every_shape_has_a_picture_on_every_screen(data, typed):
    async with opened(problem_from(data, **typed)) as user:
        for keys in ("j", "G", "v z b", "v d f", "escape"):
            assert "└" in await user.press(keys)


@pytest.mark.parametrize("typed", [{"hidden": "2"}, {"multiclass": "argmax"}], ids=str)
def test_a_concealed_picture_is_the_same_for_any_weights(typed):
    problem, plotter = problem_of("majority", **typed), Plotter(256)
    plotter.aim(problem, [])
    pictures = [
        plotter.draw(Subject(problem, tuple(w), conceals=True), None, (60, 20))
        for w in (range(len(problem.start.w)), range(0, -len(problem.start.w), -1))
    ]
    assert pictures[0] == pictures[1]
