"""Baseline for latency and bytes: the AND trace in stock Textual widgets, untuned.

python stock_app.py [ROWS]      j steps forward, q quits
"""

import sys
from itertools import cycle, islice

from textual.app import App
from textual.containers import Horizontal, Vertical
from textual.widgets import DataTable, Footer, Static

AND = [(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 1)]


def steps():
    w1 = w2 = theta = 0
    for n, (x1, x2, t) in enumerate(cycle(AND), 1):
        y = int(w1 * x1 + w2 * x2 >= theta)
        e = t - y
        yield n, x1, x2, t, w1, w2, theta, y, e * x1, e * x2, -e
        w1, w2, theta = w1 + e * x1, w2 + e * x2, theta - e


class Stock(App):
    CSS = """
    DataTable { width: 54; height: 100% }
    #flags { height: 7; border: round $primary }
    #plot { height: 1fr; border: round $primary }
    """
    BINDINGS = [("j", "step", "step"), ("q", "quit", "quit")]
    position = 0

    def compose(self):
        with Horizontal():
            yield DataTable(cursor_type="row")
            with Vertical():
                yield Static("step 0", id="flags")
                yield Static(id="plot")
        yield Footer()

    def on_mount(self):
        self.rows = list(islice(steps(), int(sys.argv[1]) if sys.argv[1:] else 24))
        table = self.query_one(DataTable)
        table.add_columns(*["No", "x1", "x2", "t", "w1", "w2", "th", "y", "dw1", "dw2", "dth"])
        table.add_rows(self.rows)

    def action_step(self):
        self.position = min(self.position + 1, len(self.rows))
        n, _, _, _, w1, w2, theta, *_ = self.rows[self.position - 1]
        self.query_one(DataTable).move_cursor(row=n - 1)
        flags = [f"{r[1]} {r[2]} {r[3] == r[7]}" for r in self.rows[(n - 1) // 4 * 4 : n]]
        self.query_one("#flags").update("\n".join([f"step {n}", *flags]))
        plot = self.query_one("#plot")
        width, height = plot.size
        plot.update(
            "\n".join(
                "".join(
                    ":"
                    if w1 * (2 * c / width - 0.5) + w2 * (1.5 - 2 * r / height) >= theta
                    else " "
                    for c in range(width)
                )
                for r in range(height)
            )
        )


if __name__ == "__main__":
    Stock().run()
