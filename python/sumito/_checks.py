"""Checks of arguments, so that a wrong one gets a clear error before it reaches the native module."""

from __future__ import annotations

import operator
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

_Number = TypeVar("_Number", bound=np.generic)


def whole(name: str, value: SupportsIndex, lowest: int, highest: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, and not {type(value).__name__}")
    number = operator.index(value)
    if not lowest <= number <= highest:
        raise ValueError(f"{name} must be from {lowest:,} to {highest:,}, and not {number}")
    return number


def seed_of(value: SupportsIndex) -> int:
    return whole("seed", value, 0, 2**64 - 1)


def instance(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, and not {type(value).__name__}")


def array_to_fill(out: NDArray[Any] | None, shape: tuple[int, ...], dtype: type[_Number]) -> NDArray[_Number]:
    if out is None:
        return np.empty(shape, dtype)
    if not isinstance(out, np.ndarray) or out.dtype != dtype:
        given = out.dtype if isinstance(out, np.ndarray) else type(out).__name__
        raise TypeError(f"out must be an array of {np.dtype(dtype)}, and not {given}")
    if out.shape != shape:
        raise ValueError(f"out must have the shape {shape}, and not {out.shape}")
    if not out.flags.carray:
        raise ValueError("out must be writable, and contiguous in C order")
    return out
