"""Programs that print the @step line. They share no code with the engine."""

import random
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

AND = [((0, 0), 0), ((0, 1), 0), ((1, 0), 0), ((1, 1), 1)]
OR = [(x, int(any(x))) for x, _ in AND]
POINTS = [((2.5, 1.25), 1), ((-1.5, 0.75), 0), ((0.5, -2.25), 0), ((1.75, 3.5), 1), ((1, 0.5), 0)]
STYLES = {
    "python": lambda values: str([*values]),
    "numpy": lambda values: str(np.array(values)),
    "repr": lambda values: str([*map(np.float64, values)]),
    "single": lambda values: repr(np.array(values, np.float32)),
    "javascript": lambda values: ",".join(map(str, values)),
    "printf": lambda values: " ".join(f"{value:f}" for value in values),
    "cout": lambda values: "{" + ", ".join(f"{value:g}" for value in values) + "}",
}
BUGS = {
    "offset-sign": lambda e, x, t, rate: (e * rate * x, -e * rate),
    "reversed-error": lambda e, x, t, rate: (-e * rate * x, -e * rate),
    "without-x": lambda e, x, t, rate: (e * rate * np.ones(len(x)), e * rate),
    "offset-without-rate": lambda e, x, t, rate: (e * rate * x, e),
    "updates-when-right": lambda e, x, t, rate: ((2 * t - 1) * rate * x, (2 * t - 1) * rate),
    None: lambda e, x, t, rate: (e * rate * x[::-1], e * rate),
}


def program(
    rows=AND,
    start=(0, 0, 0),
    rate=0.1,
    style="python",
    update=lambda e, x, t, rate: (e * rate * x, e * rate),
    fires=lambda net: net >= 0,
    layout="b",
    epochs=9,
    shuffles=None,
    batch=False,
):
    spell, (*w, b), lines = STYLES[style], map(float, start), ["Training on 4 rows"]
    w, rows = np.array(w), [*rows]
    for epoch in range(epochs):
        dw = db = 0
        if shuffles:
            shuffles.shuffle(rows)
        for nth, (x, t) in enumerate(rows, 1):
            own, offset = w.tolist(), spell([b if layout == "b" else -b])
            weights = {
                "first": f"x={spell(x)} t={t} w={spell([b, *own])}",
                "input": f"x={spell([*x, 1])} t={t} w={spell([*own, b])}",
            }.get(layout, f"x={spell(x)} t={t} w={spell(own)} {layout}={offset}")
            lines.append(f"@step {weights}")
            change = update(t - int(fires(w @ x + b)), np.array(x), t, rate)
            dw, db = dw + change[0], db + change[1]
            if not batch or nth == len(rows):
                w, b, dw, db = w + dw, float(b + db), 0, 0
        lines.append(f"epoch {epoch} done, w={w}")
    return "\n".join(lines) + "\n"


@pytest.fixture
def check(perceptron):
    def run(output, flags=""):
        Path("out.txt").write_text(output)
        return perceptron(f"check out.txt {flags}")

    return run


def drawn(seed):
    chance = random.Random(seed)
    return {
        "rows": POINTS,
        "start": [chance.uniform(-1, 1) for _ in range(3)],
        "rate": chance.choice([0.1, 0.25, 0.03]),
        "layout": chance.choice(["b", "theta", "first", "input"]),
        "shuffles": chance.choice([None, chance]),
    }


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", range(6))
def test_a_right_program_passes_however_it_prints(check, style, seed):
    how = drawn(seed) | {"start": [-abs(w) for w in drawn(seed)["start"]]}
    result = check(program(**how, style=style), "--format json")
    assert (result.status, str(how["rate"]) in result.json["conventions"]) == (0, True)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("bug", BUGS)
def test_a_bug_is_found_and_named(check, style, bug):
    result = check(
        program(POINTS, (-0.3, -0.2, 0.1), style=style, update=BUGS[bug]), "--format json"
    )
    assert (result.status, result.json["misconception"]) == (1, bug)


@pytest.mark.parametrize(
    ("how", "flags"),
    [
        ({"rate": 1}, "--bias 0"),
        ({"rate": 1, "fires": lambda net: net > 0}, "--bias 0 --at-zero silent"),
        ({"rate": 0.5, "layout": "theta"}, "--rate 0.5"),
        ({"rate": 1, "batch": True}, "--bias 0 --batch"),
        (
            {"start": (0, 0, -1), "rate": 0.25, "update": lambda e, x, t, r: (e * r * x, 0)},
            "--rate 0.25 --bias 0 --fixed",
        ),
    ],
)
def test_the_conventions_are_named_and_the_command_opens_the_same_run(
    perceptron, check, how, flags
):
    output = program(**how)
    report = check(output, "--format json").json
    assert report["conventions"] == flags.split()
    words = report["command"].removeprefix("perceptron").partition("--at 0")[0]
    last = [line for line in output.splitlines() if "@step" in line][-1]
    assert f"w={[*map(float, perceptron(f'train {words} --format json').json['weights'])]}" in last


