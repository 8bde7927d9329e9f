"""Layers and networks, against published steps, scikit-learn, calculus and a naive learner."""

import json
import math
import shlex
from fractions import Fraction
from itertools import islice, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.datasets import load_iris
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier

from engine.explaining.evaluation import evaluate
from engine.learning.activations import ACTIVATIONS, BIPOLAR_SIGMOID, SOFTMAX
from engine.learning.keeping import result
from engine.learning.run import Run
from engine.learning.scoring import count_wrong
from engine.learning.settings import as_flags, read_settings
from engine.learning.state import NEVER, Until
from engine.proofs.ending import conclude
from tests.support import CASES, problem_from, write_rows

EXAMPLES = json.loads((CASES / "network-examples.json").read_text())["cases"]


def typed_rows(rows):
    return " ".join(f"{','.join(map(str, x))}:{t}" for x, t in rows)


def agrees(printed, ours, tolerance):
    if isinstance(printed, dict):
        return all(agrees(value, ours[key], tolerance) for key, value in printed.items())
    if isinstance(printed, list):
        return all(agrees(a, b, tolerance) for a, b in zip(printed, ours, strict=True))
    return abs(printed - ours) <= tolerance


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["id"])
def test_published_steps(perceptron, example):
    ours = perceptron(shlex.join([*example["arguments"], "--format", "json"])).json
    assert agrees(example["printed"], ours, example["tolerance"]), ours


@pytest.mark.filterwarnings("ignore")
def test_each_is_scikit_learns_perceptron(perceptron):
    x, t = load_iris(return_X_y=True)
    write_rows("iris.csv", x, t)
    ours = json.loads(
        perceptron("trace iris.csv --preset sklearn --epochs 40 --steps 1 --format json").out
    )["result"]
    model = Perceptron(shuffle=False, tol=None, max_iter=40).fit(x, t)
    assert [neuron["weights"] for neuron in ours["neurons"]] == model.coef_.tolist()
    assert [neuron["bias"] for neuron in ours["neurons"]] == model.intercept_.tolist()
    assert ours["wrong"] == (model.predict(x) != t).sum()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("ours", "theirs"), [("sigmoid", "logistic"), ("tanh",) * 2, ("relu",) * 2]
)
def test_a_network_is_scikit_learns(ours, theirs):
    problem = problem_from(
        "blobs", "0,1,2", hidden="4", activation=f"{ours},softmax", rate="0.1", epochs="3"
    )
    x, t = problem.data.array, np.array(problem.data.sides)
    plain = {"solver": "sgd", "batch_size": 1, "momentum": 0, "alpha": 0, "shuffle": False}
    model = MLPClassifier((4,), theirs, learning_rate_init=0.1, **plain).partial_fit(
        x, t, classes=[1, 2, 3]
    )
    neurons = problem.wiring.split(problem.start.w)
    for layer, own in enumerate((neurons[:4], neurons[4:])):
        model.coefs_[layer][:], model.intercepts_[layer][:] = (
            np.array(own).T[:-1],
            np.array(own).T[-1],
        )
    for _ in range(3):
        model.partial_fit(x, t)
    pairs = zip(model.coefs_, model.intercepts_, strict=True)
    expected = np.concatenate([np.vstack(pair).T.ravel() for pair in pairs])
    assert Run(problem).finish().state.w == pytest.approx(expected, abs=1e-9)


SQUASHES = {
    "sigmoid": lambda net: 1 / (1 + np.exp(-net)),
    "tanh": np.tanh,
    "relu": lambda net: np.maximum(net, 0),
    "linear": lambda net: net,
    "softmax": lambda net: np.exp(net) / np.exp(net).sum(),
}


