"""Advice is tried first, so the command with its flags must end as it says."""

import shlex
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.proofs.advice import advise, is_cured
from engine.proofs.ending import conclude
from tests.support import FILES, dataset, finished, run_of, write_rows

BLOWUP = "blowup-1.csv --update adaline --batch --rate 0.1"


@pytest.fixture
def train(perceptron):
    for name in ("blowup-1.csv", "unscaled-overlap-1.csv"):
        shutil.copy(FILES / name, name)
    return lambda line: perceptron(f"train {line} --format json").json


@pytest.mark.parametrize(
    ("line", "flags", "outcome", "wrong"),
    [
        ("and --update adaline", "--rate 0.1", "settled", 0),
        ("and --epochs 2", "--epochs 20", "converged", 0),
        ("and --fixed", "--no-fixed", "converged", 0),
        ("xor", "--features x1*x2", "converged", 0),
        ("rings", "--features quadratic", "converged", 0),
        ("unscaled-overlap-1.csv", "--keep best --standardize", "limit", 2),
    ],
)
def test_the_remedy_for(train, line, flags, outcome, wrong):
    advice = train(line)["advice"]
    assert sorted(advice["flags"]) == sorted(flags.split())
    assert (advice["outcome"], advice["wrong"]) == (outcome, wrong)


@pytest.mark.parametrize(
    "line",
    [
        f"{BLOWUP} --epochs 20",
        "and --update hebb",
        "and --update adaline --rate 2 --epochs 9000",
        "and --updates 2",
        "and --fixed --threshold 1",
        "and --float --weights 1,1 --threshold 0.5 --rate 1e-17",
        "xor --weights 1,1",
        "line --noise 0.2 --epochs 20",
        "line --rows 300 --dimensions 4 --epochs 2",
        "rings --preset sklearn",
        "unscaled-overlap-1.csv --update adaline",
    ],
)
def test_the_command_with_the_flags_ends_as_promised(train, line):
    advice = train(line)["advice"]
    after = train(f"{line} {shlex.join(advice['flags'])}")
    assert (after["outcome"], after["wrong"]) == (advice["outcome"], advice["wrong"])


@pytest.mark.parametrize(
    "line",
    ["and --update adaline", BLOWUP, f"{BLOWUP} --epochs 20", "or --update adaline --rate 2"],
)
def test_a_run_that_blows_up_is_called_that(train, line):
    assert train(line)["outcome"] == "diverged"


@pytest.mark.parametrize("line", ["and --update adaline --rate 0.1 --epochs 3", "and --epochs 1"])
def test_a_run_that_is_only_unfinished_is_not(train, line):
    assert train(line)["outcome"] == "limit"


def test_a_run_that_went_well_needs_no_advice(train):
    assert train("and")["advice"] is None


def test_the_same_point_in_two_classes_is_the_whole_proof(perceptron):
    write_rows("d.csv", [(0, 0), (4, 0), (0, 4), (1, 1), (4, 0)], "aaabb")
    told = perceptron("train d.csv").out
    assert "Rows 2 and 5" in told
    assert "triangle" not in told


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=3, max_size=7),
    st.sampled_from([{}, {"epochs": "2"}, {"fixed": "on"}, {"update": "adaline", "rate": "0.5"}]),
)
def test_advice_is_never_worse_than_the_run_it_is_for(rows, typed):
    run = finished(run_of(dataset(rows, [(-1) ** n for n in range(len(rows))]), **typed))
    ending = conclude(run.end)
    advice = advise(ending).advice
    assert (
        advice is None
        or is_cured(advice.end)
        or (ending.end.outcome == "diverged" or advice.end.wrong < ending.end.wrong)
    )
