"""Work that can be read in two ways: it is never passed or blamed on the strength of one."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

POINTS = "'1,3:-1 2,1:1 -1,2:-1 4,2:1 0,-1:1' --weights -1,1 --rate 0.5 --update target --bipolar"
# Its offset moves against its sign, and is never large enough to decide a row.
BACKWARDS = """step,x1,x2,t,y,w1,w2,{}
1,1,3,-1,1,-1.5,-0.5,0.5
2,2,1,1,-1,-0.5,0,0
3,-1,2,-1,1,0,-1,0.5
4,4,2,1,-1,2,0,0
5,0,-1,1,-1,2,-0.5,-0.5
"""


@pytest.fixture
def check(perceptron):
    def run(text, words="", name="sheet.csv"):
        Path(name).write_text(text)
        return perceptron(f"check {name} {words}")

    return run


def remedy(result):
    assert result.status == 2
    return shlex.split(result.err.splitlines()[-1])


def backwards(heading):
    return "".join(BACKWARDS.format(heading).splitlines(keepends=True)[:5])


@pytest.mark.parametrize("heading", ["b", "bias", "w0"])
@pytest.mark.parametrize("columns", ["", "--columns step,x1,x2,t,y,w1,w2,b"])
def test_a_bias_that_moves_backwards_is_not_taken_for_a_threshold(check, heading, columns):
    result = check(backwards(heading), f"{POINTS} --bias 0 {columns} --format json")
    assert (result.status, result.json["misconception"]) == (1, "offset-sign")


def test_nor_does_it_get_full_marks(perceptron):
    Path("sheet.csv").write_text(backwards("b"))
    marked = perceptron(f"mark sheet.csv --data {POINTS} --bias 0 --epochs 1 --format json")
    assert marked.json["sheets"][0]["misconception"] == "offset-sign"


def test_the_same_numbers_are_right_as_a_threshold(check):
    assert check(backwards("theta"), POINTS).status == 0


def test_a_book_may_call_the_bias_theta(check, perceptron):
    header, rows = perceptron("trace or --bias 0 --format csv").out.split("\n", 1)
    sheet = f"{header.replace(',b,', ',theta,').replace('db', 'dtheta')}\n{rows}"
    assert check(sheet, "or --bias 0").status == 0


@pytest.mark.parametrize("flags", ["", "--bias 0"])
def test_a_slip_does_not_choose_the_meaning_of_its_column(check, flags):
    sheet = """x\tt\tweights\tnet\tnew weights
(2, 1)\t1\t(0, 1, 0)\t1\t(0, 1, 0)
(-1, 3)\t0\t(0, 1, 0)\t3\t(1, -2, -1)
(0.5, -2)\t1\t(1, -2, 1)\t3.5\t(1, -2, -1)
(-2, -1)\t0\t(1, -2, -1)\t-1\t(1, -2, -1)
(1, 4)\t0\t(1, -2, -1)\t-8\t(1, -2, -1)
(2, 1)\t1\t(1, -2, -1)\t-1\t(3, -1, 0)
(-1, 3)\t0\t(3, -1, 0)\t-6\t(3, -1, 0)
"""
    words = f"'2,1:1 -1,3:0 0.5,-2:1 -2,-1:0 1,4:0' --weights 0,1 {flags} --format json"
    assert [slip["cell"] for slip in check(sheet, words).json["slips"]] == ["C4"]


SIGMOID = "'0.2,0.7:0 0.9,0.4:1 0.4,0.9:0' --weights 0.5,-0.5 --bias 0.2 --activation sigmoid"
TWO_PLACES = """target,net,output,w1,w2,bias
0,-0.05,0.49,0.48,-0.58,0.08
1,0.28,0.57,0.58,-0.54,0.19
0,-0.06,0.49,0.53,-0.65,0.07
"""


@pytest.mark.parametrize("columns", ["", "--columns t,net,y,w1,w2,b"])
def test_rounding_to_two_places_that_is_carried_on_is_not_blamed(check, columns):
    result = check(TWO_PLACES, f"{SIGMOID} {columns}")
    assert (result.status, "Work it to 3 places" in result.err) == (2, True)


def test_a_column_that_is_wrong_throughout_beside_right_weights_is_asked_about(check, perceptron):
    header, *rows = perceptron("trace --format csv").out.splitlines()
    kept = [[row.split(",")[n] for n in (3, 4, 5, 6, 7, 8)] for row in rows]
    lines = [",".join([*cells, str(7 + n % 3)]) for n, cells in enumerate(kept)]
    assert header.split(",")[3:9] == ["x1", "x2", "t", "w1", "w2", "theta"]
    result = check("\n".join(["x1,x2,t,w1,w2,theta,E", *lines]))
    assert remedy(result)[-1] == "x1,x2,t,w1,w2,theta,?"


def test_a_counter_headed_t_is_no_reason_to_offer_other_data(check):
    sheet = "t,x,w,b\n1,(1 3),(-1 -3),-1\n2,(2 1),(1 -2),0\n3,(-1 2),(1 -2),0\n4,(4 2),(5 0),1\n"
    result = check(sheet, "'1,3:-1 2,1:1 -1,2:-1 4,2:1' --preset fausett")
    assert remedy(result)[-2:] == ["--columns", "?,x,w,b"]


def test_working_between_tabs_stays_in_its_cell(check):
    sheet = """x1\tx2\tt\tnet\ty\tw1\tw2\tb
