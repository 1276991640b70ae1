from __future__ import annotations

import functools
import os
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._checks import instance

_LARGEST_FILE = 1 << 28


class Network:
    """An evaluation: the built-in network, the one in a file, or `"classic"` for the hand-written terms."""

    def __init__(self, source: str | os.PathLike[str] | bytes | None = None) -> None:
        if isinstance(source, os.PathLike) or (isinstance(source, str) and source != "classic"):
            with open(source, "rb") as file:
                source = file.read(_LARGEST_FILE)
        self._source = source
        if source is None:
            self._network = _native.Network.built_in()
        elif isinstance(source, str):
            self._network = _native.Network.classic()
        else:
            self._network = _native.Network.from_bytes(source)

    def __reduce__(self) -> tuple[object, ...]:
        return Network, (self._source,)

    def evaluate(self, fens: Iterable[str]) -> NDArray[np.int32]:
        """Each position's static evaluation for its side to move, where 100 is about one marble."""
        if isinstance(fens, str):
            raise TypeError("expected many FENs, and not one text")
        texts = list(fens)
        scores = np.empty(len(texts), np.int32)
        self._network.evaluate(texts, scores)
        return scores


_built_in = functools.cache(_native.Network.built_in)


def native_network(network: Network | None) -> _native.Network:
    if network is None:
        return _built_in()
    instance("network", network, Network)
    return network._network
