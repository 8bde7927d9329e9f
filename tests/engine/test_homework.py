import csv
import re
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest

from engine.writing import handout_files
from tests.support import PERCEPTRON

FORMATS = ("xlsx", "csv", "markdown", "latex")
TEACHERS = (
    "--preset step",
    "--preset raschka",
    "--preset fausett",
    "--preset sklearn",
    "--order restart",
    "--order random-mistake",
    "--batch",
    "--band 1",
    "--update hebb --bipolar",
    "--update adaline --rate 0.1",
    "--weights random --bias random --rate 0.5",
    "--dimensions 3 --rows 6",
)
ODD_NAMES = ["=1+1", "@student two", "../student three", "Élève $4_& 長", "student", "Student"]


def problems_in(folder):
    with open(f"{folder}/problems.csv", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def files_in(folder):
    paths = filter(Path.is_file, Path(folder).rglob("*"))
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def marks(perceptron, part):
    sheets = perceptron(f"mark set/{part} --problems set/problems.csv --format json").json["sheets"]
    return [(sheet["verdict"], sheet["score"], sheet["note"]) for sheet in sheets]


@pytest.fixture
def names(perceptron):
    Path("names.txt").write_text("\n".join(["Name", *ODD_NAMES]), encoding="utf-8")
    return "--names names.txt"


@pytest.mark.parametrize(
    ("style", "settings"),
    [(style, "") for style in FORMATS] + list(zip(FORMATS * 3, TEACHERS, strict=True)),
)
def test_keys_get_full_marks_and_untouched_handouts_none(perceptron, style, settings):
    assert perceptron(f"homework set --count 3 --seed 0 --format {style} {settings}").status == 0
    assert marks(perceptron, "keys") == [("right", 1, None)] * 3
    assert marks(perceptron, "handouts") == [("incomplete", 0, None)] * 3


def test_the_same_seed_gives_the_same_set(perceptron):
    for folder, seed in (("a", 5), ("b", 5), ("c", 6)):
        perceptron(f"homework {folder} --count 3 --format csv --weights random --seed {seed}")
    assert files_in("a") == files_in("b")
    assert problems_in("a") != problems_in("c")


def test_exercises_differ_but_are_equally_hard(perceptron):
    perceptron("homework set --count 25 --format csv")
    exercises = [row["data"] for row in problems_in("set")]
    assert len({frozenset(data.split()) for data in exercises}) == 25
    for data in exercises:
        run = perceptron(f"trace '{data}' --format json").json
        errors = [step["error"] for step in run["steps"] if step["error"]]
        assert (run["result"]["outcome"], len(run["steps"])) == ("converged", 15)
        assert (set(errors), len(errors) in (4, 5)) == ({1, -1}, True)


def test_a_handout_states_the_problem_and_hides_the_answers(perceptron):
    perceptron("homework set --count 1 --format csv --rate 0.5 --weights 1,-1 --bias 2")
    text = Path("set/handouts/ex01.csv").read_text()
    for row in problems_in("set")[0]["data"].split():
        assert "({}) has t = {}".format(*row.split(":")) in text
    assert "w1 = 1, w2 = -1 and b = 2" in text
    assert "0.5*(t-y)*x" in text
    steps = [row for row in csv.reader(text.splitlines()) if row and row[0].isdigit()]
    assert {cell for step in steps for cell in step[5:]} == {""}
    book = perceptron("mark set/keys --problems set/problems.csv --format json").json
    assert len(steps) > book["sheets"][0]["steps"]  # so its length does not give the end away


def test_an_earlier_set_is_never_overwritten(perceptron):
    perceptron("homework set --count 2 --format csv")
    before = files_in("set")
    result = perceptron("homework set --count 3 --seed 1")
    assert (result.status, "earlier set" in result.err, files_in("set")) == (2, True, before)


def test_a_failed_write_leaves_no_half_set(perceptron, monkeypatch):
    def fail(sheet, file):
        raise OSError(28, "No space left on device")

    monkeypatch.setitem(handout_files.HANDOUT_FORMATS, "markdown", fail)
    result = perceptron("homework set --count 2 --format markdown")
    assert (result.status, "No space left" in result.err, files_in("set")) == (2, True, {})
    assert perceptron("homework set --count 2 --format csv").status == 0


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("", "--count"),
        ("--count 0", "--count"),
        ("--names absent.txt", "absent.txt"),
        ("--count 1 --rows 13", "rows"),
        ("--count 1 --rows 40", "rows"),
        ("--count 1 --standardize", "--standardize"),
        ("--count 1 --rate 1000 --rows 2", "short enough for paper"),
    ],
)
def test_refusals(perceptron, flags, said):
    result = perceptron(f"homework set {flags}")
    assert (result.status, said in result.err, Path("set").exists()) == (2, True, False)


