"""An engine that is started again when it fails, and whose moves are checked and spelt as the site spells them."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass

from .._engine import Engine
from .._errors import EngineError
from .._types import Limit, Position, Score
from .clocks import Budget
from .config import EngineConfig

_log = logging.getLogger(__name__)

_TRIES = 3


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
            self._engine = Engine(self._config.command, options=self._config.options)
            self._engine.new_game()
        return self._engine

    def choose(self, position: Position, budget_now: Callable[[], Budget]) -> Choice | None:
        """None if every try fails."""
        for _ in range(_TRIES):
            try:
                engine = self.start()
                budget = budget_now()
                result = engine.play(position, budget.limit, timeout=budget.timeout)
                return Choice(_spell(position, result.move or "(none)"), result.analysis.score)
            except (EngineError, ValueError, TypeError, IndexError) as error:
                _log.warning("the engine failed, and will be started again: %s", error)
                self.close()
        return None

    def close(self) -> None:
        if self._engine is not None:
            self._engine.close()
        self._engine = None


def _spell(position: Position, move: str) -> str:
    with Engine(options={"Hash": 1, "EvalFile": "classic", "Notation": "playstrategy"}) as rules:
        return rules.analyse(position, Limit(depth=1), root_moves=[move]).pv[0]
