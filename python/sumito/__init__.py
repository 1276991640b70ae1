"""Abalone for Python: a board, environments for learning, and the Sumito engine. docs/python.md is the manual.

>>> import sumito
>>> board = sumito.Board("belgian-daisy")
>>> board.push("a1b2")
>>> best = board.search(sumito.Limit(time=0.1)).best_move
"""

from . import symmetry
from ._batch import analyse_many
from ._board import Board
from ._book import Book
from ._columns import analyse_columns
from ._engine import Engine
from ._errors import (
    EngineError,
    EngineTerminatedError,
    EngineTimeoutError,
    IllegalMoveError,
    ReadError,
    ReadWarning,
    WriteWarning,
)
from ._files import read_games, write_games
from ._game import Game, Node
from ._live import LiveAnalysis
from ._network import Network
from ._rules import CELLS, LAYOUTS, Rules
from ._samples import Samples, load_samples, stream_samples
from ._types import ACTION_COUNT, Analysis, Limit, Line, MoveInfo, Outcome, PlayResult, Position, Score, Solution, Wdl
from ._vector import VectorEnv

__all__ = [
    "ACTION_COUNT",
    "CELLS",
    "LAYOUTS",
    "Analysis",
    "Board",
    "Book",
    "Engine",
    "EngineError",
    "EngineTerminatedError",
    "EngineTimeoutError",
    "Game",
    "IllegalMoveError",
    "Limit",
    "Line",
    "LiveAnalysis",
    "MoveInfo",
    "Network",
    "Node",
    "Outcome",
    "PlayResult",
    "Position",
    "ReadError",
    "ReadWarning",
    "Rules",
    "Samples",
    "Score",
    "Solution",
    "VectorEnv",
    "Wdl",
    "WriteWarning",
    "analyse_columns",
    "analyse_many",
    "load_samples",
    "read_games",
    "stream_samples",
    "symmetry",
    "write_games",
]
