from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

ACTION_COUNT = 1734
"""How many action numbers there are."""

Color = Literal["black", "white"]
OptionValue = str | int | bool
Options = Mapping[str, OptionValue]


def one_line(text: object) -> str:
    """Refuses text that would end a command and begin another."""
    words = str(text)
    if "\n" in words or "\r" in words:
        raise ValueError(f"{words!r} has a line break")
    return words


@dataclass(frozen=True)
class Position:
    """A layout's name or a FEN, and the moves played from it. The engine checks them when they are used."""

    start: str = "standard"
    moves: tuple[str, ...] = ()

    def play(self, *moves: str) -> Position:
        """The position after further moves."""
        return Position(self.start, (*self.moves, *moves))


@dataclass(frozen=True)
class Limit:
    """When a search ends: at the first of these that it reaches. Times are in seconds."""

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None
    black_clock: float | None = None
    white_clock: float | None = None
    black_inc: float | None = None
    white_inc: float | None = None
    black_delay: float | None = None
    """Simple delay: time that passes before the clock runs."""
    white_delay: float | None = None

    def __post_init__(self) -> None:
        if not self._words():
            raise ValueError("a Limit needs a time, a depth, nodes, a mate or clocks")

    def _words(self) -> dict[str, int]:
        counts = {"depth": self.depth, "nodes": self.nodes, "mate": self.mate}
        times = {
            "movetime": self.time,
            "btime": self.black_clock,
            "wtime": self.white_clock,
            "binc": self.black_inc,
            "winc": self.white_inc,
            "bdelay": self.black_delay,
            "wdelay": self.white_delay,
        }
        words = {word: int(count) for word, count in counts.items() if count is not None}
        return words | {word: round(seconds * 1000) for word, seconds in times.items() if seconds is not None}

    def _longest(self) -> float | None:
        """The seconds that the search may take, if anything bounds them."""
        sides = (self.black_clock, self.black_delay), (self.white_clock, self.white_delay)
        clocks = [(clock or 0) + (delay or 0) for clock, delay in sides if (clock, delay) != (None, None)]
        return self.time if self.time is not None else max(clocks, default=None)


@functools.total_ordering
@dataclass(frozen=True)
class Score:
    """For the side to move. One of the two is set. The better of two scores is the greater."""

    cp: int | None = None
    """100 is about one marble."""
    mate: int | None = None
    """Moves to a forced win, or to a loss if negative; 0 if the game is over."""

    def value(self, mate_score: int = 100_000) -> int:
        """One number to sort by, in which a faster win is better."""
        if self.mate is None:
            return self.cp or 0
        return (mate_score if self.mate > 0 else -mate_score) - self.mate

    def pov(self, color: Color, turn: Color) -> Score:
        """This score as `color` sees it, where `turn` is the side to move."""
        if not {color, turn} <= {"black", "white"}:
            raise ValueError(f"expected black or white for both sides, and not {color!r} and {turn!r}")
        return self if color == turn else -self

    def __neg__(self) -> Score:
        if self.mate is None:
            return Score(cp=None if self.cp is None else -self.cp)
        return Score(mate=-self.mate) if self.mate else _GameWon(mate=0)

    def __lt__(self, other: Score) -> bool:
        # Any forced win is above any `cp`, however large another engine makes that.
        return self.value(1 << 62) < other.value(1 << 62) if isinstance(other, Score) else NotImplemented


class _GameWon(Score):
    """`mate=0` as the winner sees it."""

    def value(self, mate_score: int = 100_000) -> int:
        return mate_score

    def __neg__(self) -> Score:
        return Score(mate=0)

    def __repr__(self) -> str:
        return "-Score(cp=None, mate=0)"


class Wdl(NamedTuple):
    """The chances of the side to move, per mille, in play between engines."""

    win: int
    draw: int
    loss: int


@dataclass(frozen=True)
class MoveInfo:
    """A legal move, with its effect and its score for the mover."""

    move: str
    marbles: tuple[str, ...]
    direction: str
    kind: str
    pushed: tuple[str, ...]
    ejected: str | None
    score: Score
    fen: str
    """The position after the move."""
    action: int
    """A fixed number below `ACTION_COUNT` for this group of cells and direction."""


@dataclass(frozen=True)
class Line:
    """A first move and the play that is expected to follow."""

    score: Score
    depth: int
    pv: tuple[str, ...]
    wdl: Wdl | None = None
    """An `Engine` gives it with the option `UCI_ShowWDL`."""
    rank: int = field(default=1, compare=False, repr=False)
    """1 for the best line, 2 for the second best, and so on."""
    points: float | None = field(default=None, compare=False)
    """What the side to move can expect, from 0 for a loss to 1 for a win. It fits people's games better than `wdl`."""


@dataclass(frozen=True)
class Analysis:
    """A search's best lines, the best first. There is always one, and it has no moves if the game is over."""

    lines: tuple[Line, ...]
    nodes: int

    @property
    def score(self) -> Score:
        return self.lines[0].score

    @property
    def depth(self) -> int:
        return self.lines[0].depth

    @property
    def pv(self) -> tuple[str, ...]:
        return self.lines[0].pv

    @property
    def wdl(self) -> Wdl | None:
        return self.lines[0].wdl

    @property
    def points(self) -> float | None:
        return self.lines[0].points

    @property
    def best_move(self) -> str | None:
        return self.pv[0] if self.pv else None


@dataclass(frozen=True)
class PlayResult:
    """The engine's move, or None if there is no legal one."""

    move: str | None
    analysis: Analysis


@dataclass(frozen=True)
class Solution:
    """A proof that the side to move can force a win."""

    moves: int
    """The fewest of its own moves that it needs, the winning one included."""
    first_moves: tuple[str, ...]
    """Every first move that wins in that many."""


@dataclass(frozen=True)
class Outcome:
    """How a game ended. The reason is `ejections`, `nomoves`, `repetition` or `maxplies`."""

    winner: Color | None
    reason: str
