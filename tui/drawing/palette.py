"""The plot's colours. Red means wrong, and nothing else; and nothing depends on colour alone."""

from typing import NamedTuple

from rich.style import Style

from tui.drawing import styled


class Palette(NamedTuple):
    # Backgrounds. Where they are plain, the regions are shaded sparsely instead.
    silent: Style
    fires: Style
    undecided: Style
    band: Style
    shading: Style | None
    inks: tuple[Style, ...]  # of the classes in order,
    papers: tuple[Style, ...]  # and of their regions
    both: Style
    wrong: Style
    ring: Style
    present: Style
    earlier: Style
    kept: Style
    widest: Style
    margin: Style
    hidden: Style
    change: Style

    def ink(self, kind: int) -> Style:
        return self.inks[kind % len(self.inks)]

    def paper(self, kind: int, fires: bool) -> Style:
        """`fires` says that the two classes are those of one output."""
        return (self.silent, self.fires)[kind] if fires else self.papers[kind % len(self.papers)]


def _ink(number: int) -> Style:
    return Style(color=f"color({number})")


def _paper(number: int) -> Style:
    return Style(bgcolor=f"color({number})")


# It sets both ink and paper, so it reads on light and dark terminals alike.
TINTED = Palette(
    silent=_paper(234),
    fires=_paper(24),
    undecided=_paper(239),
    band=_paper(238),
    shading=None,
    inks=tuple(_ink(n) + styled.BOLD for n in (215, 87, 120, 219, 147, 229, 158, 211, 189, 223)),
    papers=tuple(map(_paper, (94, 24, 22, 53, 17, 58, 29, 89, 60, 95))),
    both=_ink(253) + styled.BOLD,
    wrong=_ink(231) + _paper(160) + styled.BOLD,
    ring=_ink(227) + styled.BOLD,
    present=_ink(231) + styled.BOLD,
    earlier=_ink(248),
    kept=_ink(83) + styled.BOLD,
    widest=_ink(83) + styled.BOLD,
    margin=_ink(187),
    hidden=_ink(183),
    change=_ink(227) + styled.BOLD,
)
PLAIN_PALETTE = Palette(
    silent=styled.PLAIN,
    fires=styled.PLAIN,
    undecided=styled.PLAIN,
    band=styled.PLAIN,
    shading=Style(color="bright_blue", dim=True),
    inks=(styled.LOW, styled.HIGH, styled.GOOD + styled.BOLD, styled.BOLD),
    papers=(styled.PLAIN,),
    both=styled.BOLD,
    wrong=styled.BAD + styled.CURSOR,
    ring=styled.BOLD,
    present=styled.BOLD,
    earlier=styled.DIM,
    kept=styled.GOOD,
    widest=styled.GOOD,
    margin=styled.DIM,
    hidden=styled.GOOD,
    change=styled.NOTE,
)


def palette_for(colours: int) -> Palette:
    return TINTED if colours == 256 else PLAIN_PALETTE
