"""What the two environments share: the game, with each agent's view of it and its reward."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .._board import Board
from .._checks import whole
from .._errors import IllegalMoveError
from .._rules import PLANES_SHAPE, Rules
from .._types import ACTION_COUNT, Color, Outcome
from .._vector import Start, VectorEnv

RENDER_MODES = ["ansi", "human"]
_FOES_VIEW = [1, 0, 2, 4, 3, 5]


def other(color: Color) -> Color:
    return "white" if color == "black" else "black"


def planes_space() -> spaces.Space[Any]:
    highest = np.array([1, 1, 1, 6, 6, 2], np.uint8)[:, None, None] * np.ones(PLANES_SHAPE, np.uint8)
    return spaces.Box(np.zeros_like(highest), highest, dtype=np.uint8)


class Episode:
    def __init__(self, start: Start | list[Start], rules: Rules, random_plies: int, render_mode: str | None) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise ValueError(f"render_mode is {render_mode!r}: expected one of {', '.join(RENDER_MODES)}")
        self._starts = VectorEnv(1, start, rules=rules, random_plies=random_plies)
        self._render_mode = render_mode
        self.board: Board = self._starts.board(0)
        self.outcome: Outcome | None = None

    def reset(self, seed: int | None) -> None:
        self._starts.reset(seed)
        self.board, self.outcome = self._starts.board(0), None

    def play(self, action: Any) -> None:
        """An illegal action loses, as in PettingZoo's own board games."""
        try:
            self.board.push_action(whole("action", action, 0, ACTION_COUNT - 1))
            self.outcome = self.board.outcome()
        except IllegalMoveError:
            self.outcome = Outcome(other(self.board.turn), "illegal")

    def reward(self, color: Color) -> float:
        winner = self.outcome.winner if self.outcome else None
        return 0.0 if winner is None else 1.0 if winner == color else -1.0

    @property
    def is_truncated(self) -> bool:
        """A draw by length only cuts the game short, whereas a limit at which the leader wins is one of its rules."""
        is_at_limit = self.outcome is not None and self.outcome.reason == "maxplies"
        return is_at_limit and self.board.rules.at_max_plies == "draw"

    @property
    def is_terminated(self) -> bool:
        return self.outcome is not None and not self.is_truncated

    def planes(self, color: Color) -> NDArray[np.uint8]:
        planes = self.board.observe()
        return planes if color == self.board.turn else planes[_FOES_VIEW]

    def mask(self, color: Color) -> NDArray[np.int8]:
        """A truncated game could have gone on, so each agent gets the moves that it would have in its own planes."""
        board = self.board
        if self.is_truncated and color != board.turn:
            fields = board.fen().split()
            board = Board(" ".join([*fields[:3], color[0], *fields[4:]]))
        is_to_move = color == board.turn and not self.is_terminated
        return board.legal_mask().view(np.int8) if is_to_move else np.zeros(ACTION_COUNT, np.int8)

    def info(self) -> dict[str, Any]:
        return {} if self.outcome is None else {"reason": self.outcome.reason}

    def render(self) -> str | None:
        self.show()
        return str(self.board) if self._render_mode == "ansi" else None

    def show(self) -> None:
        if self._render_mode == "human":
            print(self.board)
