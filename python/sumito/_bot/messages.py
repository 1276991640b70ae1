"""What the site sends, as far as the bot reads it. p1 is Black, yet the keys that begin with `w` are p1's."""

from __future__ import annotations

from typing import Annotated, Literal

import msgspec

from .._board import Board
from .._types import Position

Side = Literal["p1", "p2"]
Id = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9]{1,32}\Z")]
"""It becomes part of addresses and file names."""


class _Message(msgspec.Struct, frozen=True, rename="camel"):
    pass


class Account(_Message, frozen=True):
    id: str
    username: str
    title: str | None = None


class User(_Message, frozen=True):
    id: str | None = None
    name: str | None = None
    title: str | None = None
    rating: int | None = None


class Variant(_Message, frozen=True):
    key: str


class TimeControl(_Message, frozen=True):
    """In seconds. `increment` also carries a delay or the byoyomi, and only `show` tells which."""

    type: str
    limit: float = 0
    increment: float = 0
    show: str = ""


class Challenge(_Message, frozen=True):
    id: Id
    variant: Variant
    rated: bool
    time_control: TimeControl
    challenger: User | None = None


class GameStart(_Message, frozen=True):
    id: Id
    variant: Variant


class Clock(_Message, frozen=True):
    """In milliseconds."""

    initial: int
    increment: int = 0
    delay: int = 0
    byoyomi: int = 0
    periods: int = 0
    clock_type: str = "fischer"


class State(_Message, frozen=True):
    moves: str
    status: str
    wtime: int
    btime: int
    wdraw: bool = False
    bdraw: bool = False
    abortable: bool = False
    winner: Side | None = None

    @property
    def played(self) -> tuple[str, ...]:
        return tuple(self.moves.split())

    @property
    def mover(self) -> Side:
        return "p2" if len(self.played) % 2 else "p1"

    @property
    def is_over(self) -> bool:
        return self.status not in ("created", "started")

    @property
    def progress(self) -> tuple[bool, int]:
        """Of two states of one game, the later one has at least as much."""
        return self.is_over, len(self.played)

    def seconds(self, side: Side) -> float:
        return (self.wtime if side == "p1" else self.btime) / 1000

    def has_offer_for(self, side: Side) -> bool:
        return self.bdraw if side == "p1" else self.wdraw


class GameFull(_Message, frozen=True):
    id: Id
    p1: User
    p2: User
    state: State
    clock: Clock | None = None
    rated: bool = False
    created_at: int | None = None
    initial_fen: str = "startpos"

    def board(self, state: State) -> Board:
        """Its moves are in the protocol's usual notation, which is what every engine reads."""
        return Board(Position("belgian-daisy" if self.initial_fen == "startpos" else self.initial_fen, state.played))
