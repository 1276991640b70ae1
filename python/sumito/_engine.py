from __future__ import annotations

from collections.abc import Iterable

from . import _replies
from ._board import Board, as_position, root_move_list, rules_of
from ._connection import Connection
from ._live import LiveAnalysis
from ._process import Command, command_line
from ._types import Analysis, Color, Limit, MoveInfo, Options, Outcome, PlayResult, Position, Score, one_line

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
        self._connection = Connection(command_line(command), timeout)
        self.name = self._connection.name
        try:
            points = {"ShowPoints": True} if self._connection.has_option("ShowPoints") else {}
            self.configure({**points, **(options or {})})
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the engine."""
        self._connection.process.close()

    def configure(self, options: Options) -> None:
        """Sets options, such as `{"Threads": 2}`."""
        for name, value in options.items():
            self._connection.set_option(name, value, self.timeout)

    def new_game(self) -> None:
        """Makes the engine forget its earlier searches, so that one by depth or nodes is repeatable."""
        self._connection.ask("ucinewgame\nisready", "readyok", self.timeout)

    def legal_moves(self, position: Board | Position | str) -> list[str]:
        """Every legal move."""
        return self._ask(position, "legalmoves", "legalmoves")[-1].split()[2:]

    def actions(self, position: Board | Position | str) -> dict[str, int]:
        """Every legal move, with its action number."""
        return _replies.actions(self._ask(position, "actions", "actions "))

    def book_moves(self, position: Board | Position | str) -> dict[str, Score]:
        """The opening book's moves, best first. `play` uses them with the option `OwnBook`."""
        return _replies.book_moves(self._ask(position, "book", "book ")[-1])

    def fen(self, position: Board | Position | str) -> str:
        """The FEN after the position's moves."""
        return self._ask(position, "fen", "fen ")[-1][4:]

    def evaluate(self, position: Board | Position | str) -> int:
        """The static evaluation for the side to move, where 100 is about one marble."""
        return int(self._ask(position, "eval", "eval ")[-1].split()[2])

    def outcome(self, position: Board | Position | str) -> Outcome | None:
        """How the game has ended, if it has."""
        lines = self._ask(position, "query result\nquery reason\nisready", "readyok")
        result, reason = (line.split()[1] for line in lines[-3:-1])
        return None if result == "none" else Outcome(_WINNERS.get(result), reason)

    def enumerate(
        self, position: Board | Position | str, limit: Limit | None = None, *, timeout: float | None = None
    ) -> list[MoveInfo]:
        """Every legal move with its effect and score, best first. With no limit, the scores are static."""
        lines = self._ask(position, f"actions\nenumerate {_limit_words(limit)}", "enumerateok", limit, timeout)
        return _replies.move_infos(lines)

    def analyse(
        self,
        position: Board | Position | str,
        limit: Limit,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] | None = None,
        threat: bool = False,
        timeout: float | None = None,
    ) -> Analysis:
        """Searches, for the best `multipv` lines, and among only `root_moves` if they are given.

        With `threat`, it searches what the foe would do if the side to move passed. The scores are then for the foe.
        """
        request, overrides = self._search(position, "threat " * threat + _limit_words(limit), multipv, root_moves)
        return _replies.analysis(self._connection.ask(request, "bestmove", self._timeout(limit, timeout), overrides))

    def analysis(
        self,
        position: Board | Position | str,
        limit: Limit | None = None,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] | None = None,
    ) -> LiveAnalysis:
        """Starts a search as `analyse` does, and returns at once. With no limit, it runs until it is stopped."""
        request, overrides = self._search(position, _limit_words(limit) or "infinite", multipv, root_moves)
        return self._connection.start_search(request, self.timeout, overrides)

    def play(
        self, position: Board | Position | str, limit: Limit, *, timeout: float | None = None, ponder: bool = False
    ) -> PlayResult:
        """The engine's move. With `ponder`, it then searches the reply that it expects, until the next call."""
        analysis = self.analyse(position, limit, timeout=timeout)
        if ponder and len(analysis.pv) >= 2:
            # Not `go ponder`, whose `ponderhit` would run on this call's clocks. The next search gains the hash table.
            request = f"{_set(as_position(position).play(*analysis.pv[:2]))}\ngo infinite"
            self._connection.start_search(request, self.timeout, _rule_options(position))
        return PlayResult(analysis.best_move, analysis)

    def _search(
        self, position: Board | Position | str, limits: str, multipv: int | None, root_moves: Iterable[str] | None
    ) -> tuple[str, Options]:
        """The commands for a search, and the options that it needs."""
        only = one_line(" ".join(root_move_list(root_moves)))
        overrides = _rule_options(position)
        if multipv is not None and self._connection.has_option("MultiPV"):
            overrides["MultiPV"] = int(multipv)
        return f"{_set(position)}\ngo {limits}{f' searchmoves {only}' if only else ''}", overrides

    def _ask(
        self,
        position: Board | Position | str,
        request: str,
        last: str,
        limit: Limit | None = None,
        timeout: float | None = None,
    ) -> list[str]:
        request = f"{_set(position)}\n{request}"
        return self._connection.ask(request, last, self._timeout(limit, timeout), _rule_options(position))

    def _timeout(self, limit: Limit | None, given: float | None) -> float | None:
        if given is not None or self.timeout is None:
            return given
        searching = 0 if limit is None else limit._longest()
        return None if searching is None else self.timeout + max(searching, 0)


def _rule_options(position: Board | Position | str) -> dict[str, str | int]:
    rules = rules_of(position)
    return {} if rules is None else rules._options()


def _set(position: Board | Position | str) -> str:
    if isinstance(position, str):
        return f"position fen {one_line(position.strip())}"
    position = as_position(position)
    return f"position fen {one_line(position.start.strip())} moves {one_line(' '.join(position.moves))}"


def _limit_words(limit: Limit | None) -> str:
    return "" if limit is None else " ".join(f"{word} {number}" for word, number in limit._words().items())