@pytest.mark.parametrize("style", FORMATS)
def test_any_name_gets_a_file_of_its_own_and_is_found_in_the_sheet(perceptron, names, style):
    perceptron(f"homework set {names} --format {style}")
    keys = sorted(Path("set/keys").iterdir())
    for number, key in enumerate(keys):
        key.rename(key.with_stem(f"scan{number}"))
    book = perceptron("mark set/keys --problems set/problems.csv --format json").json
    assert (book["missing"], {sheet["name"] for sheet in book["sheets"]}) == ([], {*ODD_NAMES})
    assert {sheet["score"] for sheet in book["sheets"]} == {1}


def test_names_are_never_formulas(perceptron, names):
    perceptron(f"homework set {names}")
    perceptron(f"homework plain {names} --format csv")
    sheet = openpyxl.load_workbook("set/handouts/1-1.xlsx").active
    assert [cell.data_type for row in sheet for cell in row if cell.value == "=1+1"] == ["s"]
    assert [row["name"] for row in problems_in("set")[:2]] == ["'=1+1", "'@student two"]
    assert "Name,'=1+1" in Path("plain/handouts/1-1.csv").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(
    ("settings", "most_pages"),
    [("", 1), ("--update adaline --rate 0.1", 1), ("--dimensions 6 --rows 8 --rate 0.25", 2)],
)
def test_latex_compiles_and_fits_the_page(perceptron, settings, most_pages):
    Path("names.txt").write_text("Élève α_1 & 長 #2 {50%}", encoding="utf-8")
    perceptron(f"homework set --names names.txt --format latex --seed 0 {settings}")
    for part in ("handouts", "keys"):
        shutil.copy(next(Path("set", part).iterdir()), "sheet.tex")
        command = ["pdflatex", "-interaction=nonstopmode", "sheet.tex"]
        result = subprocess.run(command, capture_output=True, timeout=120)
        log = result.stdout.decode(errors="replace")
        assert result.returncode == 0, log[-900:]
        assert [line for line in log.splitlines() if "Overfull" in line] == []
        assert int(log.partition("sheet.pdf (")[2].split()[0]) <= most_pages


def test_a_large_set_is_whole_and_begins_as_a_small_one_does(tmp_path):
    for count in (12, 45):
        command = [PERCEPTRON, "homework", str(count), "--count", str(count), "--format", "csv"]
        command += ["--seed", "0"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    few, many = (sorted(tmp_path.glob(f"{count}/keys/*")) for count in (12, 45))
    assert len(many) == 45
    assert [path.read_text() for path in few] == [path.read_text() for path in many[:12]]


def test_each_set_is_new_unless_its_seed_is_given(perceptron):
    told = perceptron("homework a --count 3 --format csv").out
    perceptron("homework b --count 3 --format csv")
    perceptron(f"homework c --count 3 --format csv {re.search(r'--seed [0-9]+', told)[0]}")
    assert problems_in("a") == problems_in("c") != problems_in("b")


def test_two_students_with_one_name_get_a_notice(perceptron, names):
    assert "called student" in perceptron(f"homework set {names} --format csv").err


@pytest.mark.parametrize("settings", TEACHERS)
def test_paper_is_exact_and_reads_well(perceptron, settings):
    perceptron(f"homework set --count 5 --format csv --seed 1 {settings}")
    assert "float" not in Path("set/problems.csv").read_text()
    for key in map(Path.read_text, Path("set/keys").iterdir()):
        assert not re.search(r"\.\d{5}|\d\.0\b(?!\d)|if wrong|summed over", key)
        assert ("decimal places" in key) == ("adaline" in settings)
        assert ("epoch" in key.partition("Order,")[2], "Marking," in key) == (True, True)
