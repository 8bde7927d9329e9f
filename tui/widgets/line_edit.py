"""One line of text that is being typed. Every field and prompt uses it.

Textual's own Input will not do: in a burst over SSH, its editing keys can be overtaken by text.
"""

from rich.cells import cell_len

from engine.base.words import printable
from tui.drawing import styled
from tui.drawing.styled import Line

LONGEST = 20_000
MOVES = {"left": -1, "right": 1, "home": -LONGEST, "end": LONGEST}
MOVES |= {"ctrl+a": MOVES["home"], "ctrl+e": MOVES["end"]}


class LineEdit:
    _caret: int | None = None  # None: all of it is selected, so typing replaces it

    def __init__(self, value: str = "") -> None:
        self.value = value

    @property
    def is_selected(self) -> bool:
        return self._caret is None

    def select(self, value: str | None = None) -> None:
        self.value, self._caret = self.value if value is None else value, None

    def _halves(self) -> tuple[str, str]:
        caret = len(self.value) if self._caret is None else self._caret
        return self.value[:caret], self.value[caret:]

    def take(self, key: str, text: str) -> bool:
        """Whether it was text, or a key that edits."""
        before, after = self._halves()
        if text:
            before = ((before if self._caret is not None else "") + printable(text))[:LONGEST]
        elif key == "backspace":
            before = before[:-1]
        elif key == "delete":
            after = after[1:]
        elif key == "ctrl+u":
            before = after = ""
        elif key in MOVES:
            caret = max(0, len(before) + MOVES[key])
            before, after = self.value[:caret], self.value[caret:]
        else:
            return False
        self.value, self._caret = before + after, len(before)
        return True

    def draw(self, width: int, placeholder: str = "") -> Line:
        before, after = self._halves()
        before = before[-width:]
        while cell_len(before) > max(0, width - 1):
            before = before[1:]
        box = styled.line(
            (before, styled.CURSOR if self._caret is None else styled.PLAIN),
            (after[:1] or " ", styled.CURSOR),
            after[1:],
            ("" if self.value else placeholder, styled.DIM),
        )
        return styled.restyled(styled.fit(box, width), styled.UNDERLINE)
