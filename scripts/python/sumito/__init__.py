"""A client for Sumito, the Abalone engine. It holds no rules: every answer comes from the engine.

>>> import sumito
>>> with sumito.Engine() as engine:
...     position = sumito.Position("belgian-daisy").play("a1b2")
...     best = engine.play(position, sumito.Limit(time=0.1)).move
"""

from ._batch import analyse_many
from ._engine import Engine
from ._errors import EngineError, EngineTerminatedError, EngineTimeoutError
from ._types import ACTION_COUNT, Analysis, Limit, Line, MoveInfo, Outcome, PlayResult, Position, Score, Wdl

__all__ = [
    "ACTION_COUNT",
    "Analysis",
    "Engine",
    "EngineError",
    "EngineTerminatedError",
    "EngineTimeoutError",
    "Limit",
    "Line",
    "MoveInfo",
    "Outcome",
    "PlayResult",
    "Position",
    "Score",
    "Wdl",
    "analyse_many",
]