def loss_by_hand(problem, w, x, t):
    """Such that each change is -rate times its derivative."""
    chosen, neurons = problem.settings, problem.wiring.split(w)
    layers = neurons[: problem.wiring.hidden], neurons[problem.wiring.hidden :]
    for layer, name in zip(layers, chosen.activation_names, strict=True):
        if layer:
            x = SQUASHES[name](np.array(layer) @ [*x, 1])
            x = 2 * x - 1 if chosen.bipolar and name == "sigmoid" else x
    if name == "softmax":
        return -np.log(x) @ t
    if chosen.loss == "squared":
        return ((t - x) ** 2).sum() / 2
    if chosen.bipolar or name == "tanh":
        x, t = (x + 1) / 2, (t + 1) / 2
    return -(np.log(x) @ t + np.log(1 - x) @ (1 - t)) * (
        2 if chosen.bipolar and name == "sigmoid" else 1
    )


@st.composite
def smooth_settings(draw):
    output = draw(st.sampled_from([*SQUASHES]))
    typed = {"activation": output, "weights": "random", "seed": str(draw(st.integers(0, 99)))}
    if hidden := draw(st.integers(0, 3)):
        first = draw(st.sampled_from([*SQUASHES][:-1]))
        typed |= {"hidden": str(hidden), "activation": f"{first},{output}"}
    if output in ("sigmoid", "tanh") and draw(st.booleans()):
        typed["loss"] = "cross-entropy"
    if output != "softmax" and draw(st.booleans()):
        typed["bipolar"] = "on"
    return typed | {draw(st.sampled_from(["bias", "threshold"])): "random", "rate": "0.1"}


@given(smooth_settings(), st.sampled_from(["0,1", "0,1,2"]))
def test_every_change_is_down_the_gradient(typed, classes):
    problem = problem_from("0.313,-1.207:1", classes, **typed)
    (step,) = Run(problem).steps(1, 1)
    w, x, t = np.array(problem.start.w), step.values["x"], np.array(step.values["t"])
    slopes = [
        (loss_by_hand(problem, w + nudge, x, t) - loss_by_hand(problem, w - nudge, x, t)) / 2e-7
        for nudge in np.eye(len(w)) * 1e-7
    ]
    assert (step.after.w - w) / -0.1 == pytest.approx(slopes, abs=1e-6)
    if not (problem.settings.bipolar and problem.settings.uses_cross_entropy):
        assert step.after.loss == pytest.approx(loss_by_hand(problem, w, x, t))


@pytest.mark.parametrize("activation", [*ACTIVATIONS.values(), BIPOLAR_SIGMOID])
def test_an_activation_is_the_same_on_arrays(activation):
    nets = np.array([[-800, -2, 0, 0.5, 800]], float)
    with np.errstate(over="ignore"):
        ours = activation.of_array(nets)[0]
    lone = [1] * 5 if activation is ACTIVATIONS[SOFTMAX] else [*map(activation.of, nets[0])]
    assert ours == pytest.approx(lone)


points = st.tuples(st.integers(-3, 3), st.integers(-3, 3))
rows_of_classes = st.lists(st.tuples(points, st.integers(0, 3)), min_size=2, max_size=7)
argmax_settings = st.fixed_dictionaries(
    {
        "tie": st.sampled_from(["first", "last", "mistake"]),
        "lower": st.sampled_from(["winner", "all"]),
        "band": st.sampled_from(["", "0", "1", "2.5"]),
        "rate": st.sampled_from(["1", "0.5"]),
    }
)


def naive_argmax(rows, typed, epochs):
    """As the manual words it."""
    w, tie, band = np.zeros((4, 3), object), typed["tie"], Fraction(typed["band"] or 0)
    for x, t in rows * epochs:
        x, nets = np.array([*x, 1]) * Fraction(typed["rate"]), w @ [*x, 1]
        wins_tie = {"first": range(t), "last": range(t, 4), "mistake": range(4)}[tie]
        rivals = [
            k for k in range(4) if k != t and (nets[k] + band, k in wins_tie) > (nets[t], False)
        ]
        if rivals:
            strongest = max(rivals[:: -1 if tie == "last" else 1], key=lambda k: nets[k])
            w[t] += x
            w[rivals if typed["lower"] == "all" else [strongest]] -= x
    return tuple(w.ravel())


@settings(max_examples=200)
@given(rows_of_classes, argmax_settings)
def test_argmax_is_the_naive_one(rows, typed):
    problem = problem_from(typed_rows(rows), "0,1,2,3", epochs="4", **typed)
    assert result(problem, Run(problem).finish().state) == naive_argmax(rows, typed, 4)


