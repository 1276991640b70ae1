"""The table of `sumito analyze --to csv`, as columns for a data frame."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _native
from ._batch import job_count
from ._board import native_limits
from ._checks import instance, whole
from ._game import Game
from ._types import ACTION_COUNT, Limit, Options

_ALWAYS_WHOLE = {"line", "win", "draw", "loss", "eval", "depth", "nodes"}
_WHOLE_UNLESS_MISSING = {"game", "ply", "action"}


def analyse_columns(
    source: Iterable[str | Game],
    limit: Limit,
    *,
    multipv: int = 1,
    every_move: bool = False,
    jobs: int | None = None,
    options: Options | None = None,
) -> dict[str, Any]:
    """Searches FENs, or every position of games, on all cores. pandas and Polars take the result as a table.

    There is a row for each position or, with `multipv` or `every_move`, for each move. The column `line` is the place
    in `source`, from 1. Numbers come as NumPy arrays, with NaN for none, and texts as lists, with `None`.
    """
    if isinstance(source, str | Game):
        raise TypeError("expected many FENs or games, such as a list of them or the result of read_games")
    instance("limit", limit, Limit)
    limits = native_limits(limit, "black")
    if limits["clock"] is not None:
        raise ValueError("a table needs a limit by depth, nodes or time, and not a clock")
    items = [_native_item(line, item) for line, item in enumerate(source, 1)]
    options = {**(options or {}), "MultiPV": whole("multipv", multipv, 1, ACTION_COUNT // 2)}
    settings = [(name, str(value)) for name, value in options.items()]
    parts, engine = _native.analyse_columns(items, limits, bool(every_move), job_count(jobs), settings)
    columns: dict[str, Any] = {}
    for title, texts, array in parts:
        if texts is not None:
            columns[title] = np.array([None, *texts], object)[array].tolist()
        elif title in _ALWAYS_WHOLE or (title in _WHOLE_UNLESS_MISSING and not np.isnan(array).any()):
            columns[title] = array.astype(np.int64)
        else:
            columns[title] = array
    return columns | {"engine": [engine] * len(columns["line"])}


def _native_item(line: int, item: str | Game) -> str | _native.Record:
    if not isinstance(item, str | Game):
        raise TypeError(f"item {line}: expected a FEN or a Game, and not {type(item).__name__}")
    return item if isinstance(item, str) else item._record
