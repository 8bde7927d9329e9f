"""Layers and networks in the app."""

import shlex

import pytest

from engine.playback.player import WHOLE_RUN, Player
from tests.support import problem_from
from tests.tui.driving import opened, piloted
from tui.cli.edits import way_back

NEGNEVITSKY = {"hidden": "2", "weights": "0.5,0.4;0.9,1;-1.2,1.1", "threshold": "0.8,-0.1,0.3"}


@piloted
async def test_xors_ending_is_one_key_from_a_network_that_learns_it():
    async with opened(problem_from("xor")) as user:
        await user.press("G")
        await user.sees("Press H")
        assert "cross" in user.prose
        assert "2-2-1 sigmoid" in await user.press("H")
        await user.press("G")
        await user.sees("converged")
        assert user.panel_text("flags").count("right") == 4


@piloted
async def test_a_smooth_run_is_paced_by_its_length_until_a_speed_is_chosen():
    player = Player(problem_from("xor", hidden="2"), at=10**6)
    assert player.state.step / player.speed == pytest.approx(WHOLE_RUN, rel=0.1)
    player.change_speed(-1)
    assert player.speed == 100
    player.load(problem_from("and"))
    assert player.speed == 100


@piloted
async def test_a_step_reads_forward_and_then_backward_with_the_books_numbers():
    async with opened(problem_from("1,1:0", rate="0.1", **NEGNEVITSKY)) as user:
        await user.press("j")
        lines = user.panel_text("explanation").splitlines()
        ends = [
            "h1 = 0.525",
            "h2 = 0.881",
            "y = 0.51",
            "Backward",
            "= -0.127",
            "= 0.038",
            "= -0.015",
        ]
        assert all(end in line for end, line in zip(ends, lines[1:], strict=True)), lines
        assert "0.524979187479" in await user.press("w")


@piloted
async def test_every_column_of_a_network_can_be_reached():
    async with opened(problem_from("xor", hidden="2"), at=3) as user:
        titles = set()
        for _ in range(12):
            titles |= set(user.text.splitlines()[2].replace("│", " ").split())
            await user.press("l")
        assert {"h1", "y", "e_o", "e_h2", "net_h1", "w1_h1", "th_o", "dth_o"} <= titles


@piloted
async def test_many_neurons_become_a_table_with_the_outputs_in_it():
    async with opened(problem_from("blobs", "a,b,c", hidden="30"), at=1) as user:
        header = user.panel_text("explanation").splitlines()[1].split()
        assert (header[0], header[-4:]) == ("h1", ["c1", "c2", "c3", "…"])


@piloted
async def test_the_dialog_keeps_networks_out_of_sight_until_asked():
    async with opened() as user:
        assert "hidden" not in await user.press("s")
        await user.choose("more neurons")
        assert "activation" in await user.press("right")
        await user.choose("hidden")
        assert "2-3-1 sigmoid" in await user.press("=3 enter")


@pytest.mark.parametrize(
    ("word", "typed", "keys"),
    [
        ("0,0:a 2,1:b 1,3:c", {}, "f =4,4:c enter"),
        ("0.05,0.1:0.01,0.99", {"hidden": "2", "epochs": "9"}, "=1,2:0.5,0.25 enter"),
        ("1:0.5 2:1.5", {"activation": "linear", "rate": "0.1"}, "=3:2.5 enter"),
    ],
)
@piloted
async def test_edited_classes_and_values_reopen_as_the_same_run(perceptron, word, typed, keys):
    async with opened(problem_from(word, **typed)) as user:
        await user.press(f"d {keys} escape G")
        await user.waits_until(lambda: user.app.player.at_end)
        problem, state = user.problem, user.app.player.state
    assert len(problem.rows) == word.count(":") + 1
    words = shlex.split(way_back(problem, 0)[-1])[1:-2]
    again = perceptron(shlex.join(["train", *words, "--format", "json"])).json
    assert (again["steps"], again["corrections"]) == (state.step, state.corrections)


@piloted
async def test_scrolling_a_hidden_trace_leaves_its_page_whole():
    async with opened(problem_from("xor", hidden="2")) as user:
        await user.press("j v l j j j v")
        assert user.app.main.table.row_count >= 4
        assert ">!" in user.text