2\t1\t1\t-0.3 * 2 + 0.2 * 1 + 0 = -0.4\t0\t-0.1\t0.3\t0.1
-1\t3\t0\t0.1 * 1 + 0.3 * 3 + 0.1 = 1.1\t1\t0\t0\t0
"""
    assert check(sheet, "'2,1:1 -1,3:0' --weights -0.3,0.2 --bias 0 --rate 0.1").status == 0


def test_a_wrong_rule_is_found_beside_a_sum_without_the_offset(check):
    sums = ["sum", "2", "-3.5", "0.5", "-2"]
    rows = zip(backwards("b").splitlines(), sums, strict=True)
    result = check("".join(f"{row},{net}\n" for row, net in rows), f"{POINTS} --bias 0")
    assert (result.status, "(offset-sign)" in result.out) == (1, True)


def test_a_wrong_rule_is_named_beside_flags_that_fit_too(check, perceptron):
    sheet = perceptron("trace or --update hebb --bias 0 --format csv").out
    kept = [",".join(line.split(",")[3:9]) for line in sheet.splitlines()]
    report = check("\n".join(kept), "or --bias 0 --format json").json
    assert (report["explained_by"], report["or_else"]) == (
        ["--update", "hebb"],
        ["updates-when-right"],
    )


def steps(rows, w=(0, 0), b=0, swaps=False):
    for x, t in rows:
        yield f"@step x={list(x)} t={t} w={list(w)} b={b}\n"
        e = t - (w[0] * x[0] + w[1] * x[1] + b >= 0)
        first, second = x[::-1] if swaps else x
        w, b = (w[0] + e * first / 2, w[1] + e * second / 2), b + e / 2


AND = [((0, 0), 0), ((0, 1), 0), ((1, 0), 0), ((1, 1), 1)]


def test_a_program_that_never_shows_a_row_of_its_data_is_not_right(check):
    result = check("".join(steps(AND[:3] * 3)), "and")
    assert (result.status, "never shows the neuron row 4 of AND" in result.out) == (1, True)
    assert check("".join(steps(AND[:3])), "and").status == 0


def test_a_rate_that_no_update_bears_out_is_not_stated_as_known(check):
    lines = "".join(steps([((5, 1), 0), ((2, 7), 1), ((4, 1), 0)] * 2, swaps=True))
    assert "but at a rate of 0.5 it should be -2.5" in check(lines).out
    assert "but it should be -2.5" in check(lines, "--rate 0.5").out


SIX = [((2, 1), 1), ((-1, 2), 0), ((0.5, -1.5), 1), ((-2, -1), 0), ((1, 3), 0), ((3, 2.5), 1)]


def batches(rows=SIX, applied=lambda total, last: total, resets=True):
    w, total = np.zeros(3), np.zeros(3)
    for _ in range(4):
        for x, t in rows:
            yield f"@step x={list(x)} t={t} w={w[:2].tolist()} b={w[2]}\n"
            last = (t - (w @ (*x, 1) >= 0)) * np.array([*x, 1]) / 2
            total = total + last
        w, total = w + applied(total, last), total * (not resets)


def test_a_right_batch_passes_with_no_flag(check):
    assert check("".join(batches())).status == 0


@pytest.mark.parametrize("flags", ["", "--batch --rate 0.5"])
@pytest.mark.parametrize(
    "bug",
    [
        {"resets": False},
        {"applied": lambda total, last: total * (1, 1, -1)},
        {"applied": lambda total, last: total * (1, 1, 2)},
    ],
)
def test_a_wrong_sum_is_not_taken_for_the_start_of_another_run(check, bug, flags):
    assert check("".join(batches(**bug)), flags).status != 0


@pytest.mark.parametrize("fires_at_zero", [0, 1])
def test_an_update_outside_the_loop_of_rows_is_not_taken_for_a_batch(check, fires_at_zero):
    rows = [([0, 0], 0), ([0, 1], 1), ([1, 0], 1), ([1, 1], 1)]
    start = -0.5 * fires_at_zero
    lines = "".join(
        f"@step x={x} t={t} w={[w, w]} b={start + w}\n" for w in (0, 0.5) for x, t in rows
    )
    assert check(lines).status != 0
    assert check(lines, "--no-batch").status == 1


ADALINE = (
    "'1,2:-1 -2,-1:1 -3,1:-1 3,-3:1 1,-2:1 -3,3:-1' "
    "--rate 0.05 --weights -0.2,-0.6 --bias -0.4 --bipolar --update adaline"
)
FOUR_PLACES = """x1,x2,t,net,e,w1,w2,bias
1,2,-1,-1.8000,0.8000,-0.1600,-0.5200,-0.3600
-2,-1,1,0.4800,0.5200,-0.2120,-0.5460,-0.3340
-3,1,-1,-0.2440,-0.7560,-0.0986,-0.5838,-0.3718
3,-3,1,1.0838,-0.0838,-0.1112,0.5712,-0.3760
1,-2,1,0.6552,0.3448,-0.0940,-0.6057,-0.3588
-3,3,-1,-1.8939,0.8939,-0.2281,-0.4716,-0.3141
"""


def test_digits_that_a_rounded_table_hides_are_not_blamed_after_a_slip(check):
    slips = check(FOUR_PLACES, f"{ADALINE} --format json").json["slips"]
    assert [slip["cell"] for slip in slips] == ["G5"]


FAUSETT = "--bipolar --at-zero mistake --update target"


def test_a_column_of_epochs_is_not_offered_as_one_to_ignore(check):
    sheet = "epoch,w,threshold\n" + "".join(f'{n},"[-0.5, -0.5, -0.5]",0.5\n' for n in range(1, 9))
    result = check(sheet, f"'3,-1,-2:-1 -3,3,2:-1 1,-2,3:1 -2,1,1:-1' --rate 0.5 {FAUSETT}")
    assert remedy(result)[-1] == "epoch,w,theta"


def test_a_table_of_corrections_under_a_wrong_rule_is_marked_for_that_rule(perceptron):
    Path("sheet.csv").write_text(
        "iteration,x1,x2,t,w1,w2,theta\n1,1,3,-1,-0.1,-0.3,1\n2,-1,2,1,-0.2,-0.1,0\n"
        "3,-1,2,1,-0.3,0.1,-1\n4,3,-1,-1,-0.6,0.2,0\n5,1,3,-1,-0.7,-0.1,1\n6,-1,2,1,-0.8,0.1,0\n"
    )
    words = f"--data '1,3:-1 -1,2:1 3,-1:-1 -3,0:1' --rate 0.1 {FAUSETT} --format json"
    [sheet] = perceptron(f"mark sheet.csv {words}").json["sheets"]
    assert (sheet["misconception"], 10 * sheet["score"]) == ("offset-without-rate", 7)


def test_brackets_that_may_stand_for_a_minus_are_neither_blamed_nor_marked(check, perceptron):
    sheet = re.sub(r"-([\d.]+)", r"(\1)", perceptron("trace or --rate 0.5 --format csv").out)
    assert "is not one plain number" in check(sheet, "or --rate 0.5").err
    marked = perceptron("mark sheet.csv --data or --rate 0.5 --format json")
    assert marked.json["sheets"][0]["verdict"] == "review"


def test_nor_are_they_blamed_in_the_row_of_the_slip(check):
    sheet = """x1,x2,t,net,error,new w1,new w2,new b
