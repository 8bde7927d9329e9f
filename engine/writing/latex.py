"""Tables and text that compile under plain LaTeX, with no package, and that fit the page."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from engine.base.words import listed, printable
from engine.learning.worksheet import split_cell

# What an article's page holds in small type, at any of its three font sizes.
PAGE_ROWS, PAGE_DIGITS = 36, 76
GAP_DIGITS = 1.5
# The same for a handout's page, and the most that a column is widened by for handwriting.
GRID_ROWS, GRID_DIGITS, DIGIT_POINTS, MOST_SPARE = 24, 105, 4.63, 9
SHORT_TABLE_ROWS, LOOSEST = 3, 1.7  # the height of a row, in lines

_WORDS = {
    "\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "|": "textbar",
    "<": "textless", ">": "textgreater",
}  # fmt: skip
# What pdfLaTeX takes as it is, and what it takes only in its fonts of the encoding T1.
_TAKEN = re.compile(
    "[\xa0-ª¬-º¼-ÏÑ-Ýß-ïñ-ýıĲĳŁłŒœƒǄ-ǌǢǣȘ-țȷˇ˘˙˝฿\u200c‐-‖‘’“”†‡•…‰‱※‽⁄⁎⁒₡₤₦₩₫€₱℃№℗℞℠™℧℮←-↓␢␣◦◯♪⟨⟩〈〉ﬀ-ﬆ]"
)
_IN_T1 = "«»ÐÞðþĄąĐđĘęĮįŊŋŲųǪǫ˛‚„‹›"
_STAND_INS = {"−": "$-$", "≤": r"$\leq$", "≥": r"$\geq$", "≠": r"$\neq$", "ʼ": "'", "ʻ": "`"}
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327"
_ACCENTS = dict(zip(_COMBINING, "`'^~=u.\"rHvdc", strict=True))
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"


def escape_latex(text: str) -> str:
    return "".join(map(_escape, unicodedata.normalize("NFC", printable(text))))


def latex_losses(names: Iterable[str]) -> str:
    """A notice of the characters that pdfLaTeX cannot set, or nothing."""
    lost = [*dict.fromkeys(re.findall(r"(.)\}\\else\[U\+", escape_latex(" ".join(names))))]
    return f"pdflatex prints codes in place of {listed(lost)}; xelatex takes them." if lost else ""


def _escape(character: str) -> str:
    if character in _WORDS:
        return f"\\{_WORDS[character]}{{}}"
    if character.isascii():
        return f"\\{character}" if character in "&%$#_{}" else character
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1].lower().replace("lamda", "lambda")
        return f"$\\{name.title() if character.isupper() else name}$"
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    if character in _STAND_INS or _TAKEN.match(character):
        return _STAND_INS.get(character, character)
    # XeLaTeX and LuaLaTeX take any character. pdfLaTeX would stop, so it gets the code instead.
    code, in_t1 = f"[U+{ord(character):04X}]", rf"{{\fontencoding{{T1}}\selectfont {character}}}"
    otherwise = in_t1 if character in _IN_T1 else code
    return rf"\ifdefined\Umathchar{{{character}}}\else{otherwise}\fi{{}}"


def latex_name(name: str) -> str:
    stem, neuron = split_cell(name)
    lead, _, stem = stem.replace("_", " ").rpartition(" ")
    letters = stem.rstrip("0123456789")
    below = r"\,".join(filter(None, [stem.removeprefix(letters), neuron * (neuron != stem)]))
    below = below and f"_{{{below}}}"
    if stem in ("step", "epoch", "row", "net", "error"):
        return stem + (below and f"${below}$")
    symbol = re.sub("^d", r"\\Delta ", letters.replace("theta", r"\theta"))
    return f"{lead} ".lstrip() + f"${symbol}{below}$"


def _number(cell: str) -> str:
    if cell.isalpha():
        return cell
    if "e" in cell:
        cell = re.sub(r"e\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", cell)
    return f"${cell}$" if cell else ""


def _digits(cell: str) -> float:
    """About how wide a number is set."""
    return len(cell) + 0.6 * cell.count("-") - 0.4 * cell.count(".") + 2.5 * cell.count("e")


def _widths(names: Sequence[str], rows: Sequence[Sequence[str]]) -> list[float]:
    """Each column's, in digits."""
    titles = (len(name.replace("theta", "t")) + 1.1 * name.startswith("d") + 0.4 for name in names)
    longest = (max(map(_digits, set(cells))) for cells in zip(*rows, strict=True))
    return [max(pair) + GAP_DIGITS for pair in zip(titles, longest, strict=True)]


