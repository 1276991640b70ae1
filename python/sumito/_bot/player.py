"""An engine that is started again when it fails, and whose moves are checked and spelt as the site spells them."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass

from .._board import Board
from .._engine import Engine
from .._errors import EngineError
from .._types import Options, Score
from .clocks import Budget
from .config import EngineConfig

_log = logging.getLogger(__name__)

_TRIES = 3
_OPTIONS: Options = {"OwnBook": True, "Variety": 5}
"""With these, a foe cannot play the same winning line in every game."""


@dataclass(frozen=True)
class Choice:
    move: str
    score: Score


class Player:
    def __init__(self, config: EngineConfig) -> None:
        self._config = config
        self._engine: Engine | None = None

    def start(self) -> Engine:
        if self._engine is None:
            self._engine = Engine(self._config.command)
            # Another engine may lack these, and the settings' own options come last.
            usual = {name: value for name, value in _OPTIONS.items() if self._engine._connection.has_option(name)}
            try:
                self._engine.configure({**usual, **self._config.options})
            except BaseException:
                self.close()
                raise
            self._engine.new_game()
        return self._engine

    def choose(self, board: Board, budget_now: Callable[[], Budget]) -> Choice | None:
        """A legal move, or None if every try fails."""
        for _ in range(_TRIES):
            try:
                engine = self.start()
                budget = budget_now()
                result = engine.play(board, budget.limit, timeout=budget.timeout)
                spelt = Board(board.fen(), notation="playstrategy").move_of(board.action_of(result.move or "(none)"))
                return Choice(spelt, result.analysis.score)
            except (EngineError, ValueError, TypeError, IndexError) as error:
                _log.warning("the engine failed, and will be started again: %s", error)
                self.close()
        return None

    def close(self) -> None:
        if self._engine is not None:
            self._engine.close()
        self._engine = None
