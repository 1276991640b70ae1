from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from .._board import Board
from .._rules import DEFAULT_RULES, Rules
from .._types import ACTION_COUNT, Color
from .._vector import Start
from ._episode import RENDER_MODES, Episode, other, planes_space


def env(**settings: Any) -> AECEnv[Color, dict[str, Any], Any]:
    """A `PettingZooEnv` that refuses calls which are out of order."""
    return OrderEnforcingWrapper(PettingZooEnv(**settings))


class PettingZooEnv(AECEnv[Color, dict[str, Any], Any]):
    """The agents `black` and `white` take turns. Each sees `observation`, from its own view, and `action_mask`."""

    metadata = {"name": "abalone_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        start: Start | list[Start] = "belgian-daisy",
        *,
        rules: Rules = DEFAULT_RULES,
        random_plies: int = 0,
        render_mode: str | None = None,
    ) -> None:
        self._episode = Episode(start, rules, random_plies, render_mode)
        self.render_mode = render_mode
        self.possible_agents = ["black", "white"]
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(observation=planes_space(), action_mask=spaces.Box(0, 1, (ACTION_COUNT,), np.int8))
            for agent in self.possible_agents
        }

    @property
    def board(self) -> Board:
        """A copy of the game."""
        return self._episode.board.copy()

    def observation_space(self, agent: Color) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: Color) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episode.reset(seed)
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._publish(self._episode.board.turn)

    def step(self, action: int | None) -> None:
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            return self._was_dead_step(action)
        self._episode.play(action)
        self._publish(other(mover))
        self._accumulate_rewards()

    def observe(self, agent: Color) -> dict[str, Any]:
        return {"observation": self._episode.planes(agent), "action_mask": self._episode.mask(agent)}

    def render(self) -> str | None:
        return self._episode.render()

    def close(self) -> None:
        """There is nothing to free."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_ezpickle_args" in state:
            # Release 0.1.0 pickled only the constructor's arguments.
            state = PettingZooEnv(*state["_ezpickle_args"], **state["_ezpickle_kwargs"]).__dict__
        self.__dict__.update(state)

    def _publish(self, next_agent: Color) -> None:
        self.agent_selection = next_agent
        self.rewards = {agent: self._episode.reward(agent) for agent in self.agents}
        self.terminations = dict.fromkeys(self.agents, self._episode.is_terminated)
        self.truncations = dict.fromkeys(self.agents, self._episode.is_truncated)
        self.infos = {agent: self._episode.info() for agent in self.agents}
        self._episode.show()
