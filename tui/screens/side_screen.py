"""What the screens beside the run share: a footer, help and export."""

from engine.learning.problem import Problem
from tui.dialogs.dialog import OnePanel
from tui.dialogs.export import ExportDialog
from tui.dialogs.help import help_dialog
from tui.drawing import styled
from tui.drawing.styled import Line
from tui.terminal.base import TerminalApp
from tui.terminal.keys import HELP, QUIT, Key


def side_keys(leaving: str = "Back, leaving the run as it was") -> tuple[Key, ...]:
    back = Key("escape", "close", leaving, ("Esc", "back"))
    return Key("e", "export", "Export this screen"), back, HELP, QUIT._replace(hint=None)


class SideScreen(OnePanel):
    app: TerminalApp
    problem: Problem
    _remark = ""  # stands in for the footer until the next key

    def body(self, width: int, height: int) -> list[Line]:
        """All above the footer."""
        raise NotImplementedError

    def footer(self, width: int) -> Line:
        if self._remark:
            return styled.line(" ", (self._remark, styled.BOLD))
        return styled.key_hints(self.key_hints(), width)

    def draw(self, width: int, height: int) -> list[Line]:
        room = max(0, height - 1)
        return [*styled.padded(self.body(width, room), room)[:room], self.footer(width)]

    def remark(self, text: str) -> None:
        self._remark = text
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        self.remark("")  # which also draws what the action does, since drawing waits for a frame
        return True

    async def action_help(self) -> None:
        await self.app.push_screen(help_dialog({"Keys": self.KEYS}))

    async def action_export(self) -> None:
        await self.app.push_screen(ExportDialog(self.app, self.remark, self.problem))
