"""The main screen under Pilot."""

import re

import pytest
from textual.widgets import DataTable

from tests.support import dataset, naive, problem_from, problem_of
from tests.tui.driving import opened, piloted
from tui.screens.main import KEYS


@piloted
async def test_every_moving_key():
    journey = {
        "j down right": 3, "k": 2, "up": 1, "left left": 0, "n n": 4, "n n n": 8, "N": 6,
        "]": 8, "] ]": 16, "[": 12, "pagedown": 21, "pageup pageup": 3,
        "G": 24, "g": 0, "end j": 24, "home": 0, "colon =18 enter": 18, "colon =3 escape": 18,
    }  # fmt: skip
    async with opened() as user:
        for keys, step in journey.items():
            await user.press(keys)
            assert f"step {step}/24" in user.status, keys


@piloted
async def test_the_table_holds_one_page_and_keeps_rows_that_were_seen():
    async with opened(problem_of("xor", epochs="100000"), at=30_000) as user:
        table = user.app.main.query_one(DataTable)
        assert table.row_count == 9
        assert table.get_row_at(table.cursor_row)[0] == "30000"
        screen = await user.press("k k")
        assert table.get_row_at(table.cursor_row)[0] == "29998"
        assert "30000" in screen
        assert "30001" not in screen


@piloted
async def test_a_flag_is_not_the_same_as_being_right_now():
    async with opened(at=4) as user:
        assert len(re.findall(r"\[ok\] passed +wrong", user.text)) == 2
        assert re.search(r"1 +1 +\[!!\] corrected +right", user.text)


@piloted
async def test_play_runs_to_the_end_and_states_the_result():
    async with opened(play=True) as user:
        assert "playing 4/s" in user.status
        await user.press("space minus")
        assert "paused 2/s" in user.status
        await user.press("+ + + + + space")
        assert "Result: 2*x1 + 1*x2 - 3 = 0" in await user.sees("converged")


@piloted
async def test_carrying_on_past_the_limit():
    async with opened(problem_of(epochs="2")) as user:
        await user.press("G")
        await user.waits_until(lambda: "Press a for epochs 20: it converges" in user.prose)
        assert "limit" in user.status
        await user.press("m")
        assert re.search("step 24/24.*converged", user.status)


@piloted
async def test_a_long_journey_shows_progress_and_escape_stops_it():
    async with opened(problem_of("xor", epochs="1e12"), at=7) as user:
        await user.press("G")
        await user.sees("scanning")
        await user.press("escape j")
        assert re.search("step 8 .*paused", user.status)


@piloted
async def test_help_lists_every_binding():
    async with opened() as user:
        screen = await user.press("f1")
        assert [key.help for key in KEYS if key.help not in screen] == []
        assert "Help" not in await user.press("escape")
        await user.press("q")
        assert user.app.return_code == 0


@piloted
async def test_wide_data_scrolls_sideways_and_plots_distances():
    rows = [[(row * 7 + i * i) % 10 for i in range(30)] for row in range(200)]
    async with opened(problem_of(dataset(rows, [1, -1] * 100)), at=150) as user:
        assert "distance from the line" in user.text
        assert re.search(r"= \d+ passed +! \d+ corrected +· 50 waiting", user.text)
        assert " w1 " in user.app.screen_text()[2]
        await user.press("l l")
        assert " w1 " not in user.app.screen_text()[2]


@piloted
async def test_a_float_run_says_where_it_parts_once_it_is_there():
    problem = problem_of(weights="0.3,-0.1", threshold="0.2", fixed="on", rate="0.1", float="on")
    async with opened(problem, at=7) as user:
        assert "Floats part" not in user.text
        assert "at step 8" in await user.press("j")


@piloted
async def test_float_overflow_ends_with_a_message():
    async with opened(problem_of(float="on", rate="1e308")) as user:
        assert "Floats overflow at step 6" in await user.press("G")
        assert "converged" not in user.text


@piloted
async def test_small_terminals_keep_what_matters_most():
    async with opened(at=18, size=(60, 14)) as user:
        assert all(words in user.text for words in ("step 18", "trace", "net = 2*0"))
        await user.pilot.resize_terminal(20, 5)
        assert "Too small" in await user.press("j")


@piloted
async def test_the_count_of_flags_starts_afresh_with_each_epoch():
    problem = problem_from("moons", rows="20", epochs="3")
    sides = problem.data.sides
    wrong = [y != (sides[row] > 0) for row, _, y, _ in naive(problem)[1]]
    async with opened(problem) as user:
        for step in (20, 27, 60, 33, 5):
            count = sum(wrong[(step - 1) // 20 * 20 : step])
            passed = (step - 1) % 20 + 1 - count
            await user.press(f"colon ={step} enter")
            assert f"= {passed} passed ! {count} corrected" in user.prose, step


@piloted
async def test_an_exercise_with_decimals_shows_every_change_at_80_columns():
    rows = "0.25,1.5:0 -1.25,0.75:1 2.5,-0.45:0"
    async with opened(problem_from(rows, weights="0.3,-0.1", bias="0.2", rate="0.05")) as user:
        lines = (await user.press("j j j")).splitlines()
        assert re.search(r" x1 +x2 +t +w1 +w2 +b +net +y +dw1 +dw2 +db\b", lines[2])
        assert re.search(r"0.3 +-0.1 +0.2 +0.125 +1 +-0.0125 +-0.075 +-0.05\b", lines[3])
        assert "t=1" in user.panel_text("plot")


@pytest.mark.parametrize(("key", "remark"), [("a", "G goes there"), ("m", "its limit"), ("u", "j")])
@piloted
async def test_a_key_that_does_not_apply_yet_says_when_it_does(key, remark):
    async with opened(problem := problem_of()) as user:
        footer = (await user.press(key)).splitlines()[-1]
        assert footer.startswith(f" {key} ")
        assert remark in footer
        assert (user.problem, user.app.player.state.step) == (problem, 0)


@pytest.mark.parametrize("start", [{}, {"weights": "1,1"}], ids=str)
@piloted
async def test_taking_the_advice_lets_one_neuron_learn_xor(start):
    async with opened(problem_of("xor", **start)) as user:
        await user.press("G")
        await user.waits_until(lambda: "features x1*x2: it converges" in user.prose)
        await user.press("a")
        await user.sees("converged")
        assert "*x1*x2" in user.status


@piloted
async def test_taking_the_advice_keeps_the_pocket():
    async with opened(problem_from("line", noise="0.2", epochs="20")) as user:
        await user.press("G")
        await user.waits_until(lambda: "Press a" in user.prose)
        wrong = user.app.player.position().ending.end.wrong
        await user.press("a")
        await user.waits_until(lambda: user.app.player.position().ending)
        assert user.problem.settings.keep == "best"
        assert user.app.player.position().ending.end.wrong < wrong


@piloted
async def test_why_gives_the_margin_and_the_bound_only_where_the_theorem_holds():
    async with opened(at=18) as user:
        await user.press("w")
        await user.sees("widest")
        facts = "margin 0,", "widest 0.353553", "radius 1.73205", "= 51 corrections", "made 11"
        assert [fact for fact in facts if fact not in user.prose] == []
    async with opened(problem_of(weights="5,-5"), at=3) as user:
        await user.press("w")
        assert "corrections at most" not in await user.sees("widest")