each_settings = st.fixed_dictionaries(
    {
        "multiclass": st.just("each"),
        "update": st.sampled_from(["error", "target", "hebb", "adaline"]),
        "at_zero": st.sampled_from(["fire", "silent", "mistake"]),
        "band": st.sampled_from(["", "1"]),
        "bipolar": st.sampled_from(["on", "off"]),
        "rate": st.just("0.01"),
    }
)
any_settings = st.builds(
    lambda own, shared: own | shared,
    argmax_settings | each_settings | smooth_settings(),
    st.fixed_dictionaries(
        {
            "batch": st.sampled_from(["off", "on"]),
            "fixed": st.sampled_from(["off", "on"]),
            "order": st.sampled_from(["cyclic", "shuffle"]),
            "epochs": st.just("3"),
        }
    ),
)


@given(rows_of_classes, each_settings)
def test_each_neuron_learns_as_it_would_alone(rows, typed):
    problem = problem_from(typed_rows(rows), "0,1,2,3", epochs="3", **typed)
    together = problem.wiring.split(result(problem, Run(problem).finish().state))
    for own, weights in enumerate(together):
        alone = problem_from(typed_rows((x, int(t == own)) for x, t in rows), epochs="3", **typed)
        assert result(alone, Run(alone).finish().state) == weights


@settings(max_examples=150)
@given(rows_of_classes, any_settings)
def test_the_worksheet_and_the_forward_pass_are_the_loop(rows, typed):
    problem = problem_from(typed_rows(rows), "0,1,2,3", **typed)
    for step in Run(problem).steps(1, 30):
        values = step.values
        assert values["new"] == problem.written(step.after.w)
        assert problem.worksheet.is_mistake(values) == step.is_correction
        row = [*evaluate(problem, problem.weights(step.before.w), problem.data)][step.row]
        nets = [*map(float, (*values.get("net_h", ()), *values["net"]))]
        assert [*map(float, row.nets)] == pytest.approx(nets, rel=1e-6, abs=1e-8)
        if problem.wiring.kind == "argmax":
            assert (row.y, row.is_wrong) == (values["y"], values["y"] != values["t"])


@pytest.mark.parametrize(
    ("classes", "typed"),
    [
        ("a,b,c", {"dimensions": "26", "keep": "best", "band": "0.5", "lower": "all"}),
        ("a,b,c", {"dimensions": "26", "batch": "on", "keep": "average", "tie": "mistake"}),
        ("a,b,c", {"preset": "sklearn"}),
        ("", {"hidden": "5", "order": "shuffle", "activation": "tanh,sigmoid"}),
    ],
)
def test_the_compiled_loop_is_the_plain_one(classes, typed):
    problem = problem_from("blobs", classes, rows="150", noise="0.2", epochs="6", **typed)
    fast = Run(problem)
    fast.compile()
    assert fast.trainer.is_fast(fast.frontier)
    assert fast.finish() == Run(problem).finish()


def test_going_back_in_a_network_is_exact():
    run = Run(problem_from("xor", hidden="2"))
    forwards = [step.after for step in islice(run.trainer.steps(run.trainer.start), 2500)]
    run.finish()
    assert [run.state(Until(n)) for n in (2500, 7, 1234)] == [
        forwards[n - 1] for n in (2500, 7, 1234)
    ]


@given(rows_of_classes)
def test_argmax_is_separable_when_scipy_says_so(rows):
    problem = problem_from(typed_rows(rows), "0,1,2,3", epochs="1", float="on")
    ending = conclude(Run(problem).finish())

    def feasible(rows):
        demands = [
            np.outer(np.eye(4)[k] - np.eye(4)[t], [*x, 1]).ravel()
            for x, t in rows
            for k in range(4)
            if k != t
        ]
        return linprog(np.zeros(12), demands, [-1] * len(demands), bounds=(None, None)).success

    assert ending.line.exists == feasible(rows)
    assert ending.line.exists or not feasible([rows[row] for row in ending.line.rows])


