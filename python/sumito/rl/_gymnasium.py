from __future__ import annotations

from typing import Any, Literal

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .._board import Board
from .._checks import instance, whole
from .._rules import DEFAULT_RULES, Rules
from .._types import ACTION_COUNT, Color, Limit
from .._vector import Start
from ._episode import RENDER_MODES, Episode, planes_space

_DEFAULT_LIMIT = Limit(nodes=10_000)
_START_TRIES = 100


class GymnasiumEnv(gymnasium.Env[NDArray[np.uint8], Any]):
    """One agent against the engine at a `level` from 1 to 10, or at 0 against random moves.

    `limit` bounds the engine's search. By nodes or depth, a seed decides the whole episode.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        start: Start | list[Start] = "belgian-daisy",
        *,
        level: int = 1,
        color: Literal["black", "white", "random"] = "black",
        limit: Limit = _DEFAULT_LIMIT,
        rules: Rules = DEFAULT_RULES,
        random_plies: int = 0,
        render_mode: str | None = None,
    ) -> None:
        if color not in ("black", "white", "random"):
            raise ValueError(f"color is {color!r}: expected one of black, white, random")
        instance("limit", limit, Limit)
        self._level, self._wanted_color, self._limit = whole("level", level, 0, 10), color, limit
        self._episode = Episode(start, rules, random_plies, render_mode)
        self._color: Color | None = None
        self.render_mode = render_mode
        self.observation_space = planes_space()
        self.action_space = gymnasium.spaces.Discrete(ACTION_COUNT)

    @property
    def board(self) -> Board:
        """A copy of the game."""
        return self._episode.board.copy()

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that sb3-contrib looks for."""
        return self._episode.mask(self._agent_color()).view(np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.uint8], dict[str, Any]]:
        super().reset(seed=seed)
        for _ in range(_START_TRIES):
            drawn: Color = "black" if self.np_random.integers(2) else "white"
            self._color = drawn if self._wanted_color == "random" else self._wanted_color
            self._episode.reset(int(self.np_random.integers(2**63)))
            self._let_foe_move()
            if self._episode.outcome is None:
                return self._episode.planes(self._color), self._info()
        raise ValueError("from this start, the foe ends the game before the agent can move")

    def step(self, action: Any) -> tuple[NDArray[np.uint8], float, bool, bool, dict[str, Any]]:
        color, episode = self._agent_color(), self._episode
        if episode.outcome is not None:
            raise gymnasium.error.ResetNeeded("the game is over: call reset")
        episode.play(action)
        self._let_foe_move()
        return episode.planes(color), episode.reward(color), episode.is_terminated, episode.is_truncated, self._info()

    def render(self) -> Any:
        return self._episode.render()

    def _agent_color(self) -> Color:
        if self._color is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        return self._color

    def _let_foe_move(self) -> None:
        board = self._episode.board
        if self._episode.outcome is None and board.turn != self._color:
            if self._level == 0:
                self._episode.play(self.np_random.choice(board.legal_actions))
            else:
                seed = int(self.np_random.integers(1, 2**31))
                self._episode.play(board.action_of(board.search(self._limit, level=self._level, seed=seed).pv[0]))
        self._episode.show()

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._episode.mask(self._agent_color()), "color": self._color, **self._episode.info()}
