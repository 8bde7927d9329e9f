"""A file as people save it gives the same data as a clean one, or a message with its cause."""

from fractions import Fraction
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import engine.reading.decimals
import engine.reading.dialects
import engine.reading.files
import engine.reading.rows
from engine.base.errors import InputError
from engine.base.numbers import parse, show
from engine.data.dataset import Origin
from engine.opening import load
from engine.reading.decimals import scaled_column
from tests.support import FILES

CLEAN = "len,width,kind\n1.5,-2,cat\n0.25,30,dog\n-4,0.5,cat\n2,1,dog\n"
BODY = CLEAN.partition("\n")[2]
ROWS = [(1.5, -2), (0.25, 30), (-4, 0.5), (2, 1)]
FULL_WIDTH = {ord(c): ord(c) + 0xFEE0 for c in "0123456789.-"}


@pytest.fixture
def read(tmp_path):
    def read(content, **typed):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(
            Origin("file", str(path)),
            {name.replace("_", "-"): text for name, text in typed.items()},
        )

    return read


def contents(data):
    return [data.x(row) for row in range(len(data.rows))], data.sides


def with_column(heading, cells):
    return "".join(
        f"{cell},{line}\n" for cell, line in zip([heading, *cells], CLEAN.splitlines(), strict=True)
    )


