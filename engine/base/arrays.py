"""NumPy, loaded on first use: it takes longer to import than a small run takes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

Array = Any  # where the kind of number depends on the data

if TYPE_CHECKING:
    import numpy

    np = numpy
    Floats = numpy.typing.NDArray[numpy.float64]
    Mask = numpy.typing.NDArray[numpy.bool_]
else:

    class _OnFirstUse:
        def __getattr__(self, name):
            setattr(self, name, value := getattr(import_module("numpy"), name))
            return value

    np, Floats, Mask = _OnFirstUse(), Array, Array
