"""Both answers are proven, and the ending names the right cause."""

from operator import mul
from time import monotonic

import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import linprog

from engine.data.gates import gate
from engine.explaining.endings import reason
from engine.learning.run import Run
from engine.proofs.ending import conclude, meeting_point
from engine.proofs.highs import guess
from engine.proofs.separability import any_line, line_with_offset
from tests.support import dataset, problem_of, problems

NO_HURRY = float("inf")


def ending_of(problem, **options):
    return conclude(Run(problem).finish(), **options)


def scipy_finds_a_line(data):
    signed = np.column_stack([data.rows, np.ones(len(data.rows))]) * np.array(data.sides)[:, None]
    return linprog(
        np.zeros(signed.shape[1]), -signed, -np.ones(len(signed)), bounds=(None, None)
    ).success


def assert_is_conflict(data, proof):
    """The same point is an average of the high rows and of the low ones."""
    flipped = dataset(data.rows, [-side for side in data.sides], data.places)
    assert meeting_point(data, proof) == meeting_point(flipped, proof)
    assert len(proof.rows) <= len(data.inputs) + 2


def test_104_of_the_three_input_gates_are_separable():
    tables = [f"{n:08b}" for n in range(256)]
    by_run = [ending_of(problem_of(table)).line.exists for table in tables]
    assert (by_run.count(True), by_run.count(False)) == (104, 152)
    assert [any_line(gate(table), NO_HURRY).exists for table in tables] == by_run


@given(problems())
def test_small_data_agrees_with_scipy(problem):
    data = problem.data
    proof = any_line(data, NO_HURRY)
    assert proof.exists == scipy_finds_a_line(data)
    if not proof.exists:
        assert_is_conflict(data, proof)


@given(problems())
def test_a_fixed_offset_agrees_with_scipy(problem):
    data, settings = problem.data, problem.settings
    sides = np.array(data.sides)
    # Maximise the slack of the rows that may not tie, with the offset as given.
    strict = (sides != settings.y_between).astype(float)
    signed = np.array(data.rows) / 10**data.places * sides[:, None]
    room = sides * float(settings.start(data.width)[-1]) - float(settings.band or 0)
    cost, bounds = [0] * len(data.inputs) + [-1], [(None, None)] * len(data.inputs) + [(0, 1)]
    best = linprog(cost, np.column_stack([-signed, strict]), room, bounds=bounds)
    exists = best.success and -best.fun > 1e-9
    assert line_with_offset(data, settings, NO_HURRY).exists == exists


@pytest.mark.parametrize(
    ("count", "width", "flips"), [(5000, 3, 0), (5000, 3, 1), (900, 20, 0), (900, 20, 30)]
)
def test_larger_data(count, width, flips):
    random = np.random.default_rng(1)
    x = random.integers(-999, 1000, (count, width))
    sides = np.where(x @ random.normal(size=width) > 50, 1, -1)
    sides[:flips] *= -1
    data = dataset(x, sides, places=2)
    proof = any_line(data, NO_HURRY)
    assert proof.exists == (not flips)
    if flips:
        assert_is_conflict(data, proof)


@pytest.mark.parametrize("gap", [1, 0, -1])
def test_a_gap_too_fine_for_floats_is_still_decided(gap):
    big = 10**25
    rows = [
        [x] + [i % 7] * 9
        for i in range(35)
        for x in (big + gap + 10**20 * (i // 7), big - 10**20 * (i // 7))
    ]
    assert any_line(dataset(rows, [1, -1] * 35), NO_HURRY).exists == (gap > 0)


def test_a_column_of_time_stamps_is_no_obstacle():
    random = np.random.default_rng(2)
    x = random.integers(-999, 1000, (600, 60))
    sides = np.where(x @ random.normal(size=60) > 0, 1, -1)
    x[:, 0] += 1_700_000_000
    data = dataset(x, sides)
    guessed, _ = guess(data.rows, data.sides, {1: 1, -1: -1}, NO_HURRY)
    nets = (sum(map(mul, guessed, (*row, 1))) for row in data.rows)
    assert all(side * net > 0 for side, net in zip(data.sides, nets, strict=True))


def test_what_is_not_proven_in_time_is_not_established():
    assert any_line(gate("and"), monotonic() - 1).exists is None
    ending = ending_of(problem_of(epochs="1"), seconds=-1)
    assert "not established" in reason(ending)
    assert ending_of(problem_of("xor"), seconds=-1).line.exists is False  # by its cycle


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("and", "converged in epoch 6"),
        ("xor", "repeat every epoch"),
        ("xor", "diagonals (0,1)-(1,0) and (0,0)-(1,1) cross"),
        ("xor --epochs 9", "It cannot converge: no line"),
        (
            "and --epochs 2",
            "A line exists, so more epochs will find it.\nWith --epochs 20 it converges",
        ),
        ("xor", "With --features 'x1*x2' it converges in epoch 8."),
        ("and --update hebb", "the low class teaches nothing"),
        ("and --update adaline --rate 2", "diverged in epoch"),
        ("and --update adaline --rate 2 --epochs 9000", "overshoots further.\nWith --rate 0.1 it"),
        ("and --update adaline --rate 0.1", "settled in epoch"),
        ("and --updates 2", "limit of 2 updates"),
        ("and --fixed", "A line exists, but none with theta fixed at 0"),
        ("or --fixed --bias 0 --at-zero mistake", "none with b fixed at 0"),
        ("and --fixed --threshold 1", "steps of this size keep missing it"),
        ("and --float --weights 1,1 --threshold 0.5 --rate 1e-17", "floats cannot follow"),
    ],
)
def test_the_ending_in_plain_words(perceptron, command, words):
    assert words in perceptron(f"train {command}").out


def test_a_false_contradiction_is_no_proof(monkeypatch):
    def false(size, broken_by):
        return {broken_by([0] * size): 1}

    monkeypatch.setattr("engine.proofs.separability.contradiction", false)
    assert any_line(gate("and"), float("inf")).exists is None