def _panels(widths: list[float], room: float) -> list[list[int]]:
    """The columns in groups that fit the page's width, each led by the first column."""
    panels = [[0]]
    for index in range(1, len(widths)):
        if panels[-1][1:] and sum(widths[i] for i in (*panels[-1], index)) > room:
            panels.append([0])
        panels[-1].append(index)
    return panels


def _row(cells: Sequence[str], panel: list[int]) -> str:
    return " & ".join([cells[index] for index in panel]) + r" \\"


def latex_table(names: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """A table of numbers, in as many tabulars as it takes."""
    rows, titles = iter(rows), [*map(latex_name, names)]
    yield r"{\footnotesize\setlength{\tabcolsep}{3pt}"
    while page := list(islice(rows, PAGE_ROWS)):
        numbers = [[*map(_number, row)] for row in page]
        for panel in _panels(_widths(names, page), PAGE_DIGITS):
            yield r"\noindent"
            yield r"\begin{tabular}{" + "r" * len(panel) + "}"
            yield _row(titles, panel) + r" \hline"
            yield from (_row(cells, panel) for cells in numbers)
            yield r"\end{tabular}"
            yield r"\par\medskip"
    yield "}"


def latex_grid(
    names: Sequence[str], rows: Sequence[Sequence[str]], ends: Sequence[int]
) -> Iterator[str]:
    """A table to fill in by hand, spread over a handout's width. Two rules follow the `ends`."""
    # Among several neurons, `new` goes on a line of its own, and the subscripts are small.
    short = [name.removeprefix("new ").replace("_", "") if "_" in name else name for name in names]
    titles, widths = [*map(latex_name, names)], _widths(short, rows)
    stretch = LOOSEST
    if short != names or "error" in names:
        if len(rows) <= SHORT_TABLE_ROWS:  # a network, whose numbers are long
            least = (0 if re.match("step|epoch|x|t", name) else MOST_SPARE for name in names)
            widths = [*map(max, widths, least)]
        lines = len(_panels(widths, GRID_DIGITS)) * (len(rows) + 2)  # the parts share a page
        stretch = min(LOOSEST, max(1, LOOSEST * (GRID_ROWS - 1) / lines))
    yield rf"{{\small\setlength{{\tabcolsep}}{{2pt}}\renewcommand{{\arraystretch}}{{{stretch:.1f}}}"
    for first in range(0, len(rows), GRID_ROWS):
        numbers = [[*map(_number, row)] for row in rows[first : first + GRID_ROWS]]
        for panel in _panels(widths, GRID_DIGITS):
            spare = min(MOST_SPARE, (GRID_DIGITS - sum(widths[i] for i in panel)) / len(panel))
            sizes = ((widths[i] + spare - 1) * DIGIT_POINTS for i in panel)
            yield r"\noindent\begin{tabular}{|" + "".join(f"p{{{n:.1f}pt}}|" for n in sizes) + "}"
            yield r"\hline " + _row(titles, panel) + r" \hline"
            for n, cells in enumerate(numbers, first):
                yield _row(cells, panel) + r" \hline" * (1 + (n in ends))
            yield r"\end{tabular}\par\medskip"
    yield "}"
