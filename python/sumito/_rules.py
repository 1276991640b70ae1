"""The optional rules, and the game's constants."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from . import _native
from ._checks import whole

CELLS = tuple(_native.cells())
"""The 61 cells, in alphabetical order."""

LAYOUTS = tuple(_native.layouts())

PLANES_SHAPE = (6, 9, 9)
"""The shape of one position's planes."""


@dataclass(frozen=True)
class Rules:
    """The rules on which servers and tournaments differ, as in the protocol's options."""

    no_moves: Literal["loss", "draw"] = "loss"
    max_plies: int = 1000
    """0 for no limit."""
    at_max_plies: Literal["draw", "lead"] = "draw"
    repetition: Literal["draw", "none"] = "draw"

    def __post_init__(self) -> None:
        whole("max_plies", self.max_plies, 0, 1_000_000)
        self._native()

    def _options(self) -> dict[str, str | int]:
        names = "NoMoves", "MaxPlies", "AtMaxPlies", "Repetition"
        return dict(zip(names, (self.no_moves, self.max_plies, self.at_max_plies, self.repetition), strict=True))

    def _native(self) -> _native.Rules:
        return _native.Rules(self.no_moves, self.max_plies, self.at_max_plies, self.repetition)


DEFAULT_RULES = Rules()
