"""The board's 12 symmetries, for augmenting data.

Symmetry `s` turns the board anticlockwise by `60 * s` degrees. 6 to 11 first swap each cell's letter and digit.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _rules
from ._checks import whole
from ._types import ACTION_COUNT

__all__ = ["ACTIONS", "CELLS", "COUNT", "INVERSES", "transform_planes", "transform_policy"]


def _table(column: int) -> NDArray[np.int64]:
    table = np.array([tables[column] for tables in _TABLES], np.int64)
    table.flags.writeable = False
    return table


_TABLES = _native.symmetries()

COUNT = len(_TABLES)
INVERSES = _table(0)
"""`INVERSES[s]` undoes `s`."""
CELLS = _table(1)
"""`CELLS[s, c]` is where the cell `sumito.CELLS[c]` goes."""
ACTIONS = _table(2)
"""`ACTIONS[s, a]` does in the position's image what `a` does in the position."""

_PLACES = np.array([9 * (ord(row) - ord("a")) + int(diagonal) - 1 for row, diagonal in map(tuple, _rules.CELLS)])


def _inverse(symmetry: int) -> int:
    return int(INVERSES[whole("symmetry", symmetry, 0, COUNT - 1)])


def transform_planes(planes: ArrayLike, symmetry: int) -> NDArray[Any]:
    """The image of any array whose last two axes are rows and diagonals."""
    array = np.asarray(planes)
    if array.shape[-2:] != (9, 9):
        raise ValueError(f"planes must end in the shape (9, 9), and not {array.shape}")
    sources = np.arange(81)
    sources[_PLACES] = _PLACES[CELLS[_inverse(symmetry)]]
    return array.reshape(*array.shape[:-2], 81).take(sources, axis=-1).reshape(array.shape)


def transform_policy(policy: ArrayLike, symmetry: int) -> NDArray[Any]:
    """The image of a policy, a mask, or any array whose last axis is the actions."""
    array = np.asarray(policy)
    if array.shape[-1:] != (ACTION_COUNT,):
        raise ValueError(f"a policy must end in the shape ({ACTION_COUNT},), and not {array.shape}")
    return np.asarray(array.take(ACTIONS[_inverse(symmetry)], axis=-1))
