"""Runs printed in books and courses, and the pitfalls that people meet."""

import csv
import json
from fractions import Fraction
from pathlib import Path

import pytest
from sklearn.datasets import load_iris

from tests.support import CASES, write_rows

EXAMPLES = json.loads((CASES / "worked-examples.json").read_text())


def numbers(text):
    return [Fraction(word) for word in text.split()]


def test_the_classic_trace_is_byte_for_byte(perceptron):
    assert perceptron("trace --format classic").out == (CASES / "and-trace.txt").read_text()


def test_the_classic_result_keeps_the_originals_signs(perceptron):
    assert perceptron("trace nand --format classic").out.endswith("Result : -2*(x1)+-1*(x2)--2=0\n")
    assert "Result" not in perceptron("trace xor --format classic").out


@pytest.mark.parametrize("case", EXAMPLES, ids=lambda case: case["id"])
def test_a_worked_example_gives_the_printed_numbers(perceptron, case):
    Path("rows.txt").write_text("\n".join(case["rows"]))
    command = f"rows.txt {case['flags']}"
    result = perceptron(f"train {command} --format json").json
    extra = {"before": "", "after": "--after", "after_corrections": "--after --corrections"}
    for key, printed in case["printed"].items():
        if key in extra:
            rows = csv.DictReader(
                perceptron(f"trace {command} --format csv {extra[key]}").out.splitlines()
            )
            weights = [
                [Fraction(v) for k, v in row.items() if k[0] == "w" or k in ("b", "theta")]
                for row in rows
            ]
            assert weights[: len(printed)] == [*map(numbers, printed)]
        else:
            assert result[key] == (
                [*map(Fraction, printed)] if key == "weights" else Fraction(printed)
            )


ROUNDING = "and --weights 0.3,-0.1 --threshold 0.2 --fixed --rate 0.1"
TENTH = Fraction(1, 10)
PITFALLS = {
    ROUNDING: {"weights": [TENTH, TENTH], "epochs": 5},
    f"{ROUNDING} --float": {"epochs": 4},
    **{f"and --rate {rate}": {"steps": 24, "corrections": 11} for rate in (1, 0.5, 0.1, 0.01)},
    "and --bias 0 --at-zero fire": {"weights": [2, 1], "bias": -3},
    "and --bias 0 --at-zero silent": {"weights": [2, 1], "bias": -2},
    "and --bias 0 --at-zero mistake": {"weights": [3, 2], "bias": -4},
    "or": {"weights": [1, 1], "threshold": 1, "epochs": 4, "corrections": 5},
    "and --bias 0 --update target --at-zero mistake": {
        "weights": [3, 2],
        "bias": -4,
        "epochs": 9,
        "corrections": 18,
    },
    "and --fixed": {"outcome": "cycle", "separable": True},
    "and --fixed --threshold 1": {"outcome": "cycle", "separable": True},
    "and --fixed --threshold 1 --rate 0.5": {"outcome": "converged"},
    "and --float --weights 1,1 --threshold 0.5 --rate 1e-17": {
        "outcome": "cycle",
        "separable": True,
    },
    "xor": {
        "outcome": "cycle",
        "epochs": 3,
        "corrections": 10,
        "weights": [-1, 0],
        "threshold": 0,
        "separable": False,
    },
    "or --fixed": {"outcome": "cycle", "wrong": 1},
}


@pytest.mark.parametrize("command", PITFALLS)
def test_a_pitfall_has_the_right_answer(perceptron, command):
    result = perceptron(f"train {command} --format json").json
    assert {key: result[key] for key in PITFALLS[command]} == PITFALLS[command]


def test_a_float_run_says_where_it_parts_from_the_exact_one(perceptron):
    notice = perceptron(f"train {ROUNDING} --float").err
    assert "at step 8" in notice
    assert "-2.7755575615628914e-17, not 0" in notice
    assert perceptron("train and --float").err == ""


def test_a_row_that_stays_wrong_never_gets_its_flag(perceptron):
    assert "tr1=[true]" not in perceptron("trace or --fixed --format classic").out


@pytest.fixture
def iris(perceptron):
    """UCI's copy, from which the printed numbers come. scikit-learn corrects two of its rows."""
    data = load_iris()
    data.data[[34, 37]] = [4.9, 3.1, 1.5, 0.1]
    write_rows("iris.data", data.data.tolist(), data.target_names[data.target])
    return lambda flags: perceptron(f"train iris.data {flags} --format json").json


def test_raschkas_iris_runs(iris):
    separable = "--inputs 1,3 --classes setosa,versicolor --rate 0.1 --bias 0 --bipolar"
    result = iris(f"{separable} --epochs 10")
    assert [*result["weights"], result["bias"], result["corrections"]] == numbers(
        "-0.68 1.82 -0.4 10"
    )
    first_epoch = iris(f"{separable} --epochs 1")
    assert (first_epoch["corrections"], first_epoch["wrong"]) == (2, 50)
    mixed = "--inputs 2,4 --classes virginica,versicolor --preset raschka --rate 0.01 --epochs 25"
    assert iris(mixed)["wrong"] == 43


def test_the_epoch_limit_is_not_taken_for_a_solution(iris):
    flags = "--inputs 1,2 --classes setosa,versicolor --preset fausett"
    stopped, whole = iris(f"{flags} --epochs 100"), iris(flags)
    assert (stopped["outcome"], stopped["separable"]) == ("limit", True)
    assert (whole["outcome"], whole["epochs"], whole["corrections"]) == ("converged", 701, 1518)
