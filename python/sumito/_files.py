"""Reading and writing game files."""

from __future__ import annotations

import contextlib
import os
import secrets
import shutil
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Literal

from . import _native
from ._board import Board, Notation
from ._errors import ReadError, ReadWarning, WriteWarning
from ._game import Game
from ._types import Color

Source = str | os.PathLike[str] | IO[bytes] | IO[str]
Errors = Literal["raise", "warn"]

_CHUNK = 1 << 16


def read_games(
    source: Source,
    *,
    format: str | None = None,
    start: str | None = None,
    side: Color | None = None,
    errors: Errors = "raise",
) -> Iterator[Game]:
    """The games of a path or an open file, one at a time, in any format that `sumito convert` reads.

    A position is a game with no moves. `start` is for a game that names none, and `side` for a position that names no
    side to move. A record that is wrong raises `ReadError` or, with `errors="warn"`, is skipped with a `ReadWarning`.
    """
    with opened(source) as (name, read):
        yield from map(Game._of, records(name, _native.RecordReader(read, format, start, side), errors))


@contextlib.contextmanager
def opened(source: Source) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """A name for messages, and a function that gives the next bytes."""
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise TypeError(f"expected a path or an open file, and not {type(source).__name__}")
    with open(source, "rb") if isinstance(source, str | os.PathLike) else contextlib.nullcontext(source) as file:

        def read() -> bytes:
            chunk = file.read(_CHUNK)
            return chunk.encode() if isinstance(chunk, str) else bytes(chunk)

        yield str(getattr(file, "name", "the file")), read


def records(name: str, reader: _native.RecordReader, errors: Errors) -> Iterator[_native.Record]:
    check_errors(errors)
    while True:
        try:
            record = reader.next()
        except ReadError as error:
            complain(name, error, errors)
            continue
        finally:
            for message in reader.take_warnings():
                warn(f"{name}: {message}")
        if record is None:
            return
        yield record


def check_errors(errors: Errors) -> None:
    if errors not in ("raise", "warn"):
        raise ValueError(f"errors is {errors!r}: expected raise or warn")


def complain(name: str, error: ReadError, errors: Errors) -> None:
    if errors == "raise" or error.is_final:
        raise ReadError(f"{name}: {error}", error.line, error.is_final) from None
    warn(f"{name}: {error}")


def warn(message: str) -> None:
    # The message names the file and the line, which say more than a place in the caller's code would.
    warnings.warn(message, ReadWarning, stacklevel=1)


def write_games(path: str | os.PathLike[str], games: Iterable[Game | Board], notation: Notation = "abapro") -> None:
    """Writes APGN. A file that exists is replaced only by a whole one, so `games` may still be reading from it.

    A game that `read_games` would refuse raises `ValueError`, and one that it would read otherwise gives a
    `WriteWarning`.
    """
    with _replacing(Path(path)) as file:
        for number, given in enumerate(games, 1):
            game = given if isinstance(given, Game) else Game(given)
            try:
                text, changes = game._record.checked_apgn(game._tag_list(), notation)
            except ValueError as error:
                raise ValueError(f"{path}: game {number} cannot be written: {error}") from None
            for change in changes:
                warnings.warn(f"{path}: game {number}: APGN does not keep {change}", WriteWarning, stacklevel=2)
            file.write(text.encode())


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    path = path.resolve()
    draft = path.with_name(f".sumito-draft-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
