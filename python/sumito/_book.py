from __future__ import annotations

import os
from pathlib import Path

from . import _native


class Book:
    """An opening book: the built-in one, or the one in a file of `sumito book build`. Its length is its positions."""

    def __init__(self, source: str | os.PathLike[str] | bytes | None = None) -> None:
        self._content = source if source is None or isinstance(source, bytes) else Path(source).read_bytes()
        self._book = _native.Book(self._content)

    def __reduce__(self) -> tuple[object, ...]:
        return Book, (self._content,)

    def __len__(self) -> int:
        return self._book.size()