def test_classes_that_only_conflict_all_at_once_are_named(perceptron):
    # Three bars, each of which ends beside the next, like a pinwheel.
    ends = [(10, 1), (-3, 3)]
    turned = [
        (
            tuple(
                round(r * f(math.atan2(y, x) + k * 2 * math.pi / 3)) for f in (math.cos, math.sin)
            ),
            "abc"[k],
        )
        for k in range(3)
        for x, y in ends
        for r in [math.hypot(x, y)]
    ]
    said = perceptron(f"train '{typed_rows(turned)}'").out
    assert "no layer separates a, b and c all at once" in said
    for pair in permutations("abc", 2):
        assert perceptron(
            f"train '{typed_rows(turned)}' --classes {','.join(pair)} --format json"
        ).json["separable"]


def test_train_names_the_classes_in_conflict_and_those_it_confuses(perceptron):
    said = perceptron("train '0:a 1:b 2:c 3:b 4:b -1:a 2.5:c'").out
    assert "no line separates b from c" in said
    assert "it takes" in said


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("xor --hidden 2 --weights 0,0,0,0,0,0", "h1 and h2 have equal weights"),
        ("xor --hidden 2 --activation linear,sigmoid", "A linear hidden layer"),
        ("xor --hidden 2 --seed 4", "It is stuck"),
        (
            "xor --hidden 2 --activation relu,sigmoid --weights '-1,-1;-2,-1;1,1'",
            "No row gives h1 and h2",
        ),
        ("'1:2.5 20:4 30:6.5' --activation linear", "The rate is too large"),
        ("xor --hidden 2 --activation relu", "a net above 0"),
        ("'0:0 1:0.84 2:0.91 3:0.14 4:-0.76' --hidden 4", "beyond all that sigmoid can give"),
        ("xor --activation sigmoid", "no line separates"),
    ],
)
def test_a_run_in_trouble_says_why_and_its_advice_holds(perceptron, line, reason):
    assert reason in perceptron(f"train {line}").out
    advice = perceptron(f"train {line} --format json").json["advice"]
    taken = perceptron(f"train {line} {shlex.join(advice['flags'])} --format json").json
    assert (taken["outcome"], taken["wrong"]) == (advice["outcome"], advice["wrong"])


def test_a_smooth_run_with_epochs_runs_them_all(perceptron):
    free = perceptron("train or --activation sigmoid --format json").json
    assert free["outcome"] == "converged"
    held = perceptron(
        f"train or --activation sigmoid --epochs {free['epochs'] + 9} --format json"
    ).json
    assert (held["outcome"], held["epochs"], held["advice"]) == ("limit", free["epochs"] + 9, None)


def test_hand_set_gates_make_xor(perceptron):
    line = "xor --hidden 2 --activation step --weights '1,1;-1,-1;1,1' --bias -0.5,1.5,-1.5"
    rows = perceptron(f"eval {line} --format json").json["rows"]
    assert [row["outputs"] for row in rows] == [[0, 1, 0], [1, 1, 1], [1, 1, 1], [1, 0, 0]]
    assert rows[3]["nets"] == [1.5, -0.5, -0.5]
    assert "cannot learn" in perceptron(f"train {line}").err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("xor --hidden 2 --weights 1,2,3", "give 2, 2 and 2 weights (6 in all), not 3"),
        ("xor --hidden 2 --weights '1,2,3;4;5,6'", "not 3, 1 and 2"),
        ("xor --hidden 2 --bias 1,2", "one offset for all or one for each"),
        ("and --bias 0,5", "write decimals with a point"),
        ("xor --hidden 2,2", "at most one hidden layer"),
        ("'1:2 2:4' --classes none", "smooth --activation"),
        ("xor --hidden 65", "from 1 to 64"),
        ("and --tie last", "--multiclass argmax"),
        ("and --loss cross-entropy", "smooth --activation"),
        ("and --activation tanh,sigmoid", "add --hidden"),
        ("and --activation sigmoid --band 1", "no tie"),
        ("and --activation sigmoid --update hebb", "--update"),
        ("and --activation sigmoid --keep best", "step activation"),
        ("and --activation linear --loss cross-entropy", "has none"),
        ("and --activation sigmoid --margin", "one threshold neuron"),
        ("and --multiclass argmax --at-zero silent", "--tie"),
        ("and --multiclass argmax --update hebb", "use each"),
        ("'1:0,2 2:1,0'", "each of several targets is 0 or 1"),
        ("'1:0,1 2:1'", "it has 1 target"),
        ("'1:0.2,0.2' --activation softmax", "add up to 1"),
        ("blobs --classes a,b,c,d,e,f,g,h,i,j,k", "2 to 10"),
    ],
)
def test_what_does_not_fit_is_refused(perceptron, line, words):
    status, _, error = perceptron(f"train {line}")
    assert (status, words in error) == (2, True), error


