"""A game's record, with its tags, variations and comments."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from . import _native
from ._board import Board, Notation, as_position
from ._types import Position

_PICKLE_VERSION = 2


class Node:
    """A place in a `Game`: its start, or the position after a move."""

    __slots__ = ("_index", "_record")

    def __init__(self, record: _native.Record, index: int) -> None:
        self._record, self._index = record, index

    @property
    def move(self) -> str | None:
        """The move that leads here. The root has none."""
        return self._record.played(self._index)

    @property
    def parent(self) -> Node | None:
        index = self._record.parent(self._index)
        return None if index is None else Node(self._record, index)

    @property
    def children(self) -> list[Node]:
        """The node that continues the line, and then the first of each variation."""
        return [Node(self._record, index) for index in self._record.children(self._index)]

    @property
    def comment(self) -> str:
        return " ".join(self._record.notes(self._index)[1])

    @comment.setter
    def comment(self, text: str) -> None:
        self._record.set_comment(self._index, text)

    @property
    def marks(self) -> tuple[str, ...]:
        """Such as `?!` or `$6`."""
        return tuple(self._record.notes(self._index)[0])

    @marks.setter
    def marks(self, marks: Iterable[str]) -> None:
        self._record.set_marks(self._index, [marks] if isinstance(marks, str) else list(marks))

    def board(self) -> Board:
        """A new board, with the moves that lead here."""
        return Board()._with(self._record.game_to(self._index))

    def play(self, *moves: str) -> Node:
        """The node after these moves. Those that are new continue the line if it ends here, and otherwise branch."""
        index = self._index
        for move in moves:
            index = self._record.play(index, move)
        return Node(self._record, index)

    def make_main_line(self) -> None:
        self._record.make_main_line(self._index)

    def remove(self) -> None:
        """Removes this move and all that follows it."""
        self._record.remove(self._index)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and (self._record, self._index) == (other._record, other._index)

    def __hash__(self) -> int:
        return hash((self._record, self._index))

    def __repr__(self) -> str:
        return f"<Node {self.move or 'at the start'}>"


class Game:
    """A record of a board's start and moves. Its result is the board's, unless one is given."""

    def __init__(
        self,
        board: Board | Position | str = "standard",
        tags: Mapping[str, object] | None = None,
        result: str | None = None,
    ) -> None:
        board = board if isinstance(board, Board) else Board(as_position(board))
        self._record = _native.Record(board._game)
        self.tags = {name: str(value) for name, value in (tags or {}).items()}
        """The tags for the start, the result and the notation are worked out again when the game is written."""
        self.result = result or self.tags.get("Result") or board.result()

    @classmethod
    def _of(cls, record: _native.Record) -> Game:
        game = object.__new__(cls)
        game._record, game.tags = record, dict(record.tags())
        return game

    @property
    def result(self) -> str:
        """`1-0` if Black won, `0-1`, `1/2-1/2` or `*`."""
        return self._record.result()

    @result.setter
    def result(self, result: str) -> None:
        self._record.set_result(result)

    @property
    def root(self) -> Node:
        return Node(self._record, 0)

    @property
    def end(self) -> Node:
        """The main line's last node."""
        return Node(self._record, self._record.end())

    @property
    def moves(self) -> list[str]:
        """A copy of the main line's moves."""
        return self._record.game_to(self._record.end()).moves()

    def main_line(self) -> list[Node]:
        """A node for each of `moves`."""
        return [Node(self._record, index) for index in self._record.main_line()[1:]]

    def board(self) -> Board:
        """A new board, at the end of the main line."""
        return self.end.board()

    def apgn(self, notation: Notation = "abapro") -> str:
        return self._record.apgn(self._tag_list(), notation)

    def _tag_list(self) -> list[tuple[str, str]]:
        return [(name, str(value)) for name, value in self.tags.items()]

    def __str__(self) -> str:
        return self.apgn()

    def __repr__(self) -> str:
        return f"<Game {self.tags.get('Black', '?')} - {self.tags.get('White', '?')}, {self.result}>"

    def __getstate__(self) -> dict[str, object]:
        # Not APGN, which limits how deep variations go and what a comment may hold.
        saved = _PICKLE_VERSION, self.root.board().fen(), self._record.flat_tree(), self.result
        return self.__dict__ | {"_record": saved, "tags": dict(self.tags)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _record=_unpickle(state["_record"]))


def _unpickle(saved: Any) -> _native.Record | None:
    if isinstance(saved, bytes):
        # Version 1 is the game's APGN.
        chunks = iter([saved])
        return _native.RecordReader(lambda: next(chunks, b""), "apgn", None, None).next()
    if saved[0] != _PICKLE_VERSION:
        raise ValueError(f"this game was pickled by a later release, in version {saved[0]}")
    _, start, nodes, result = saved
    record = _native.Record.from_flat_tree(Board(start)._game, nodes)
    record.set_result(result)
    return record
