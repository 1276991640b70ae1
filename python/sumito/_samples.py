"""Game files as arrays to train on."""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._checks import whole
from ._errors import ReadError
from ._files import Errors, Source, check_errors, complain, opened, records, warn
from ._rules import PLANES_SHAPE
from ._types import ACTION_COUNT, Color

_SELF_PLAY_MARK = b"SUMITOSP"
_BLACKS_RESULTS = {"1-0": 1, "0-1": -1, "1/2-1/2": 0, "*": math.nan, "black": 1, "white": -1, None: 0}


@dataclass(frozen=True, eq=False)
class Samples:
    """A row for the position before each move of each game's main line. All is from the mover's view."""

    planes: NDArray[np.uint8]
    """As in `VectorEnv.observe`."""
    actions: NDArray[np.int64]
    """The move that was played."""
    best_actions: NDArray[np.int64]
    """The move that the search found. In a game record, it is the one that was played."""
    results: NDArray[np.float32]
    """1 if the mover went on to win, 0 for a draw, -1 for a loss, and NaN if the record does not say."""
    values: NDArray[np.float32]
    """The result that the search expected, from -1 to 1. In a game record, it is NaN."""
    games: NDArray[np.int64]
    """Counts the games from 0, across all of the files. Split data by it, since a game's positions are alike."""
    plies: NDArray[np.int64]
    """The moves of the game before this position."""
    masks: NDArray[np.bool_] | None
    """The legal actions, if they were asked for."""
    plies_left: NDArray[np.int32]
    """The plies until the game's length limit, or -1 if it has none or the file does not say."""
    leader_wins: NDArray[np.bool_]
    """Whether the side with more ejections wins at that limit, which is otherwise a draw."""
    by_opponent: NDArray[np.bool_]
    """Whether a weaker opponent made the move in self-play. `values` and `best_actions` are then as in a record."""

    def __len__(self) -> int:
        return len(self.actions)


@dataclass(frozen=True)
class _Played:
    game: _native.Game
    blacks_result: float
    best_actions: Sequence[int] | None = None
    expected_points: Sequence[float] | None = None
    max_plies: int = 0
    leader_wins: bool = False
    opponent: Color | None = None


def stream_samples(
    *sources: Source,
    size: int = 65_536,
    masks: bool = False,
    format: str | None = None,
    start: str | None = None,
    errors: Errors = "raise",
) -> Iterator[Samples]:
    """The samples of `.games` files and game records, in parts of whole games that end once they have `size` rows.

    `format`, `start` and `errors` are as in `read_games`. With `errors="warn"`, damage in a `.games` file is skipped.
    """
    size = whole("size", size, 1, 2**62)
    check_errors(errors)
    part: list[_Played] = []
    rows = first = 0
    for source in sources:
        for played in _read(source, format, start, errors):
            part.append(played)
            rows += played.game.length()
            if rows >= size:
                yield _encode(part, first, masks)
                part, rows, first = [], 0, first + len(part)
    if part:
        yield _encode(part, first, masks)


def load_samples(
    *sources: Source, masks: bool = False, format: str | None = None, start: str | None = None, errors: Errors = "raise"
) -> Samples:
    """All that `stream_samples` gives, at once. A row takes 532 bytes, and 1,734 more with `masks`."""
    parts = [_encode([], 0, masks), *stream_samples(*sources, masks=masks, format=format, start=start, errors=errors)]
    names = [field.name for field in dataclasses.fields(Samples) if getattr(parts[0], field.name) is not None]
    return dataclasses.replace(
        parts[0], **{name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
    )


def _read(source: Source, format: str | None, start: str | None, errors: Errors) -> Iterator[_Played]:
    with opened(source) as (name, read):
        first = read()
        chunks = itertools.chain([first], iter(read, b""), itertools.repeat(b""))
        if first.startswith(_SELF_PLAY_MARK):
            yield from _self_play(name, chunks.__next__, errors)
            return
        has_moves = False
        for record in records(name, _native.RecordReader(chunks.__next__, format, start, None), errors):
            if (game := record.game_to(record.end())).length():
                has_moves = True
                yield _Played(game, _BLACKS_RESULTS[record.result()])
        if not has_moves:
            warn(f"{name}: it has no moves, and so gives no samples")


def _self_play(name: str, read: Callable[[], bytes], errors: Errors) -> Iterator[_Played]:
    try:
        reader = _native.SelfPlayReader(read)
        for game, winner, best_actions, points, max_plies, leader_wins, opponent in iter(reader.next, None):
            yield _Played(game, _BLACKS_RESULTS[winner], best_actions, points, max_plies, leader_wins, opponent)
        if damaged := reader.damaged_bytes():
            raise ReadError(f"{damaged} of its bytes are damaged, and hold no game", is_final=False)
    except ReadError as error:
        complain(name, error, errors)


def _encode(part: list[_Played], first: int, with_masks: bool) -> Samples:
    lengths = np.array([played.game.length() for played in part], np.int64)
    count, begins = int(lengths.sum()), np.cumsum(lengths) - lengths
    planes, actions = np.empty((count, *PLANES_SHAPE), np.uint8), np.empty(count, np.int64)
    masks = np.empty((count, ACTION_COUNT), np.bool_) if with_masks else None
    _native.encode([played.game for played in part], planes, actions, None if masks is None else masks.view(np.uint8))
    best_actions, points = actions.copy(), np.full(count, np.nan, np.float32)
    results, by_opponent = np.empty(count, np.float32), np.zeros(count, np.bool_)
    for played, begin, length in zip(part, begins, lengths, strict=True):
        rows = slice(begin, begin + length)
        # The last mover is the one whose turn it is not, and from there the sides alternate.
        last = played.blacks_result if played.game.turn() == "white" else -played.blacks_result
        results[rows][::-2], results[rows][-2::-2] = last, -last
        if played.best_actions is not None:
            best_actions[rows], points[rows] = played.best_actions, played.expected_points
        if played.opponent is not None:
            # Black moves first in every self-play game.
            by_opponent[rows][int(played.opponent == "white") :: 2] = True
    best_actions[by_opponent], points[by_opponent] = actions[by_opponent], np.nan
    games = np.repeat(np.arange(first, first + len(part), dtype=np.int64), lengths)
    plies = np.arange(count, dtype=np.int64) - np.repeat(begins, lengths)
    limits = np.repeat(np.array([played.max_plies for played in part], np.int64), lengths)
    return Samples(
        planes=planes,
        actions=actions,
        best_actions=best_actions,
        results=results,
        values=(2 * points - 1).astype(np.float32),
        games=games,
        plies=plies,
        masks=masks,
        plies_left=np.where(limits > 0, limits - plies, -1).astype(np.int32),
        leader_wins=np.repeat(np.array([played.leader_wins for played in part], np.bool_), lengths),
        by_opponent=by_opponent,
    )
