"""Moving about in a run, and the player's events."""

import asyncio
import dataclasses
import threading
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine.learning.run
from engine.learning.keeping import result
from engine.learning.run import Run
from engine.learning.state import NEVER, Until
from engine.learning.trainer import Trainer
from engine.playback.events import Moved, Progressed
from engine.playback.history import History
from engine.playback.player import Player
from engine.proofs.ending import conclude
from tests.support import dataset, finished, problem_of, problems, run_of

MOVES = st.tuples(st.sampled_from("jn]N[:G"), st.integers(-9, 90))


def expected_step(move, amount, at, states):
    """Where a move should land, from the states met by stepping from the start."""
    last = len(states) - 1
    corrections = [
        n for n in range(1, last + 1) if states[n].corrections > states[n - 1].corrections
    ]
    epoch_ends = [n for n in range(1, last) if states[n + 1].epoch > states[n].epoch]
    stops = corrections if move in "nN" else epoch_ends
    if move in "n]":
        return min((n for n in stops if n > at), default=last)
    if move in "N[":
        return max((n for n in stops if n < at), default=0)
    return max(0, min(last, {"j": at + amount, ":": abs(amount), "G": last}[move]))


@given(
    problems(st.integers(1, 40), every_rule=True),
    st.lists(MOVES, max_size=25),
)
def test_any_moves_land_where_stepping_from_the_start_does(problem, moves):
    states = [Run(problem).trainer.start, *(step.after for step in Run(problem).steps(1, NEVER))]
    with pytest.MonkeyPatch.context() as patch:  # so that even short runs thin their checkpoints
        patch.setattr(Trainer, "stretch", lambda *_: 3)
        patch.setattr(engine.learning.run, "MAX_CHECKPOINTS", 4)
        patch.setattr("engine.playback.player.AT_ONCE", 60)
        patch.setattr("engine.playback.player.GLANCE", 0)
        player = Player(problem)
        for move, amount in moves:
            wanted = expected_step(move, amount, player.state.step, states)
            {
                "j": lambda n=amount: player.step(n),
                ":": lambda n=amount: player.seek(Until(abs(n))),
                "G": lambda: player.seek(Until()),
                "n": partial(player.to_correction, 1),
                "N": partial(player.to_correction, -1),
                "]": partial(player.to_epoch_end, 1),
                "[": partial(player.to_epoch_end, -1),
            }[move]()
            assert player.state[:8] == states[wanted][:8]
            assert result(problem, player.state) == pytest.approx(result(problem, states[wanted]))


@given(problems(), st.integers(1, 20), st.integers(0, 30))
def test_corrections_are_the_steps_with_a_mistake(problem, first, more):
    run = Run(problem)
    assert list(run.corrections(first, first + more)) == [
        s for s in run.steps(first, first + more) if s.is_correction
    ]


def test_checkpoints_are_bounded(monkeypatch):
    monkeypatch.setattr(Trainer, "stretch", lambda *_: 4)
    run = finished(run_of("xor", epochs="20000"))
    assert len(run._checkpoints) <= engine.learning.run.MAX_CHECKPOINTS
    assert run.state(Until(60_006)).w == run.state(Until(10)).w


@pytest.mark.parametrize("limit", [{"epochs": "2"}, {"updates": "3"}], ids=str)
def test_carrying_on_equals_a_run_with_a_higher_limit(limit):
    assert finished(run_of(**limit)).carried_on().finish() == run_of().finish()


def test_each_epoch_has_its_corrections_and_its_wrong_rows():
    history = History(run := finished(run_of()))
    bars = history.bars(run.frontier)
    assert [(bar.corrections, bar.wrong) for bar in bars] == [
        (2, 3),
        (3, 2),
        (3, 1),
        (2, 2),
        (1, 0),
        (0, 0),
    ]
    assert [bar.corrections for bar in history.bars(run.frontier, 2)] == [2.2, 0]


def test_the_verdicts_start_afresh_with_each_epoch():
    player = Player(problem_of())
    seen = []
    for step in (4, 6, 3, 24):
        player.seek(Until(step))
        seen.append([*map(bool, player.position().verdicts)])
    assert seen == [[1, 0, 0, 1], [1, 1], [1, 0, 0], [0, 0, 0, 0]]


def test_a_fork_goes_on_by_itself():
    run = run_of("xor", order="shuffle", epochs="50", float="on", rate="0.1")
    fork = finished(run.fork())
    assert (run.frontier.step, run.end, fork.frontier.step) == (0, None, 200)
    assert run.trainer.order.rows is not fork.trainer.order.rows
    assert run.finish() == fork.end


def test_an_event_holds_values_and_does_not_change_when_the_player_moves():
    player = Player(problem_of(), at=5)
    event = player.position()
    fields = [getattr(event, field.name) for field in dataclasses.fields(event)]
    player.seek(Until())
    player.flip()
    assert not any(
        isinstance(field, Run | History | Trainer | list | bytearray) for field in fields
    )
    assert (event.state.step, event.weights, event.is_before) == (5, (1, 1, -1), False)


def jobs_running():
    return [thread for thread in threading.enumerate() if thread.name == "job"]


def hard_to_prove():
    random = np.random.default_rng(0)
    rows = random.integers(-99, 100, (1500, 400))
    return problem_of(dataset(rows, random.choice([-1, 1], 1500)), epochs="1")


def test_a_proof_is_cancelled_when_the_data_changes(monkeypatch):
    monkeypatch.setattr("engine.playback.player.conclude", partial(conclude, seconds=600))

    async def change_data():
        player = Player(hard_to_prove(), NEVER)
        await anext(event async for event in player.events() if getattr(event, "at_end", False))
        await asyncio.sleep(0.3)
        running = jobs_running()
        player.load(problem_of())
        await asyncio.sleep(0.01)
        return running

    running = asyncio.run(change_data())
    for thread in running:
        thread.join(30)
    assert running
    assert not any(thread.is_alive() for thread in running)


def test_a_proof_in_the_background_wakes_the_listener():
    async def listen():
        rows = [[i % 7, i % 5] for i in range(70)]
        player = Player(problem_of(dataset(rows, [1, -1] * 35), epochs="2"), NEVER)
        async with asyncio.timeout(30):
            return await anext(e async for e in player.events() if getattr(e, "ending", None))

    assert asyncio.run(listen()).ending.cause == "no line"


def test_events_are_frozen_and_the_latest_wins():
    async def listen():
        player = Player(problem_of())
        events = player.events()
        await anext(events)
        for _ in range(7):
            player.step(1)
        return await anext(events)

    event = asyncio.run(listen())
    assert (type(event), event.state.step) == (Moved, 7)
    with pytest.raises(dataclasses.FrozenInstanceError):
        event.playing = True


def test_playing_reaches_the_end_and_stops():
    async def play():
        player = Player(problem_of())
        player.change_speed(9)
        player.play()
        return await anext(event async for event in player.events() if event.at_end)

    end = asyncio.run(play())
    assert (end.state.step, end.playing, end.ending.cause) == (24, False, "found")


def test_a_long_journey_reports_progress_and_can_be_given_up():
    async def travel():
        player = Player(problem_of("xor", epochs="1000000000000"), at=5)
        events = player.events()
        player.seek(Until())
        on_the_way = await anext(events)
        player.pause()
        return on_the_way, await anext(events)

    on_the_way, back = asyncio.run(travel())
    assert isinstance(on_the_way, Progressed)
    assert back.state.step == 5
