from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._book import Book
from ._checks import instance, seed_of, whole
from ._errors import IllegalMoveError
from ._network import Network, native_network
from ._rules import DEFAULT_RULES, PLANES_SHAPE, Rules
from ._types import ACTION_COUNT, Analysis, Color, Limit, Line, MoveInfo, Outcome, Position, Score, Solution, Wdl

Notation = Literal["abapro", "nacre", "playstrategy"]

_Board = TypeVar("_Board", bound="Board")

_PICKLE_VERSION = 1
_GREATEST = {"depth": 10_000, "mate": 10_000, "nodes": 2**63}
_LONGEST_MILLISECONDS = 2**40


class Board:
    """A game in this process: a start, and the moves played from it.

    `start` is a layout's name, a FEN or a `Position`. Moves are read in any notation, and written in `notation`.
    """

    def __init__(
        self, start: str | Position = "standard", *, rules: Rules = DEFAULT_RULES, notation: Notation = "abapro"
    ) -> None:
        instance("rules", rules, Rules)
        position = start if isinstance(start, Position) else Position(start)
        instance("start", position.start, str)
        self._rules, self._notation = rules, notation
        self._game = _native.Game(position.start.strip(), rules._native(), notation)
        for move in position.moves:
            self._game.push(move)

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def notation(self) -> Notation:
        return self._notation

    @property
    def legal_moves(self) -> list[str]:
        """In a fixed order. There are none after a sixth ejection, but there are after a repetition."""
        return self._game.legal_moves()

    @property
    def legal_actions(self) -> list[int]:
        """The action numbers of `legal_moves`, in that order."""
        return self._game.legal_actions()

    @property
    def move_stack(self) -> list[str]:
        """A copy of the moves played."""
        return self._game.moves()

    @property
    def turn(self) -> Color:
        return self._game.turn()

    @property
    def scores(self) -> tuple[int, int]:
        """How many marbles Black has ejected, and White."""
        return self._game.scores()

    def ply(self) -> int:
        """The plies played, going by the move number."""
        return self._game.ply()

    def marble_at(self, cell: str) -> Color | None:
        return self._game.marble_at(cell)

    def fen(self) -> str:
        return self._game.fen()

    def key(self) -> int:
        """A 64-bit hash of the marbles, the score and the turn. It may differ in another release."""
        return self._game.key()

    def position(self) -> Position:
        """The start and the moves, as a value that does not change."""
        return Position(self._game.start_fen(), tuple(self._game.moves()))

    def is_legal(self, move: str) -> bool:
        try:
            self._game.action_of(move)
        except IllegalMoveError:
            return False
        return True

    def push(self, move: str) -> None:
        """Plays a move, or raises `IllegalMoveError`."""
        self._game.push(move)

    def push_action(self, action: int) -> None:
        """Plays the move with this action number, or raises `IllegalMoveError`."""
        self._game.push_action(action)

    def pop(self) -> str:
        """Takes back the last move and returns it, or raises `IndexError`."""
        return self._game.pop()

    def action_of(self, move: str) -> int:
        """A legal move's action number."""
        return self._game.action_of(move)

    def move_of(self, action: int) -> str:
        """The legal move with this action number."""
        return self._game.move_of(action)

    def outcome(self) -> Outcome | None:
        """How the current position ends the game, if it does."""
        words = self._game.outcome()
        return None if words is None else Outcome(*words)

    def is_game_over(self) -> bool:
        return self._game.outcome() is not None

    def result(self) -> str:
        """As in a game file: `1-0` if Black has won, `0-1`, `1/2-1/2`, or `*` if the game goes on."""
        outcome = self.outcome()
        return "*" if outcome is None else {"black": "1-0", "white": "0-1", None: "1/2-1/2"}[outcome.winner]

    def legal_mask(self) -> NDArray[np.bool_]:
        """True at each legal action."""
        mask = np.empty(ACTION_COUNT, np.bool_)
        self._game.legal_mask(mask.view(np.uint8))
        return mask

    def observe(self) -> NDArray[np.uint8]:
        """Planes from the mover's view, as in `VectorEnv.observe`."""
        planes = np.empty(PLANES_SHAPE, np.uint8)
        self._game.observe(planes)
        return planes

    def evaluate(self, network: Network | None = None) -> int:
        """The static evaluation for the side to move, where 100 is about one marble."""
        return self._game.evaluate(native_network(network))

    def policy(self, network: Network | None = None) -> dict[str, float]:
        """Each legal move's chance of being the best, as the network guesses with no search. The likeliest is first."""
        return dict(sorted(self._game.policy(native_network(network)), key=lambda pair: -pair[1]))

    def search(
        self,
        limit: Limit,
        *,
        multipv: int = 1,
        root_moves: Iterable[str] | None = None,
        threat: bool = False,
        book: Book | None = None,
        variety: int = 0,
        level: int = 10,
        elo: int | None = None,
        seed: int = 0,
        threads: int = 1,
        hash_size: int = 64,
        network: Network | None = None,
    ) -> Analysis:
        """Searches from a clean state, by this board's rules. Ctrl-C stops it, and other threads run meanwhile.

        With `threat`, it searches what the foe would do if the side to move passed, and the scores are for the foe.
        With a `book`, a position that is in it needs no search. `variety`, `level`, `elo`, `seed`, `threads` and
        `hash_size` are the protocol's `Variety`, `Level`, `UCI_Elo`, `Seed`, `Threads` and `Hash`.
        """
        instance("limit", limit, Limit)
        request = {
            "limits": native_limits(limit, self.turn),
            "root_moves": root_move_list(root_moves),
            "multipv": whole("multipv", multipv, 1, ACTION_COUNT // 2),
            "level": whole("level", level, 1, 10),
            "elo": None if elo is None else whole("elo", elo, 0, 2**31),
            "variety": whole("variety", variety, 0, 1000),
            "threat": bool(threat),
            "seed": seed_of(seed),
            "threads": whole("threads", threads, 1, 256),
            "hash_size": whole("hash_size", hash_size, 1, 131_072),
            "is_main_thread": threading.current_thread() is threading.main_thread(),
        }
        native_book = None if book is None else _native_book(book)
        return analysis_of(_native.search(self._game, native_network(network), native_book, request))

    def book_moves(self, book: Book | None = None) -> tuple[Line, ...]:
        """The opening book's moves, best first, each with its score and line. The default book is the built-in one."""
        return _lines_of(_native_book(Book() if book is None else book).moves(self._game))

    def enumerate(self, network: Network | None = None) -> list[MoveInfo]:
        """Every legal move with its effect and the static score after it, best first, as from `Engine.enumerate`."""
        return [
            MoveInfo(move, tuple(marbles), direction, kind, tuple(pushed), ejected, Score(*score), fen, action)
            for move, marbles, direction, kind, pushed, ejected, score, fen, action in _native.enumerate(
                self._game, native_network(network)
            )
        ]

    def solve(self, moves: int = 3) -> Solution | None:
        """Proves the fastest forced win within `moves` moves of the side to move, or that there is none.

        It tries every line on all cores, so each further move takes about fifty times as long. Ctrl-C stops it.
        Repetition and the length limit are ignored.
        """
        found = _native.solve(self._game, whole("moves", moves, 1, 32))
        return None if found is None else Solution(found[0], tuple(sorted(found[1])))

    def copy(self: _Board) -> _Board:
        return self._with(self._game.copy())

    def transformed(self: _Board, symmetry: int) -> _Board:
        """The whole game, seen through one of the 12 symmetries."""
        return self._with(self._game.transformed(whole("symmetry", symmetry, 0, 11)))

    def svg(self, arrows: Iterable[str] = ()) -> str:
        """A picture, which is also what Jupyter shows. `arrows` are legal moves to draw."""
        return self._game.svg(arrows.split() if isinstance(arrows, str) else list(arrows))

    def _with(self: _Board, game: _native.Game) -> _Board:
        board = object.__new__(type(self))
        board.__dict__.update(self.__dict__, _game=game)
        return board

    __copy__ = copy
    _repr_svg_ = svg

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in self.__dict__.items() if name != "_game"}
        return state | {"_saved": (_PICKLE_VERSION, self._game.start_fen(), " ".join(self._game.moves()))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        version, start, moves, *_ = self.__dict__.pop("_saved")
        if version != _PICKLE_VERSION:
            raise ValueError(f"this board was pickled by a later release, in version {version}")
        Board.__init__(self, Position(start, tuple(moves.split())), rules=self._rules, notation=self._notation)

    def __eq__(self, other: object) -> bool:
        """Boards are equal if their FENs are, however they got there."""
        return self.fen() == other.fen() if isinstance(other, Board) else NotImplemented

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.fen()!r})"

    def __str__(self) -> str:
        return self._game.diagram()


