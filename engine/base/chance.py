"""Random numbers that are the same on every machine and version.

Users' commands depend on these very numbers, so they must never change. That is why this is not
`random`. Every product stays below 2**63, so Python, numba and NumPy arrays give the same results.
"""

from typing import Any

from engine.base.arrays import Array, np

WORD_BITS = 32
MASK = (1 << WORD_BITS) - 1
# What a seed is used for. Each use has its own numbers, so that no two are correlated.
ORDER, START, DATA, SHAPE, TEST_ROWS, HOLD_OUT, EXERCISE = range(1, 8)


def stir(state: Any, word: Any) -> Any:
    """A 32-bit hash of both numbers."""
    state = (state + word) & MASK
    for _ in range(3):
        state = ((state ^ state >> 16) * 0x45D9F3B) & MASK
    return state


def following(state: int) -> int:
    return (state * 1664525 + 1013904223) & MASK


def below(state: Any, count: int) -> Any:
    """The whole number from 0 to count - 1 that a state stands for."""
    return state * count >> WORD_BITS


class Dice:
    """A stream of draws for one seed and one use."""

    def __init__(self, seed: int, use: int) -> None:
        self._key, self._drawn = stir(stir(0, seed), use), 0

    def _at(self, index: Any) -> Any:
        return stir(stir(0, index), self._key)

    def between(self, low: int, high: int) -> int:
        """A whole number; both ends are included."""
        self._drawn += 1
        return int(low + below(self._at(self._drawn), high - low + 1))

    def table(self, low: int, high: int, rows: int, columns: int = 1) -> Array:
        """A NumPy array of what so many calls of `between` would give."""
        first, self._drawn = self._drawn + 1, self._drawn + rows * columns
        states = self._at(np.arange(first, self._drawn + 1, dtype=np.int64))
        return (low + below(states, high - low + 1)).reshape(rows, columns)

    def sample(self, size: int, count: int) -> list[int]:
        """So many different numbers below `size`, in the order drawn."""
        pool = list(range(size))
        for place in range(count):
            other = self.between(place, size - 1)
            pool[place], pool[other] = pool[other], pool[place]
        return pool[:count]