def test_the_report_opens_the_app_at_the_first_wrong_step(check):
    told = check(program(OR, rate=0.5, update=BUGS["offset-without-rate"])).out
    assert "in step 1, on line 2: line 3 has b = -1, but it should be -0.5" in told
    assert "The run converged in epoch 4" in told
    assert told.endswith("  perceptron or --rate 0.5 --bias 0 --at 1\n")


def test_a_wide_row_may_be_wrapped(check):
    chance = random.Random(1)
    rows = [([chance.random() for _ in range(30)], n % 2) for n in range(8)]
    assert check(program(rows, [0] * 31, style="numpy")).status == 0


def test_a_second_run_is_judged_apart(check):
    first, start = program(), (0.31, -0.47, 0.22)
    assert check(first + program(OR, start, 0.25), "--format json").json["runs"] == 2
    assert check(first + program(OR) + first).status == 0
    wrong = check(first + program(OR, start, update=BUGS["without-x"]))
    assert (wrong.status, "in run 2" in wrong.out) == (1, True)


@pytest.mark.parametrize("seed", range(60))
def test_right_runs_one_after_another_are_never_blamed(check, seed):
    chance = random.Random(seed)
    habits = {
        "rows": chance.choice([AND, OR, POINTS, [*POINTS, POINTS[1]]]),
        "shuffles": chance.choice([None, chance]),
        "batch": chance.random() < 0.4,
        "epochs": chance.choice([2, 3, 12]),
    }
    starts = [[round(chance.uniform(-0.5, 0.5), 1) for _ in range(3)] for _ in range(4)]
    assert check("".join(program(start=start, **habits) for start in starts)).status != 1


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("rows", [POINTS, [*POINTS, POINTS[1]]])
def test_a_batch_may_shuffle_its_rows(check, rows, seed):
    output = program(rows, (-0.4, 0.1, 0.3), shuffles=random.Random(seed), batch=True)
    assert check(output, "--batch").status == 0


@pytest.mark.parametrize("seed", range(20))
def test_rounding_may_decide_a_tie_inside_a_batch(check, seed):
    chance = random.Random(seed)
    rows = [((chance.randint(-3, 3), n - 2), n % 2) for n in range(5)]

    def fires(net):
        return net > 0 if abs(net) > 1e-9 else chance.random() < 0.5

    output = program(rows, (0.1, -0.2, 0.1), fires=fires, batch=True, epochs=20)
    assert check(output, "--batch --rate 0.1").status == 0


def test_one_update_is_no_evidence_of_a_band(check):
    lines = "@step x=[2,3] t=1 w=[0.1,0.2] b=-0.1\n@step x=[0,1] t=1 w=[0.1,0.2] b=-0.1\n"
    lines += "@step x=[0,-2] t=0 w=[0.1,1.2] b=0.9\n@step x=[2,3] t=1 w=[0.1,1.2] b=0.9\n"
    assert (check(lines).status, check(lines, "--band 0.2").status) == (2, 0)


def test_weights_that_start_again_in_each_epoch_are_no_three_runs(check):
    result = check(program(OR, epochs=1) * 5)
    assert (result.status, "in step 4" in result.out) == (1, True)


def test_a_bug_that_leads_back_to_the_start_begins_no_new_run(check):
    assert check(program(OR, update=lambda e, x, t, r: (e * r * x * (1, 0), e * r))).status == 1


def test_a_bias_that_never_moves_passes_only_if_the_run_does_without(check):
    frozen = {"update": lambda e, x, t, r: (e * r * x, 0)}
    stuck = check(program(**frozen))
    assert (stuck.status, "right with --rate 0.1 --fixed" in stuck.out) == (1, True)
    assert check(program(**frozen, start=(0, 0, -1), rate=0.25)).status == 0


def test_a_rate_that_decays_is_not_blamed(check):
    rates = (1 / n for n in range(1, 999))
    result = check(program(POINTS, update=lambda e, x, t, _: (e * (r := next(rates)) * x, e * r)))
    assert (result.status, "its rate changes" in result.err) == (2, True)