def _native_book(book: Book) -> _native.Book:
    instance("book", book, Book)
    return book._book


def _lines_of(parts: list[_native._Line]) -> tuple[Line, ...]:
    return tuple(
        Line(Score(*score), depth, tuple(pv), Wdl(*wdl) if wdl else None, rank, round(points, 4))
        for rank, (score, depth, pv, wdl, points) in enumerate(parts, 1)
    )


def analysis_of(parts: _native._Analysis) -> Analysis:
    return Analysis(_lines_of(parts[0]), parts[1])


def native_limits(limit: Limit, turn: Color) -> dict[str, object]:
    """The limits for the side to move. A clock that is missing or negative is 0."""
    words = limit._words()
    for word in words.keys() & {"depth", "nodes", "mate", "movetime"}:
        if words[word] < 0 and word != "movetime":
            raise ValueError(f"{word} must not be negative")
    words = {word: min(max(number, 0), _GREATEST.get(word, _LONGEST_MILLISECONDS)) for word, number in words.items()}
    limits: dict[str, object] = {word: words.pop(word, None) for word in ("depth", "nodes", "mate", "movetime")}
    return limits | {"clock": [words.get(turn[0] + part, 0) for part in ("time", "inc", "delay")] if words else None}


def root_move_list(given: Iterable[str] | None) -> list[str]:
    """An empty list is an error, since the engine would take it to mean every move."""
    moves = [] if given is None else given.split() if isinstance(given, str) else list(given)
    if given is not None and not "".join(moves).strip():
        raise ValueError("root_moves is empty: give at least one move, or None to search them all")
    return moves


def rules_of(given: Board | Position | str) -> Rules | None:
    """A board's rules, unless they are the default ones, which leave the choice to an engine's options."""
    return given.rules if isinstance(given, Board) and given.rules != DEFAULT_RULES else None


def as_position(given: Board | Position | str) -> Position:
    if not isinstance(given, Board | Position | str):
        raise TypeError(f"expected a FEN, a layout's name, a Position or a Board, and not {type(given).__name__}")
    return given.position() if isinstance(given, Board) else Position(given) if isinstance(given, str) else given