SAME = {
    "no header": BODY,
    "BOM": "\ufeff" + CLEAN,
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16, big end first": b"\xfe\xff" + CLEAN.replace("\n", "\r\n").encode("utf-16-be"),
    **{
        f"numbered as {name}": with_column(name, "1234")
        for name in ("No", "Sample", "#", "n", "row", "番号")
    },
    **{
        f"named {name}": with_column(name, ["71", "35", "92", "58"])
        for name in ("patient_id", "PetId", "Case No.")
    },
    "the offset's input": with_column("x0", "1111"),
    "remarks": "".join(
        f"{x},{y}\n"
        for x, y in zip(CLEAN.split(), ["note", "", "odd one", "", "check"], strict=True)
    ),
    "ARFF": "% pets\n@relation 'my pets'\n@attribute len real\n@attribute 'the width' real\n"
    "@attribute kind {cat,dog}\n@data\n" + BODY.replace("cat", "'cat'"),
    "libsvm": "-1 1:1.5 2:-2\n+1 1:0.25 2:30 # odd\n-1 1:-4 2:0.5\n+1 1:2 2:1\n",
    **{
        f"rows that end in {remark}": BODY.replace("\n", f"{remark}\n")
        for remark in (" # seen, twice", "\t// ok", " % ok", ",# ok")
    },
    "a heading with a hash": CLEAN.replace("width", " # of legs"),
    "numbers among the names": "len,0,kind\n" + BODY,
    "an index, numbers and a name": with_column("", "0123").replace("len,width", "0,1"),
    "years for names": "2025,2026,class\n" + BODY,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "spaces, then a tab": BODY.replace(",c", "\tc").replace(",d", "\td").replace(",", " "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "decimal commas and spaces": BODY.replace(",", " ").replace(".", ","),
    "quoted": "\n".join('"' + line.replace(",", '" , "') + '"' for line in CLEAN.splitlines()),
    "padded": CLEAN.replace(",", " ,\u00a0"),
    "title": "Pets, 2026\n\n" + CLEAN,
    "title and no header": "Pets\n" + BODY,
    "title of a spreadsheet": "Pets,,\n,,\n" + CLEAN,
    "units": CLEAN.replace("kind\n", "kind\ncm,cm,\n"),
    "comments": "# by me, today\n" + CLEAN.replace("dog\n", "dog\n# more, 1, 2\n"),
    "header as a comment": "# " + CLEAN.replace(",", " "),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "exponents": CLEAN.replace("30", "3E+1").replace("0.25", "2.5e-1"),
    "letter case": CLEAN.replace("cat", "CAT", 1).replace("dog", "Dog", 1),
    "full width": CLEAN.translate(FULL_WIDTH),
    "typeset minus": CLEAN.replace("-", "−"),
    "accents, composed or not": CLEAN.replace("cat", "c\u00e1t", 1).replace("cat", "ca\u0301t"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "x2 before x1": "x2,x1,t\n" + "".join(f"{b},{a},{i % 2}\n" for i, (a, b) in enumerate(ROWS)),
    "row names of R, with tabs": "len\twidth\tkind\n"
    + with_column("", "1234").partition("\n")[2].replace(",", "\t"),
    "joined indexes": with_column("", "0101"),
    "index saved twice": with_column("Unnamed: 0", "5512"),
    "pandas' numbers for names": "0,1,2\n" + BODY,
    "numbers and a target": "0,1,target\n" + BODY,
    "a title with a number": "Rate,0.1,\n" + BODY,
    "margin note": "".join(f"{x},{'hm' * (i == 2)}\n" for i, x in enumerate(CLEAN.splitlines())),
    "totals": with_column("Id", "7395") + "Total,-0.25,29.5,\n",
    "footer": CLEAN + "Source: a textbook,,\n",
    "header again": CLEAN.replace("-4", "len,width,kind\n-4"),
    "Markdown": "".join(
        f"|{x}|\n" for x in CLEAN.replace("kind", "kind\n---,---,---").split()
    ).replace(",", "|"),
    "printed by NumPy": "[[1.5 -2. 0.]\n [0.25 30. 1.]\n [-4. 0.5 0.]\n [2. 1. 1.]]",
    "Id": with_column("Id", "7395"),
    "counter": with_column("", "0123"),
    "row names of R": "len width kind\n"
    + "".join(f'"{i}" {x.replace(",", " ")}\n' for i, x in enumerate(BODY.split(), 1)),
    "names": with_column("name", "abcd").replace("cat", "0").replace("dog", "1"),
    "target first": with_column("Label", ["-1", "+1", "-1.0", "1"]),
    "yes and no": CLEAN.replace("cat", "no").replace("dog", "Yes"),
    "true and false": CLEAN.replace("cat", "FALSE").replace("dog", "TRUE"),
    "numbers, not their spelling": CLEAN.replace("cat", "9").replace("dog", "10"),
}


@pytest.mark.parametrize("variant", SAME)
def test_a_variant_reads_as_the_clean_file(read, variant):
    assert contents(read(SAME[variant])) == (ROWS, [-1, 1, -1, 1])


REFUSED = {
    "gap": (CLEAN.replace("30", ""), "line 3, column 2 (width)", "--skip-incomplete"),
    "NA in the first row": (BODY.replace("1.5", "NA"), "line 1, column 1", "--skip-incomplete"),
    "failed formula": (CLEAN.replace("0.25", "#N/A"), "line 3, column 1", "--skip-incomplete"),
    "missing class": (CLEAN.replace("dog", "?", 1), "line 3, column 3", "--skip-incomplete"),
    "short row": (CLEAN + "1,2\n", "line 6: 2 cells", "--skip-incomplete"),
    "row with other separators": (CLEAN + "cat 1.5 2\n", "line 6: 1 cell", "--skip-incomplete"),
    "long row": (CLEAN + "1,2,3,cat\n", "line 6: 4 cells", "--skip-incomplete"),
    "typo": (CLEAN.replace("30", "3O"), "line 3, column 2", "'3O' is not a number"),
    "typo in the first row": (BODY.replace("1.5", "l.5"), "line 1, column 1", "--header"),
    "bad first row": ("x,t\n<0.1,low\n2,low\n3,high\n4,high\n", "line 2, column 1", "'<0.1'"),
    "dashes in the first row": ("x1,x2,t\n-,-,0\n0,1,0\n1,1,1\n", "line 2", "missing"),
    "letters for zeros": ("O,O,0\n0,1,0\n1,0,0\n1,1,1\n", "line 1, column 1", "'O'"),
    "infinity": (CLEAN.replace("30", "inf"), "line 3", "not a number"),
    "huge exponent": (CLEAN.replace("30", "1e999999999"), "line 3", "out of range"),
    "a stray class": (CLEAN + "1,1,dgo\n", "line 6, column 3", "--classes"),
    "empty target": ("x1,x2,t\n0,0,\n0,1,\n", "t of data.csv is empty", "--target"),
    "one class": (CLEAN.replace("dog", "cat"), "only one class", "--target"),
    "two text columns": ("kind,sex,len\ncat,m,1\ndog,f,2\ncat,f,3\n", "which column", "--target"),
    "thousands or decimal": ("1,234\t5\t0\n2,500\t6\t1\n", "line 1, column 1", "--decimal"),
    "both marks": ("1,5;2.5;0\n1;2;1\n", "line 1", "--decimal"),
    "open quote": (CLEAN.replace("dog", '"dog', 1), "line 3", "quotation marks"),
    "not UTF-8": (CLEAN.replace("cat", "é").encode("cp1252"), "line 2", "--encoding"),
    "UTF-16 with no mark": (CLEAN.encode("utf-16-le"), "NUL", "--encoding"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0", "is a picture, not a text file", "CSV"),
    "other bytes": (bytes(range(256)), "not a text file or a workbook", "CSV"),
    "a word of 40,000 letters": (CLEAN + "a" * 40_000 + "\n", "line 6", "1 cell"),
    "one vast line": ("1," * 3_000_000, "line 1", "50,000 columns"),
    "sparse ARFF": ("@relation r\n@attribute a real\n@data\n{0 1}\n", "line 4", "CSV"),
    "classes at both ends": (
        "survived,age,male\n0,22,1\n1,38,0\n1,26,1\n",
        "'male' or 'survived'",
        "--target",
    ),
    "gates side by side": ("a,b,AND,OR\n0,0,0,0\n0,1,0,1\n1,1,1,1\n", "'AND' or 'OR'", "--target"),
    "unnamed id": (
        "".join(f"{1000025 + 977 * i},{i % 5},{i % 3},{i % 2}\n" for i in range(9)),
        "looks like an id",
        "--inputs 2-3",
    ),
    "unnamed row numbers": (
        "1,0,0,0\n2,0,1,1\n3,1,0,1\n4,1,1,0\n",
        "looks like an id",
        "--inputs 1-3",
    ),
    "shuffled row numbers": (
        "".join(f"{i * 3 % 7},{i}.5,{i % 3},{i % 2}\n" for i in range(7)),
        "column 1 looks like an id",
        "--inputs 2-3",
    ),
    "patients with gaps": (with_column("patient", "1258"), "column 1 looks like an id", "--inputs"),
    "a named column for each class": (
        "len,cat,dog,eel\n1.5,1,-1,-1\n2,-1,1,-1\n3,-1,-1,1\n",
        "columns 2 and 3 look like classes",
        "--inputs 1,",
    ),
    "empty": ("\n\n", "no rows", "give"),
    "prose": ("red,green\nblue,grey\n", "no rows", "Give a row of numbers"),
    "broken workbook": (b"PK\x03\x04junk", "not a readable", "CSV"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_fault_is_named_with_its_place_and_remedy(read, fault):
    content, *words = REFUSED[fault]
    with pytest.raises(InputError) as error:
        read(content)
    assert [word for word in words if word not in str(error.value)] == []


def test_the_flags_settle_those_faults(read):
    skipped = read(CLEAN + "1,2\n?,3,dog\n", skip_incomplete="on")
    assert contents(skipped)[0] == ROWS
    assert "2 incomplete rows (line 6 and 7)" in skipped.notes[0]
    assert read(CLEAN + "1,1,eel\n", classes="DOG,cat").sides == [1, -1, 1, -1]
    assert read(CLEAN + "1,1,eel\n", classes="rest,eel").sides == [-1, -1, -1, -1, 1]
    assert read(with_column("sex", "mffm"), target="SEX").sides == [1, -1, -1, 1]
    assert read(REFUSED["thousands or decimal"][0], decimal="point").x(0) == (1234, 5)
    assert read(REFUSED["thousands or decimal"][0], decimal="comma").x(1) == (2.5, 6)
    assert contents(read(CLEAN.encode("utf-16"), encoding="utf-16"))[0] == ROWS
    assert contents(read("0,1,2\n" + BODY, header="1"))[0] == ROWS
    assert read(CLEAN, inputs="Width,1").x(0) == (-2, 1.5)
    assert read(with_column("Id", "1234"), inputs="1-2").x(3) == (4, 2)


def test_the_note_says_what_was_used_and_left_out(read):
    assert read("Pets\n" + with_column("Id", "1234")).notes == (
        "data.csv: 4 rows; inputs len and width; target kind (cat low, dog high). "
        "Left out: Id; 1 title or comment line (line 1).",
    )


def test_a_row_of_units_is_not_the_header(read):
    assert read("len,width,kind\ncm,mm,-\n" + BODY).inputs == ("len", "width")


@pytest.mark.parametrize("content", ["a\tt\n1 200\t0\n2 500\t1\n", "1 200\t3\t0\n2 500\t4\t1\n"])
def test_thousands_between_tabs(read, content):
    assert read(content).x(1)[0] == 2500


def test_a_formula_that_was_never_worked_out_is_not_taken_for_blank(tmp_path):
    book = Workbook()
    book.active.append([1, "=A1*2", 0])
    book.save(path := str(tmp_path / "new.xlsx"))
    with pytest.raises(InputError, match="cell B1: the formula has no saved value"):
        load(Origin("file", path), {})


def test_a_workbook(tmp_path):
    book, path = Workbook(), str(tmp_path / "pets.xlsx")
    for row in (
        ["Pets"],
        [],
        ["len", "width", "t"],
        *([*x, i % 2 == 1] for i, x in enumerate(ROWS)),
    ):
        book.active.append([None, *row])
    book.create_sheet("empty")
    book.save(path)
    assert contents(load(Origin("file", path), {})) == (ROWS, [-1, 1, -1, 1])
    for row in ([1, 0], [2, 1]):
        book["empty"].append(row)
    book.save(path)
    with pytest.raises(InputError, match="--sheet"):
        load(Origin("file", path), {})
    assert load(Origin("file", path), {"sheet": "EMPTY"}).rows == [(1,), (2,)]


@pytest.mark.parametrize(
    ("limit", "words"), [("MAX_BYTES", "MB"), ("MAX_LINES", "lines"), ("MAX_COLUMNS", "columns")]
)
def test_input_past_a_limit_is_refused(read, monkeypatch, limit, words):
    monkeypatch.setattr(engine.reading.files, limit, 2)
    with pytest.raises(InputError, match=f"over the limit .* {words}"):
        read(CLEAN)


def test_sparse_rows_that_stand_for_too_many_numbers_are_refused(read, monkeypatch):
    monkeypatch.setattr(engine.reading.dialects, "MAX_UNPACKED", 7)
    with pytest.raises(InputError, match="over the limit of 7 numbers"):
        read(SAME["libsvm"])


def test_a_workbook_that_unpacks_too_far_is_refused(read, monkeypatch):
    book = Workbook()
    book.active.append(["a" * 30_000, 1])
    book.save(content := BytesIO())
    monkeypatch.setattr(engine.reading.files, "MAX_BYTES", len(content.getvalue()))
    with pytest.raises(InputError, match="unpacks to over"):
        read(content.getvalue())


def test_a_column_of_too_many_words_is_refused(read):
    with pytest.raises(InputError, match="201 different words, over the limit of 200"):
        read("word,t\n" + "".join(f"w{n},{n % 2}\n" for n in range(201)), inputs="word")


def test_skipping_never_loses_a_whole_class_in_silence(read):
    with pytest.raises(InputError, match="only one class has complete rows"):
        read(CLEAN.replace("30", "?").replace("2,1", "?,1"), skip_incomplete="on")


def test_a_bag_of_words(read):
    header = ",".join(f"w{n}" for n in range(13_234)) + ",label\n"
    data = read(header + "".join(f"{row}," * 13_234 + f"{row % 2}\n" for row in range(3)))
    assert (data.x(2), data.sides) == ((2,) * 13_234, [-1, 1, -1])


@pytest.mark.parametrize(
    ("name", "first_input", "classes"),
    [
        ("tabs.arff", "a", ("neg", "pos")),
        ("end-comment.arff", "a", ("neg", "pos")),
        ("escaped-quote.arff", "driver's age", ("do", "don't")),
    ],
)
def test_arff_as_weka_takes_it(name, first_input, classes):
    data = load(Origin("file", str(FILES / name)), {})
    assert contents(data) == ([(1, 2), (3, 1), (2, 5), (7, 1)], [1, -1, 1, -1])
    assert (data.inputs[0], data.classes) == (first_input, classes)


def test_a_query_id_is_no_input():
    data = load(Origin("file", str(FILES / "with-qid.svm")), {})
    assert contents(data) == ([(1, 0, 0), (2, 1, 0), (0, 1, 0), (0, 2, 1)], [1, 1, -1, -1])


def test_a_file_named_as_a_gate_needs_its_path(perceptron):
    Path("and").write_text(CLEAN)
    assert "write ./and" in perceptron("train and").err
    assert "cat low" in perceptron("train ./and").err


@given(
    st.lists(
        st.from_regex(r"[+-]?[0-9]{1,9}(\.[0-9]{0,12})?(e-?[0-9])?", fullmatch=True), min_size=1
    )
)
def test_decimals_are_read_and_written_exactly(cells):
    digits, places = scaled_column("\n".join(cells), "point", is_large=True)
    assert [Fraction(n, 10**places) for n in digits] == [*map(Fraction, cells)]
    assert [Fraction(show(parse(cell))) for cell in cells] == [*map(Fraction, cells)]


def test_an_input_that_happens_to_count_stays(read):
    assert read(with_column("hours", "1234")).inputs == ("hours", "len", "width")
    assert read("1 1 -1\n2 1 -1\n3 3 1\n4 2 1\n").width == 2
    assert read("x,y,label\n0,0,0\n0,1,0\n1,0,1\n").inputs == ("x", "y")


def test_hidden_sheets_and_their_formulas_do_not_count(tmp_path):
    book, path = Workbook(), str(tmp_path / "pets.xlsx")
    hidden = book.create_sheet("scratch")
    hidden.sheet_state = "hidden"
    for index, row in enumerate(ROWS):
        book.active.append([*row, index % 2])
        hidden.append([1, "=A1*2", 3])
    book.save(path)
    assert contents(load(Origin("file", path), {}))[0] == ROWS


AND = {"weights": [2, 1]}
HALVES = {"weights": [2.5, 2.5]}
FAULTS = {
    "y-first.csv": AND,
    "xor-numbered.csv": {"separable": False},
    "header-no.csv": AND,
    "two-word-classes.txt": {"weights": [-4, 6]},
    "constant-column.txt": {"weights": [0, 3], "threshold": 6},
    "constant-column.txt --fixed": {"weights": [6, 0, 3]},
    "three-targets.xlsx --target t1": {"weights": [0, -2]},
    "word-column.csv --target 3 --inputs 1,2": {"outcome": "converged"},
    "end-comment-1.txt": {"weights": [1, 1], "threshold": 1},
    "mixed-space-1.txt": {"weights": [3.5, -4.5], "threshold": 1},
    "double-tab-1.txt": {"weights": [-7.625, 13.5], "threshold": 1},
    "pandas-header-1.csv": {"weights": [1.5, 0.5], "threshold": 5},
    "votes.data --target 1": {"weights": [2, -1, -1]},
    "utf16.csv": HALVES,
    "old-excel.xls": HALVES,
    "points.arff": HALVES,
    "sparse.txt": {"weights": [2, -3, 0]},
    "strict.xlsx": AND,
    "styled-blanks.xlsx": AND,
    "one-row.csv --weights 0.5,-0.2 --threshold 0.3 --rate 0.5 --updates 1": {
        "weights": [0.5, Fraction("0.3")],
        "threshold": Fraction("-0.2"),
    },
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_file_that_was_once_misread(perceptron, words):
    result = perceptron(f"train {FILES}/{words} --format json")
    assert {key: result.json[key] for key in FAULTS[words]} == FAULTS[words]
    assert "Warning" not in result.err


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("two-candidates.csv", "'survived' or 'sex'"),
        ("three-targets.xlsx", "'t1', 't2' or 't3'"),
        ("matlab.mat", "MATLAB"),
        ("onehot-1.csv", "columns 3 and 4 look like classes"),
        ("onehot-1.csv --target 3", "Leave that out with --inputs 1-2"),
        ("id-1.csv", "Leave that out with --inputs 3-4"),
        ("no-class-1.txt", "--labels"),
        ("uncalculated.xlsx", "cell C2: the formula has no saved value"),
        ("huge-duration.xlsx", "a duration out of range"),
    ],
)
def test_a_file_that_gets_a_question_or_a_cause(perceptron, name, words):
    result = perceptron(f"train {FILES}/{name}")
    assert (result.status, words in result.err) == (2, True)


def test_a_workbook_gives_the_digits_that_it_shows(perceptron):
    assert perceptron(f"eval {FILES}/formula-noise.xlsx --format json").json["rows"][2]["x"] == [
        Fraction("0.3"),
        1,
    ]


def test_labels_from_a_file_of_their_own(perceptron):
    Path("x.txt").write_text("0 0\n0 1\n1 0\n1 1\n")
    Path("t.txt").write_text("0\n0\n0\n1\n")
    assert perceptron("train x.txt --labels t.txt --format json").json["weights"] == [2, 1]
    Path("t.txt").write_text("0\n0\n1\n")
    assert "3 labels, but x.txt has 4 rows" in perceptron("train x.txt --labels t.txt").err


CELLS = st.from_regex(r"[-+]?[0-9]{0,9}\.?[0-9]{0,9}|[-+.0-9]{0,4}", fullmatch=True)


@given(st.lists(CELLS, min_size=1, max_size=4))
def test_a_large_table_is_read_as_a_small_one_is(cells):
    def read(is_large):
        try:
            return scaled_column("\n".join(cells), "point", is_large)
        except ValueError as error:
            return error.args

    assert read(True) == read(False)


def outcome(path, many_cells, choices):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine.reading.rows, "MANY_CELLS", many_cells)
        try:
            data = load(Origin("file", str(path)), choices)
        except InputError as error:
            return str(error)
    return data.rows, data.places, data.sides, list(data.lines), data.notes, data.schema


@given(
    st.lists(CELLS | st.sampled_from(["nan", "inf", "1e-400", " 7 ", "1,5", "1_0"]), max_size=3),
    st.sampled_from([",", "\t", " "]),
    st.sampled_from([{}, {"decimal": "comma"}, {"classes": "dog,cat", "skip-incomplete": "on"}]),
)
def test_one_numpy_call_reads_as_line_by_line_does(tmp_path_factory, cells, delimiter, choices):
    path = tmp_path_factory.getbasetemp() / "plain.csv"
    more = [
        f"{cell}{delimiter}2{delimiter}{kind}\n"
        for cell, kind in zip(cells, ["cat", "dog", "eel"], strict=False)
    ]
    path.write_text(CLEAN.replace(",", delimiter) + "".join(more))
    assert outcome(path, 0, choices) == outcome(path, 10**9, choices)


def test_a_large_plain_file_takes_that_call(tmp_path, monkeypatch):
    (path := tmp_path / "large.csv").write_text(CLEAN + BODY * 2000)
    monkeypatch.delattr(engine.reading.decimals, "with_point")  # which reads a cell at a time
    assert outcome(path, 0, {})[0] == [(150, -200), (25, 3000), (-400, 50), (200, 100)] * 2001


@pytest.mark.parametrize("delimiter", [",", " "])
@pytest.mark.parametrize("last", ["3,?,dog", '3,?,"dog"'])
def test_lines_are_counted_far_below_a_quoted_header(read, delimiter, last):
    content = '"len","width","kind"\n' + BODY * 200 + last
    with pytest.raises(InputError, match=r"line 802, column 2 \(width\)"):
        read(content.replace(",", delimiter))


def test_a_large_column_keeps_more_digits_than_a_machine_integer():
    cells = ["9999999999.5", "0.000000001"]
    assert scaled_column("\n".join(cells), "point", is_large=True) == ([10**19 - 5 * 10**8, 1], 9)