def test_an_offset_that_decides_nothing_may_have_either_sign(check):
    rows = [((100 * a, 100 * b), t) for (a, b), t in POINTS]
    assert check(program(rows, (1, -1, 0), update=BUGS["offset-sign"])).status == 2


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("and --rate 0.1 --bias 0 --order cyclic --float", 0),
        ("or", 1),
        ("--rate 0.2", 1),
        ("--weights 1,1", 1),
        ("--at-zero silent", 1),
        ("and --order 4,3,2,1", 1),
    ],
)
def test_what_is_given_is_held_to(check, flags, status):
    assert check(program(), flags).status == status


def test_hebbs_rule_is_right_only_if_it_is_asked_for(check):
    output = program(POINTS, update=lambda e, x, t, rate: (t * rate * x, t * rate))
    assert [check(output, flags).status for flags in ("", "--update hebb")] == [1, 0]


def test_an_offset_inside_w_that_never_moves_is_not_passed(check):
    output = program(
        POINTS, (-0.3, -0.2, 0.1), layout="first", update=lambda e, x, t, r: (e * r * x, 0)
    )
    assert [check(output, flags).status for flags in ("", "--fixed")] == [1, 0]


@pytest.mark.parametrize(
    ("output", "said"),
    [
        (program(start=(1, 1, -1.5)), "no update"),
        (program(POINTS, fires=lambda net: net >= 0.5), "turns at a net"),
        ("@step x=[D@1b6d3586 t=1 w=[0.0, 0.0] b=0.0\n", "x= is not all numbers"),
        ("@step x=[1 2 ... 9] t=1 w=[0 0 ... 0] b=0\n", "none left out"),
        ("@step x=[1, 2] w=[0, 0] b=0\n", "no t="),
        ("@step x=[1, 2] t=2 w=[0, 0] b=0\n", "t must be"),
        ("@step x=[1, 2] t=1 w=[0] b=0\n", "w has 1"),
    ],
    ids=range(7),
)
def test_lines_that_settle_nothing_are_refused(check, output, said):
    result = check(output)
    assert (result.status, said in result.err) == (2, True)


def test_a_line_printed_after_the_update_is_not_blamed(check):
    lines = [line for line in program(POINTS).splitlines() if "@step" in line]
    late = [a.partition(" w=")[0] + " w=" + b.partition(" w=")[2] for a, b in pairwise(lines)]
    result = check("\n".join(late))
    assert (result.status, "after the update" in result.err) == (2, True)


def test_weights_too_coarse_to_show_the_updates_are_not_passed(check, monkeypatch):
    monkeypatch.setitem(STYLES, "python", lambda values: " ".join(f"{v:.2f}" for v in values))
    assert check(program(POINTS, rate=0.013)).status == 2


IN_C = """#include <stdio.h>
int main(void) {
  float x[4][2] = {{0,0},{0,1},{1,0},{1,1}}, w[2] = {0, 0}, b = 0;
  for (int n = 0; n < 40; n++) {
    int i = n % 4, t = i == 3;
    printf("@step x=[%g %g] t=%d w=[%g %g] b=%g\\n", x[i][0], x[i][1], t, w[0], w[1], b);
    float e = 0.1f * (t - (w[0] * x[i][0] + w[1] * x[i][1] + b >= 0));
    w[0] += e * x[i][0]; w[1] += e * x[i][1]; b += e;
  }
}"""


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_real_program_in_single_precision(check):
    Path("mine.c").write_text(IN_C)
    subprocess.run(["cc", "mine.c", "-o", "mine"], check=True)
    assert check(subprocess.run(["./mine"], capture_output=True, text=True).stdout).status == 0


@pytest.mark.parametrize(
    ("after", "flags"), [("w=[-1,-1] b=-1", ""), ("w=[-1,-2] b=-1", "--rate 2")]
)
def test_one_update_names_no_cause(check, after, flags):
    output = f"@step x=[1,2] t=0 w=[0,0] b=0\n@step x=[2,1] t=1 {after}\n"
    report = check(output, f"{flags} --format json").json
    assert [report[key] for key in ("matches", "misconception", "explained_by")] == [
        False,
        None,
        None,
    ]


def test_one_update_of_the_offset_the_wrong_way_is_not_passed(check):
    result = check("@step x=[1,2] t=0 w=[0,0] b=0\n@step x=[2,1] t=1 w=[-1,-2] b=1\n")
    assert (result.status, "may move the wrong way" in result.err) == (2, True)
