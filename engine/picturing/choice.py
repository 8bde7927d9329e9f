"""The layers of a picture: their names, and which are drawn. One picture says one thing."""

from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.options import Option
from engine.learning.problem import Problem

# What each needs, to have anything to draw.
LAYERS = {
    "history": "one or two inputs",
    "update": "one threshold neuron with two inputs",
    "proof": "classes, and no hidden layer",
    "margin": "one threshold neuron with one or two inputs",
    "hidden": "a hidden layer, and one or two inputs",
    "curve": "",
}
FEW_HIDDEN, HANDFUL = 8, 16  # more lines than these hide the data, as a proof does among more rows


def possible_layers(problem: Problem) -> list[str]:
    wiring, is_plane = problem.wiring, problem.given.width <= 2
    is_straight = problem.is_perceptron and is_plane and problem.width == problem.given.width
    lacking = {
        "history": not is_plane,
        "update": not is_straight or problem.width != 2,
        "proof": wiring.hidden or wiring.has_values,
        "margin": not is_straight,
        "hidden": not wiring.hidden or not (is_plane or wiring.hidden == 2),
    }
    return [name for name in LAYERS if not lacking.get(name)]


class Choice(NamedTuple):
    """Layers to add to the usual ones, and to leave out."""

    show: frozenset[str] = frozenset()
    hide: frozenset[str] = frozenset()

    def layers(self, problem: Problem) -> frozenset[str]:
        usual = {
            "history": problem.wiring.is_lone,
            "proof": len(problem.rows) <= HANDFUL and problem.settings.keep == "last",
            "hidden": problem.wiring.hidden <= FEW_HIDDEN,
            "curve": problem.settings.is_smooth,
        }
        wanted = self.show.union(name for name in usual if usual[name]) - self.hide
        return wanted.intersection(possible_layers(problem))

    def toggled(self, name: str, problem: Problem) -> "Choice":
        if name in self.layers(problem):
            return Choice(self.show - {name}, self.hide | {name})
        return Choice(self.show | {name}, self.hide - {name})

    def check(self, problem: Problem) -> None:
        for name in sorted(self.show.difference(possible_layers(problem))):
            raise InputError(f"--show: {name} needs {LAYERS[name]}; leave it out.")


def read_choice(show: str, hide: str) -> Choice:
    def read(flag: str, text: str) -> frozenset[str]:
        option = Option(flag, "", choices=tuple(LAYERS))
        return frozenset(map(option.parse, text.replace(",", " ").split()))

    choice = Choice(read("show", show), read("hide", hide))
    if both := choice.show & choice.hide:
        raise InputError(f"--hide: {min(both)} is in --show too; name it only once.")
    return choice