@pytest.mark.parametrize(
    "labels",
    ["0 0 1 o", "0 0 1 1 11", "cat cat dog dog dgo", "yes yes yes no no no maybe", "0.5 1.5 2.25"],
)
def test_a_doubtful_class_gets_a_question_that_can_be_answered(perceptron, labels):
    rows = typed_rows(((n,), label) for n, label in enumerate(labels.split()))
    asked = perceptron(f"eval '{rows}'")
    assert (asked.status, "--classes all" in asked.err) == (2, True)
    assert "with 3 classes" in perceptron(f"eval '{rows}' --classes all").err


def test_dozens_of_values_get_a_question(perceptron):
    write_rows("ages.csv", [(n,) for n in range(90)], [n % 30 for n in range(90)])
    assert "30 different values" in perceptron("train ages.csv --target 2").err


def test_a_misspelt_class_is_not_taken_for_an_empty_one(perceptron):
    assert "no class 'dgo'" in perceptron("eval '1:cat 2:dog 3:eel' --classes cat,dgo,eel").err
    assert "0 in fox" in perceptron("eval '1:cat 2:dog' --classes cat,dog,fox").err


def test_new_rows_take_the_training_classes(perceptron):
    write_rows("a.csv", [("x",), (0,), (5,), (10,)], ["kind", "low", "mid", "top"])
    rows = perceptron("predict '11 -1:low 5:top' a.csv --format json").json["rows"]
    assert [(row["class"], row["t"]) for row in rows] == [("top", None), ("low", 1), ("mid", 3)]
    assert perceptron("train a.csv --test '5:top 0:low' --format json").json["test_wrong"] == 1


