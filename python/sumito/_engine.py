from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Iterable

from . import _replies
from ._board import Board, as_position, root_move_list, rules_of
from ._errors import EngineError
from ._process import Command, Process, command_line
from ._types import Analysis, Color, Limit, MoveInfo, Options, Outcome, PlayResult, Position, one_line

_ERROR = "info string error: "
_STOP_SECONDS = 5
_WINNERS: dict[str, Color] = {"p1win": "black", "p2win": "white"}


class Engine:
    """A running engine. It ends with its `with` block, on `close`, or when it is dropped. Threads may share it.

    A forked process that inherits it starts an engine of its own, with the same options.

    A position is a `Board`, a `Position`, a FEN or a layout's name. `timeout` is the seconds that a reply may take
    beyond the time that its `Limit` gives. A search by depth or nodes alone has no bound, unless the call gives its
    own `timeout`.
    """

    def __init__(self, command: Command = None, *, options: Options | None = None, timeout: float | None = 10) -> None:
        self.timeout = timeout
        self._command = command_line(command)
        self._options: dict[str, tuple[str, str]] = {}
        """The names and values that `configure` has set, by `option_key`."""
        self._start()
        try:
            self.configure(options or {})
        except BaseException:
            self.close()
            raise

    def _start(self) -> None:
        self._process, self._lock = Process(self._command), threading.Lock()
        # The process's watchdog then collects the exit status.
        weakref.finalize(self, self._process.kill)
        self._overrides: dict[str, str] = {}
        """The options that the last request set to other values than `configure` did."""
        try:
            greeting = self._ask("uci", "uciok")
            self.name = next((line[8:] for line in greeting if line.startswith("id name ")), "")
            self._defaults = _replies.option_defaults(greeting)
            self.configure(dict(self._options.values()))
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
            self._ask(f"{_setoption(name, value)}isready", "readyok", overrides={})
            self._options[_replies.option_key(name)] = name, str(value)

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
        lines = self._ask_about(position, "query result\nquery reason\nisready", "readyok")
        result, reason = (line.split()[1] for line in lines[-3:-1])
        return None if result == "none" else Outcome(_WINNERS.get(result), reason)

    def enumerate(
        self, position: Board | Position | str, limit: Limit | None = None, *, timeout: float | None = None
    ) -> list[MoveInfo]:
        """Every legal move with its effect and score, best first. With no limit, the scores are static."""
        lines = self._ask_about(position, f"actions\nenumerate {_limit_words(limit)}", "enumerateok", limit, timeout)
        return _replies.move_infos(lines)

    def analyse(
        self,
        position: Board | Position | str,
        limit: Limit,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] | None = None,
        timeout: float | None = None,
    ) -> Analysis:
        """Searches, for the best `multipv` lines, and among only `root_moves` if they are given."""
        go = f"go {_limit_words(limit)}"
        if only := one_line(" ".join(root_move_list(root_moves))):
            go += f" searchmoves {only}"
        overrides = {} if multipv is None else {"MultiPV": int(multipv)}
        return _replies.analysis(self._ask_about(position, go, "bestmove", limit, timeout, overrides))

    def play(self, position: Board | Position | str, limit: Limit, *, timeout: float | None = None) -> PlayResult:
        """The engine's move."""
        analysis = self.analyse(position, limit, timeout=timeout)
        return PlayResult(analysis.best_move, analysis)

    def _ask_about(
        self,
        position: Board | Position | str,
        request: str,
        last: str,
        limit: Limit | None = None,
        timeout: float | None = None,
        overrides: Options | None = None,
    ) -> list[str]:
        """As `_ask`, in this position, and under its rules if it is a board with rules of its own."""
        rules = rules_of(position)
        overrides = {**(rules._options() if rules else {}), **(overrides or {})}
        return self._ask(f"{_set(position)}\n{request}", last, limit, timeout, overrides)

    def _override(self, wanted: Options) -> str:
        """The commands that set these options, and restore those that the last request set.

        Changing a rule clears the hash table, so an option keeps its value for as long as requests want the same one.
        """
        for name in wanted:
            if _replies.option_key(name) not in self._defaults:
                raise EngineError(f"this call needs the option {name}, which the engine does not have")
        previous, self._overrides = self._overrides, {name: str(value) for name, value in wanted.items()}
        keys = {name: _replies.option_key(name) for name in previous}
        usual = {
            name: self._options[key][1] if key in self._options else self._defaults[key] for name, key in keys.items()
        }
        changes = usual | self._overrides
        return "".join(_setoption(name, value) for name, value in changes.items() if previous.get(name) != value)

    def _ask(
        self,
        request: str,
        last: str,
        limit: Limit | None = None,
        timeout: float | None = None,
        overrides: Options | None = None,
    ) -> list[str]:
        """The lines up to one that starts with `last`. The engine sends that line even after an error."""
        if self._process.owner != os.getpid() and not self._process.is_closed:
            # This is a forked copy. If it shared the parent's pipes, each would read some of the other's replies.
            self._start()
        if timeout is None and self.timeout is not None:
            searching = 0 if limit is None else limit._longest()
            timeout = None if searching is None else self.timeout + max(searching, 0)
        lines: list[str] = []
        interrupt = None
        try:
            with self._lock:
                request = request if overrides is None else self._override(overrides) + request
                with self._process.within(timeout):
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


def _setoption(name: str, value: object) -> str:
    return f"setoption name {one_line(name)} value {one_line(value)}\n"


def _set(position: Board | Position | str) -> str:
    if isinstance(position, str):
        return f"position fen {one_line(position.strip())}"
    position = as_position(position)
    return f"position fen {one_line(position.start.strip())} moves {one_line(' '.join(position.moves))}"


def _limit_words(limit: Limit | None) -> str:
    return "" if limit is None else " ".join(f"{word} {number}" for word, number in limit._words().items())