-0.5,1.8,1,-0.6300,1.6300,0.2592,-0.4533,0.6815
0.3,1.1,0,0.2606,-0.2606,0.2553,-0.4676,0.6685
0.2,1.1,1,0.1851,0.8149,0.2635,-0.4228,0.7092
"""
    data = "'-0.5,1.8:1 0.3,1.1:0 0.2,1.1:1 -0.1,1.2:0' --update adaline --rate 0.05"
    slips = check(sheet, f"{data} --weights 0.3,-0.6 --bias 0.6 --format json").json["slips"]
    assert [slip["cell"] for slip in slips] == ["D4"]


def test_a_slip_that_is_not_carried_on_leaves_the_counters_of_corrections_alone(check, perceptron):
    words = "and --rate 0.5 --at-zero silent"
    trace = perceptron(f"trace {words} --corrections --after --format csv").out
    header, *rows = [line.split(",")[1:] for line in trace.splitlines()]
    rows[1][header.index("theta")] = "1"
    sheet = "\n".join(map(",".join, [header, *rows]))
    assert [slip["cell"] for slip in check(sheet, f"{words} --format json").json["slips"]] == ["H3"]


@pytest.mark.parametrize("dittos", ['"\t"\t"', '"\t"\t0', '0\t1\t"'])
def test_ditto_marks_between_tabs_open_no_quotation(check, dittos):
    sheet = f"x1\tx2\tw1\tw2\ttheta\n0\t0\t0\t0\t1\n0\t1\t0\t1\t0\n1\t0\t{dittos}\n"
    assert check(sheet, "or", "sheet.tsv").status == 0


def test_a_jump_between_epochs_is_refused_with_what_one_run_would_give(check):
    lines = batches(applied=lambda total, last: total * (1, 1, 3))
    result = check("".join(lines), "--batch --rate 0.5")
    assert result.status == 2
    assert "line 7 either begins another run" in result.err
    assert "should give w1 = 1, w2 = -2 and b = -1.5." in result.err


def test_a_stray_change_inside_a_clean_epoch_begins_no_run(check):
    *lines, last = steps(AND * 7)
    assert check("".join([*lines, last.replace("w=[1.0", "w=[1.01")])).status != 0
