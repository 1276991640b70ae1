from __future__ import annotations

import threading
import weakref
from collections.abc import Iterable

from . import _replies
from ._board import Board, as_position
from ._errors import EngineError
from ._process import Command, Process, command_line
from ._types import Analysis, Color, Limit, MoveInfo, Options, Outcome, PlayResult, Position, one_line

_ERROR = "info string error: "
_STOP_SECONDS = 5
_WINNERS: dict[str, Color] = {"p1win": "black", "p2win": "white"}


class Engine:
    """A running engine. It ends with its `with` block, on `close`, or when it is dropped. Threads may share it.

    A position is a `Board`, a `Position`, a FEN or a layout's name. `timeout` is the seconds that a reply may take
    beyond the time that its `Limit` gives. A search by depth or nodes alone has no bound, unless the call gives its
    own `timeout`.
    """

    def __init__(self, command: Command = None, *, options: Options | None = None, timeout: float | None = 10) -> None:
        self.timeout = timeout
        self._process = Process(command_line(command))
        # The process's watchdog then collects the exit status.
        weakref.finalize(self, self._process.child.kill)
        self._lock = threading.Lock()
        self._multipv = 1
        try:
            greeting = self._ask("uci", "uciok")
            self.name = next((line[8:] for line in greeting if line.startswith("id name ")), "")
            self.configure(options or {})
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the engine."""
        self._process.close()

    def configure(self, options: Options) -> None:
        """Sets options, such as `{"Threads": 2}`."""
        for name, value in options.items():
            self._ask(f"setoption name {one_line(name)} value {one_line(value)}\nisready", "readyok")
            if name.lower() == "multipv":
                self._multipv = int(value)

    def new_game(self) -> None:
        """Makes the engine forget its earlier searches, so that one by depth or nodes is repeatable."""
        self._ask("ucinewgame\nisready", "readyok")

    def legal_moves(self, position: Board | Position | str) -> list[str]:
        """Every legal move."""
        return self._ask(f"{_set(position)}\nlegalmoves", "legalmoves")[-1].split()[2:]

    def actions(self, position: Board | Position | str) -> dict[str, int]:
        """Every legal move, with its action number."""
        return _replies.actions(self._ask(f"{_set(position)}\nactions", "actions "))

    def fen(self, position: Board | Position | str) -> str:
        """The FEN after the position's moves."""
        return self._ask(f"{_set(position)}\nfen", "fen ")[-1][4:]

    def evaluate(self, position: Board | Position | str) -> int:
        """The static evaluation for the side to move, where 100 is about one marble."""
        return int(self._ask(f"{_set(position)}\neval", "eval ")[-1].split()[2])

    def outcome(self, position: Board | Position | str) -> Outcome | None:
        """How the game has ended, if it has."""
        lines = self._ask(f"{_set(position)}\nquery result\nquery reason\nisready", "readyok")
        result, reason = (line.split()[1] for line in lines[-3:-1])
        return None if result == "none" else Outcome(_WINNERS.get(result), reason)

    def enumerate(
        self, position: Board | Position | str, limit: Limit | None = None, *, timeout: float | None = None
    ) -> list[MoveInfo]:
        """Every legal move with its effect and score, best first. With no limit, the scores are static."""
        request = f"{_set(position)}\nactions\nenumerate {_limit_words(limit)}"
        lines = self._ask(request, "enumerateok", limit, timeout)
        return _replies.move_infos(lines)

    def analyse(
        self,
        position: Board | Position | str,
        limit: Limit,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] = (),
        timeout: float | None = None,
    ) -> Analysis:
        """Searches, for the best `multipv` lines, and among only `root_moves` if any are given."""
        go = f"go {_limit_words(limit)}"
        if only := one_line(" ".join(root_moves)):
            go += f" searchmoves {only}"
        if multipv is not None:
            go = f"setoption name MultiPV value {int(multipv)}\n{go}\nsetoption name MultiPV value {self._multipv}"
        return _replies.analysis(self._ask(f"{_set(position)}\n{go}", "bestmove", limit, timeout))

    def play(self, position: Board | Position | str, limit: Limit, *, timeout: float | None = None) -> PlayResult:
        """The engine's move."""
        analysis = self.analyse(position, limit, timeout=timeout)
        return PlayResult(analysis.best_move, analysis)

    def _ask(self, request: str, last: str, limit: Limit | None = None, timeout: float | None = None) -> list[str]:
        """The lines up to one that starts with `last`. The engine sends that line even after an error."""
        if timeout is None and self.timeout is not None:
            searching = 0 if limit is None else limit._longest()
            timeout = None if searching is None else self.timeout + max(searching, 0)
        lines: list[str] = []
        interrupt = None
        try:
            with self._lock, self._process.within(timeout):
                self._process.send(request)
                try:
                    self._read(lines, last)
                except KeyboardInterrupt as error:
                    # Once it has answered, the engine is in step again and can still be used.
                    interrupt = error
                    self._process.allow(_STOP_SECONDS)
                    self._process.send("stop")
                    self._read(lines, last)
        finally:
            if interrupt is not None:
                raise interrupt from None
        for line in lines:
            if line.startswith(_ERROR):
                raise EngineError(line.removeprefix(_ERROR))
        return lines

    def _read(self, lines: list[str], last: str) -> None:
        while not (lines and lines[-1].startswith(last)):
            lines.append(self._process.read_line())


def _set(position: Board | Position | str) -> str:
    if isinstance(position, str):
        return f"position fen {one_line(position.strip())}"
    position = as_position(position)
    return f"position fen {one_line(position.start.strip())} moves {one_line(' '.join(position.moves))}"


def _limit_words(limit: Limit | None) -> str:
    return "" if limit is None else " ".join(f"{word} {number}" for word, number in limit._words().items())