def test_several_targets_come_from_a_file(perceptron):
    rows = [("a", "b", "sum"), (0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]
    write_rows("adder.csv", rows, ["carry", 0, 0, 0, 1])
    line = "adder.csv --target sum,carry"
    assert "no line gives target 1" in perceptron(f"train {line}").out
    learned = perceptron(f"train {line} --hidden 4 --test adder.csv --format json").json
    assert (learned["outcome"], learned["test_wrong"]) == ("converged", 0)


def test_values_with_a_fraction_are_reached(perceptron):
    line = "'0:0.5 1:2.5 2:4.5' --activation linear --rate 0.1 --epochs 500"
    (row,) = perceptron(f"predict 3:6.5 {line} --format json").json["rows"]
    assert float(row["y"]) == pytest.approx(6.5)


def test_flags_give_the_same_start_again():
    for typed in ({"threshold": "0"}, {"weights": "1,2;3,4;5,6", "bias": "1;2;3"}, {}):
        chosen = read_settings({"hidden": "2", **typed})
        flags = as_flags(chosen)
        assert (
            read_settings({f[2:]: text for f, text in zip(flags[::2], flags[1::2], strict=True)})
            == chosen
        )


def test_huge_numbers_stay_exact_in_a_layer():
    problem = problem_from(
        "1e30:a 1.000000000000000000000000000001e30:b 0:c", weights="0;1;0", bias="0,-1e30,-1"
    )
    assert count_wrong(problem, problem.weights(problem.start.w)) == 1


def test_whole_numbers_are_values_on_request_and_their_miss_is_reported(perceptron):
    line = "'1:2 2:4 3:6' --classes none --activation linear --rate 0.05 --epochs 900"
    ours = perceptron(f"train {line} --test '4:11 5:6' --format json").json
    assert (float(ours["rms"]), float(ours["test_rms"])) == pytest.approx((0, 12.5**0.5), abs=1e-4)


def test_rows_without_a_class_take_the_classes_that_are_named(perceptron):
    line = "eval '1,0 0,2' --weights '1,0;0,1;-1,-1' --classes a,b,c --format json"
    assert [row["y"] for row in perceptron(line).json["rows"]] == [1, 2]


@pytest.mark.parametrize("preset", ["step", "raschka", "fausett", "sklearn"])
def test_a_preset_goes_with_a_hidden_layer(perceptron, preset):
    assert perceptron(f"trace xor --preset {preset} --hidden 2 --steps 1").status == 0
    assert "--hidden" in perceptron(f"train xor --preset {preset}").out


def test_one_column_for_each_class_is_asked_about_under_any_headings(perceptron):
    rows = [(n / 7, n % 3 == 0, n % 3 == 1) for n in range(12)]
    write_rows(
        "hot.csv",
        [("size", "a", "b"), *((x, int(a), int(b)) for x, a, b in rows)],
        ["c", *(int(n % 3 == 2) for n in range(12))],
    )
    assert "--target 2,3,4" in perceptron("eval hot.csv").err
    assert perceptron("eval hot.csv --target 2,3,4").status == 0


@pytest.mark.parametrize("power", range(16, 22))
def test_nets_near_the_limit_of_machine_integers_stay_exact(power):
    problem = problem_from(
        "1000,1000:a 0,0:b -1,0:c", weights=f"1e{power - 3},1e{power - 3};0,0;-1,0"
    )
    first, *_ = evaluate(problem, problem.weights(problem.start.w), problem.data)
    assert first.nets == [2 * 10**power, 0, -1000]


def test_a_wide_band_does_not_wrap_in_the_compiled_loop():
    start = {"weights": "4e18;0;3e18", "bias": "1e17", "band": "9e18", "epochs": "400"}
    problem = problem_from("1:b 0:a -1:c", lower="all", **start)
    fast = Run(problem)
    fast.compile()
    assert fast.finish() == Run(problem).finish()


def test_a_network_stops_before_a_net_that_overflows():
    problem = problem_from("1e200:1", hidden="1", weights="1e200;1", epochs="5")
    end = Run(problem).finish()
    assert (end.outcome, end.state.step) == ("diverged", 0)


def test_neurons_that_classify_every_row_need_not_each_be_right(perceptron):
    line = "train '0:a 1:b 2:c' --multiclass each --weights '-1;0;1' --bias 0.5,0,-1.5 --rate 0.001"
    ours = perceptron(f"{line} --epochs 1 --format json").json
    assert (ours["wrong"], ours["separable"]) == (0, False)


def test_a_layer_with_no_time_for_its_proof_is_not_called_separable():
    problem = problem_from("0:a 1:b 2:c", multiclass="each", epochs="1")
    assert conclude(Run(problem).finish(), seconds=-1).line.exists is None


def test_a_run_is_called_diverged_only_once_its_loss_is_huge(perceptron):
    ours = perceptron("train '1:0.5 30:1' --activation linear --rate 0.00223 --format json").json
    assert (ours["outcome"], ours["loss"] > 10**9) == ("diverged", True)


@pytest.mark.parametrize(
    "typed",
    [
        {},
        {"tie": "last", "batch": "on"},
        {"tie": "mistake", "lower": "all"},
        {"multiclass": "each"},
        {"float": "on", "rate": "0.1"},
        {"rate": "1e-30"},
        {"update": "adaline", "rate": "0.01"},
    ],
)
def test_a_layers_pocket_holds_the_first_of_the_best_weights(typed):
    problem = problem_from(
        "blobs", "a,b,c", rows="90", noise="0.05", epochs="6", keep="best", **typed
    )
    run = Run(problem)
    states = [problem.start, *(step.after for step in run.steps(1, NEVER))]
    wrong = [count_wrong(problem, problem.weights(state.w)) for state in states]
    kept = run.finish().state.kept
    assert (kept.wrong, kept.step) == (min(wrong), wrong.index(min(wrong)))
