"""What a table's opening lines show: how wide it is, its header, and where its rows begin."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from unicodedata import normalize

from engine.base.numbers import plain
from engine.reading.decimals import TRUTH, looks_numeric
from engine.reading.grid import COMMENT, SPACES, Grid
from engine.reading.tabulars import Record

MISSING = r"(?i:|\?+|na|n/a|n\.a\.|nan|null|#n/a|#[a-z/0]+[!?]|\.|--+)"
TARGET_NAMES = {"t", "target", "label", "class"}
ID_NAMES = {"id", "index"}
HEADER_RULE = re.compile(r":?-{3,}:?|:-+:?|-+:")  # as under the header of a Markdown table


def fold(text: str) -> str:
    """Equal for two spellings of one name."""
    return " ".join(normalize("NFC", plain(text)).casefold().split())


@lru_cache(maxsize=4096)
def is_missing(cell: str) -> bool:
    return bool(re.fullmatch(MISSING, cell))


def is_value(cell: str) -> bool:
    return looks_numeric(cell) or cell.lower() in TRUTH


def tidy(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def is_comment(cells: list[str]) -> bool:
    """A marked comment, a rule, or a remark by itself on a line."""
    if COMMENT.match(cells[0]):
        return True
    first, *others = filter(None, cells)
    if not others and re.search(r"[^\W\d]", first.rpartition(" ")[0]):
        return len(re.findall(r"\d[\d.]*", first)) < 2  # else it may be a row, wrongly split
    return all(map(HEADER_RULE.fullmatch, (first, *others)))


class Layout:
    """`header_line` says where the header is, 0 for nowhere; by default the cells show it."""

    def __init__(self, grid: Grid, opening: list[Record], header_line: int | None) -> None:
        self._spaced = grid.delimiter == SPACES
        lines = [tidy(cells) for _, cells in opening]
        rows = [cells for cells in lines if not is_comment(cells)]
        self._typical = rows[len(rows) // 3 :] if len(rows) > 2 else rows[-1:]
        self.width = _commonest([len(cells) for cells in self._typical])
        self.padded_width = _commonest([len(cells) for _, cells in opening])
        self._numeric = [column for column in range(self.width) if self._holds_numbers(column)]
        self._with_digits = {i for i in self._numeric if any(map(looks_numeric, self._column(i)))}
        if header_line is None:
            self.first_row = self._find_first_row(lines)
            candidates = [(n, self._as_header(cells)) for n, cells in opening[: self.first_row]]
            # Words between spaces may be a title; cells under a header are more likely its units.
            candidates = candidates[::-1] if self._spaced else candidates
            header_line, header = max(candidates, key=_headerliness, default=(0, []))
        else:
            self.first_row = sum(number <= header_line for number, _ in opening)
            header = tidy(dict(opening).get(header_line, []))
        self.header_line = header_line if header else 0
        self.header = header + [""] * (self.width - len(header))

    def _column(self, column: int) -> list[str]:
        return [cells[column] for cells in self._typical if column < len(cells)]

    def _holds_numbers(self, column: int) -> bool:
        cells = [cell for cell in self._column(column) if not is_missing(cell)]
        return 2 * sum(map(is_value, cells)) > len(cells)

    def _find_first_row(self, lines: list[list[str]]) -> int:
        first = None
        for index, cells in enumerate(lines):
            if is_comment(cells):
                continue
            if not self._holds_data(cells, lines[index + 1 :]):
                # A title may hold a year or a count. If a header follows, it was a title.
                first = None if len(cells) >= self.width else first
                continue
            first = index if first is None else first
            if len(cells) >= self.width and not self._has_words(cells):
                break
        return len(lines) if first is None else first

    def _has_words(self, cells: list[str]) -> bool:
        """Whether text stands where rows have numbers."""
        found = [column for column in self._numeric if column < len(cells)]
        return any(not (self._is_value(cells, i) or is_missing(cells[i])) for i in found)

    def _is_value(self, cells: list[str], column: int) -> bool:
        """Above a column of digits, `No` is a heading."""
        return (looks_numeric if column in self._with_digits else is_value)(cells[column])

    def _holds_data(self, cells: list[str], below: list[list[str]]) -> bool:
        """A row with a bad cell is still a row, so that the cell is reported."""
        has_values = any(self._is_value(cells, i) for i in self._numeric if i < len(cells))
        if not self._has_words(cells) and len(cells) != self.width:
            return has_values
        recurs = len(cells) == self.width and any(
            cells[column] == row[column]
            for column in {*range(self.width)} - {*self._numeric} | {self.width - 1}
            for row in below
            if cells[column] and column < len(row) and row != cells
        )
        if recurs or len(cells) != self.width or not self._numeric or self._is_numbered(cells):
            return recurs
        return has_values or not self._has_words(cells)

    def _is_numbered(self, cells: list[str]) -> bool:
        """Whether it is a header with numbers among its names, as pandas gives: 0, 1, target."""
        numbers = [cell for cell in cells if looks_numeric(cell)]
        words = [cell.lower() for cell in cells if not (is_value(cell) or is_missing(cell))]
        counts_up = numbers == [*map(str, range(len(numbers)))]
        if counts_up and len(numbers) + (not cells[0]) > 2:  # an index has an empty heading
            return True
        if not (numbers and words):
            return False
        if len(set(numbers)) < len(numbers) or len(cells) != self.width:
            return False
        if TARGET_NAMES & {*words} - {"t"} or (counts_up and {*words} <= {"t", "y"}):
            return True
        # A single letter may be a slip for a digit.
        has_names = self._has_words(cells) and any(re.match(r"[^\W\d]\w", x) for x in words)
        return has_names and (counts_up or len(words) > len(numbers) + 1)

    def _as_header(self, raw: list[str]) -> list[str]:
        """The line's names if it can be the header, else nothing."""
        cells, exact = tidy(raw), self._spaced
        if found := COMMENT.match(cells[0]):  # as NumPy writes it, or a column named #
            first = cells[0][found.end() :].strip()
            cells = cells[1:] if self._spaced and len(cells) > self.width else [first, *cells[1:]]
            exact = True
        elif len(raw) == self.width - 1 and all(raw) and self._starts_with_row_names():
            cells = ["", *cells]  # R gives their column no cell in the header
        if self._is_numbered(cells):  # so that a number on the command line is never a name
            return [f"column {n}" if name.isdigit() else name for n, name in enumerate(cells, 1)]
        names = sum(bool(cell) and not HEADER_RULE.fullmatch(cell) for cell in cells)
        if any(map(looks_numeric, cells[: self.width])) or (exact and len(cells) != self.width):
            return []
        return cells if names > 1 and 2 * names >= len(self._numeric) else []

    def _starts_with_row_names(self) -> bool:
        names = self._column(0)
        if all(name.isascii() and name.isdigit() and len(name) < 10 for name in names):
            return all(int(a) < int(b) for a, b in pairwise(names))
        return 0 not in self._numeric and len(set(names)) == len(names)


def _commonest(lengths: list[int]) -> int:
    counts = Counter(lengths)
    return max(counts, key=lambda length: (counts[length], length), default=0)


def _headerliness(record: Record) -> tuple[int, bool]:
    """Of a header and a row of units or groups, the header has more distinct names."""
    names = {name.lower() for name in record[1] if name.strip("-")}
    return len(names), bool(names & (TARGET_NAMES | ID_NAMES))
