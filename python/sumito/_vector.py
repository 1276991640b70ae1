from __future__ import annotations

import secrets
from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._board import Board, as_position
from ._checks import array_to_fill, instance, seed_of, whole
from ._network import Network, native_network
from ._rules import DEFAULT_RULES, PLANES_SHAPE, Rules
from ._types import ACTION_COUNT, Outcome, Position

Start = Board | Position | str

_MOST_GAMES = 1 << 20
_PICKLE_VERSION = 1


class VectorEnv:
    """Many games that step together. One policy plays both sides, and sees each position from the mover's view.

    With several starts, each new game draws one. It then has `random_plies` random moves, unless one would end it.
    `seed` fixes those choices and `random_actions`. Calls release the GIL; give each thread its own environment.
    """

    def __init__(
        self,
        count: int,
        start: Start | Iterable[Start] = "belgian-daisy",
        seed: int | None = None,
        *,
        rules: Rules = DEFAULT_RULES,
        random_plies: int = 0,
    ) -> None:
        instance("rules", rules, Rules)
        starts = start if isinstance(start, Iterable) and not isinstance(start, str) else [start]
        self._count, self._rules = whole("count", count, 1, _MOST_GAMES), rules
        self._vector = _native.Vector(
            self._count,
            [Board(as_position(each))._game for each in starts],
            rules._native(),
            whole("random_plies", random_plies, 0, 1000),
        )
        self._vector.reset(secrets.randbits(64) if seed is None else seed_of(seed), None)

    @property
    def count(self) -> int:
        return self._count

    @property
    def rules(self) -> Rules:
        return self._rules

    def __len__(self) -> int:
        return self._count

    def reset(self, seed: int | None = None, *, games: ArrayLike | None = None) -> None:
        """Starts every game again, or those that `games` picks by index or by mask. A new one is already reset."""
        chosen = None
        if games is not None:
            picks = np.asarray(games)
            chosen = np.unique(np.arange(self._count)[picks]).tolist() if picks.size else []
        self._vector.reset(None if seed is None else seed_of(seed), chosen)

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Plays an action in each game, and returns `(rewards, done)`. A game that is done starts again at once.

        A reward is for the player who has just moved: 1 for a win, -1 for a loss, and otherwise 0.
        If any action is illegal, it raises `IllegalMoveError` and no game changes.
        """
        numbers = np.asarray(actions)
        if numbers.shape != (self._count,):
            raise ValueError(f"actions must have the shape ({self._count},), and not {numbers.shape}")
        if numbers.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, and not {numbers.dtype}")
        rewards, done = np.empty(self._count, np.float32), np.empty(self._count, np.bool_)
        self._vector.step(np.require(numbers, np.int64, ["C", "A"]), rewards, done.view(np.uint8))
        return rewards, done

    def outcomes(self) -> list[Outcome | None]:
        """How the last step ended each game, if it did."""
        return [None if words is None else Outcome(*words) for words in self._vector.outcomes()]

    def legal_mask(self, out: NDArray[np.bool_] | None = None, *, final: bool = False) -> NDArray[np.bool_]:
        """`count` by 1734, and true at each legal action. Every game has one. `final` is as in `observe`."""
        mask = array_to_fill(out, (self._count, ACTION_COUNT), np.bool_)
        self._vector.legal_mask(mask.view(np.uint8), final)
        return mask

    def observe(self, out: NDArray[np.uint8] | None = None, *, final: bool = False) -> NDArray[np.uint8]:
        """`count` by 6 planes by 9 rows (`a` to `i`) by 9 diagonals (`1` to `9`), with 0 off the board.

        The planes are the mover's marbles, the foe's, the empty cells, the marbles that the mover has ejected, those
        that the foe has, and how often the position has occurred before, up to 2.

        With `final`, a game that the last step ended shows its last position, and not the first of the next game.
        """
        planes = array_to_fill(out, (self._count, *PLANES_SHAPE), np.uint8)
        self._vector.observe(planes, final)
        return planes

    def evaluate(self, network: Network | None = None) -> NDArray[np.int32]:
        """Each static evaluation for the side to move, where 100 is about one marble."""
        scores = np.empty(self._count, np.int32)
        self._vector.evaluate(native_network(network), scores)
        return scores

    def policy(self, network: Network | None = None, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """`count` by 1734: each action's chance of being the best, and 0 for an illegal one."""
        chances = array_to_fill(out, (self._count, ACTION_COUNT), np.float32)
        self._vector.policy(native_network(network), chances)
        return chances

    def legal_policy(self, network: Network | None = None) -> tuple[NDArray[np.int16], NDArray[np.float32]]:
        """A row of each game's legal actions, and one of their chances. Short rows are padded with -1 and with 0.

        These take about a tenth of the memory of `policy`, so they are much faster to make for a large batch.
        """
        actions, chances = self._vector.legal_policy(native_network(network))
        return actions.reshape(self._count, -1), chances.reshape(self._count, -1)

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, all being equally likely."""
        actions = np.empty(self._count, np.int64)
        self._vector.random_actions(actions)
        return actions

    def turns(self) -> NDArray[np.int8]:
        """0 where Black is to move, and 1 where White is."""
        turns = np.empty(self._count, np.int8)
        self._vector.turns(turns)
        return turns

    def plies(self) -> NDArray[np.int64]:
        """Each game's length, as `Rules.max_plies` counts it."""
        plies = np.empty(self._count, np.int64)
        self._vector.plies(plies)
        return plies

    def fens(self) -> list[str]:
        return self._vector.fens()

    def board(self, index: int) -> Board:
        """A copy of one game, with its moves."""
        return Board(rules=self._rules)._with(self._vector.game(range(self._count)[index]))

    def copy(self) -> VectorEnv:
        """An environment that goes on exactly as this one would, random choices included."""
        return deepcopy(self)

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> VectorEnv:
        twin = memo[id(self)] = object.__new__(type(self))
        memo[id(self._vector)] = self._vector.copy()
        twin.__dict__.update(deepcopy(self.__dict__, memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_vector": (_PICKLE_VERSION, self._vector.save())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        version, saved = state["_vector"]
        if version != _PICKLE_VERSION:
            raise ValueError(f"this environment was pickled by a later release, in version {version}")
        self.__dict__.update(state, _vector=_native.Vector.load(saved, state["_rules"]._native()))
