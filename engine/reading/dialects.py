"""What only data files have: ARFF, libsvm, and rows that end in remarks.

liac-arff refuses the tabs and remarks that Weka allows, and libsvm's readers need SciPy.
"""

import re
from collections.abc import Iterator
from itertools import islice

from engine.base.errors import InputError
from engine.reading import files
from engine.reading.files import File, too_many_columns
from engine.reading.grid import Grid, read_grid
from engine.reading.tabulars import Record

MAX_UNPACKED = 50_000_000  # that sparse rows may stand for
_ARFF_WORD = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{}]|[^\s,%{}]+""")
_SPARSE_ROW = re.compile(r"\s*[^\s:,]+(?:\s+qid:\S+)?(?:\s+\d{1,9}:[^\s:,]+)*+\s*")
# Not remarks: #N/A, item #3, C#, a web address, and 5 % with no words after it.
_REMARK = re.compile(
    r"(?<=[\s\d])(?:#(?!N/A|[A-Z/0]+[!?]|\d)|//|(?<=\s)%(?= *[^\W\d]))(?= *[^\s,;|])"
    r"|(?<=[,;])(?:#|//|%) (?=\S)"
)


def data_grid(file: File, delimiter: str = "") -> Grid:
    content = (line for line in file.lines if line.strip() and line.lstrip()[0] not in "%#")
    opening = [line.partition("#")[0] for line in islice(content, 20)]
    if opening and opening[0].lstrip().lower().startswith("@relation"):
        return Grid(file.name, ",", lambda: _arff_records(file))
    if any(":" in line for line in opening) and all(map(_SPARSE_ROW.fullmatch, opening)):
        return _from_libsvm(file)
    lines, remarked = _without_remarks(file.lines)
    return read_grid(file._replace(lines=lines), delimiter)._replace(remarked=remarked)


def _without_remarks(lines: list[str]) -> tuple[list[str], list[int]]:
    """Also the numbers of the lines that had one."""
    text = "".join(lines)
    if not any(mark in text for mark in "#%/"):
        return lines, []
    lines, remarked = list(lines), []
    for index, line in enumerate(lines):
        if ("#" in line or "%" in line or "//" in line) and (found := _REMARK.search(line)):
            row = line[: found.start()].rstrip()
            has_numbers = re.search(r"\b\d", row)  # a header may hold `# of legs`
            if has_numbers and row.count('"') % 2 == 0:
                lines[index] = row
                remarked.append(index + 1)
    return lines, remarked


def _arff_cell(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if word[0] in "'\"" else word


def _arff_records(file: File) -> Iterator[Record]:
    names = []
    for number, line in enumerate(file.lines, 1):
        words = [word for word in _ARFF_WORD.findall(line) if word[0] != "%"]
        keyword = words[0].lower() if words and words[0][0] == "@" else ""
        if keyword == "@attribute":
            names += words[1:2]
        if keyword:
            words = names if keyword == "@data" else []
        if "{" in words:
            raise InputError(
                f"{file.name}, line {number}: sparse or weighted ARFF is not read; save it as CSV."
            )
        yield number, [*map(_arff_cell, words)]


def _from_libsvm(file: File) -> Grid:
    rows: list[tuple[str, dict[int, str]]] = []
    for number, line in enumerate(file.lines, 1):
        line = line.partition("#")[0]
        if line.strip() and not _SPARSE_ROW.fullmatch(line):
            raise InputError(
                f"{file.name}, line {number}: this is not a libsvm row; write the class and then "
                "index:value pairs, as in 1 3:0.5 7:2."
            )
        label, *words = line.split() or [""]
        pairs = (word.split(":") for word in words if not word.startswith("qid:"))
        rows.append((label, {int(index): value for index, value in pairs}))
        if max(rows[-1][1], default=0) >= files.MAX_COLUMNS:
            raise too_many_columns(file.name, number)
    used = {1, *(index for _, values in rows for index in values)}
    indices = range(min(used), max(used) + 1)
    if len(indices) * len(rows) > MAX_UNPACKED:
        raise InputError(f"{file.name} is over the limit of {MAX_UNPACKED:,} numbers; use a part.")

    def records() -> Iterator[Record]:
        for number, (label, values) in enumerate(rows, 1):
            yield number, [*(values.get(index, "0") for index in indices), label] if label else []

    return Grid(file.name, ",", records, indices.start)
