"""Teaches a linear policy to beat a random mover, by REINFORCE from nothing, with NumPy alone.

python3 reinforce.py [UPDATES]
"""

import os
import sys
import time

# The matrices are small, and on a busy machine the threads of BLAS only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import sumito
from numpy.typing import NDArray
from sumito import symmetry

GAMES, TURNS = 128, 24
DISCOUNT, RATE = 0.8, 0.05
ROWS, DIAGONALS = np.array([(ord(cell[0]) - ord("a"), int(cell[1]) - 1) for cell in sumito.CELLS]).T

Floats = NDArray[np.float32]


class Agent:
    """A weight for each action and each cell's marble. Pairs that are alike but for a symmetry share one."""

    def __init__(self, rng: np.random.Generator) -> None:
        pairs = (symmetry.CELLS[:, :, None] * sumito.ACTION_COUNT + symmetry.ACTIONS[:, None, :]).min(axis=0)
        self.shared = np.unique([pairs, -1 - pairs], return_inverse=True)[1].reshape(-1, sumito.ACTION_COUNT)
        self.parameters = np.zeros(self.shared.max() + 1, np.float32)
        self.mean_square = np.zeros_like(self.parameters)
        self.weights = self.parameters[self.shared]
        self.rng = rng

    def act(self, env: sumito.VectorEnv) -> tuple[NDArray[np.int64], Floats, Floats]:
        """The actions, the inputs, and the slope of each action's log-probability by the logits."""
        inputs = env.observe()[:, :2, ROWS, DIAGONALS].reshape(len(env), -1).astype(np.float32)
        games, legal = np.nonzero(env.legal_mask())
        firsts = np.searchsorted(games, np.arange(len(env)))
        logits = (inputs @ self.weights)[games, legal]
        odds = np.exp(logits - np.maximum.reduceat(logits, firsts)[games])
        chances = odds / np.add.reduceat(odds, firsts)[games]
        # Each game's chances add up to 1, so game n owns the stretch from n to n + 1 of their running total.
        draws = np.arange(len(env)) + self.rng.uniform(0.001, 0.999, len(env))
        actions = legal[np.searchsorted(np.cumsum(chances, dtype=np.float64), draws)]
        slopes = np.zeros((len(env), sumito.ACTION_COUNT), np.float32)
        slopes[games, legal] = -chances
        slopes[np.arange(len(env)), actions] += 1
        return actions, inputs, slopes

    def learn(self, gradient: Floats) -> None:
        """A step of RMSprop."""
        summed = np.bincount(self.shared.ravel(), gradient.ravel())
        self.mean_square += 0.05 * (summed**2 - self.mean_square)
        self.parameters += RATE * summed / (np.sqrt(self.mean_square) + self.mean_square.mean() ** 0.5 + 1e-8)
        self.weights = self.parameters[self.shared]


def eject(env: sumito.VectorEnv, actions: NDArray[np.int64]) -> tuple[Floats, NDArray[np.bool_]]:
    """Steps, and gives 1 for each ejection. The mover's score is plane 3, and then plane 4 of the foe's view."""
    before = env.observe()[:, 3, 4, 4]
    rewards, done = env.step(actions)
    return np.where(done, rewards, env.observe()[:, 4, 4, 4] > before).astype(np.float32), done


def train(agent: Agent, updates: int) -> None:
    env = sumito.VectorEnv(GAMES, seed=1, rules=sumito.Rules(max_plies=400), random_plies=4)
    for update in range(1, updates + 1):
        turns = []
        for _ in range(TURNS):
            actions, inputs, slopes = agent.act(env)
            gained, has_ended = eject(env, actions)
            lost, foe_has_ended = eject(env, env.random_actions())
            turns.append((inputs, slopes, gained - lost, has_ended | foe_has_ended))
        gradient, returns = np.zeros_like(agent.weights), np.zeros(GAMES, np.float32)
        for inputs, slopes, rewards, done in reversed(turns):
            returns = rewards + np.float32(DISCOUNT) * returns * ~done
            gradient += (inputs * (returns - returns.mean())[:, None]).T @ slopes
        agent.learn(gradient)
        if update % 25 == 0:
            print(f"update {update}: {100 * np.mean([turn[2] for turn in turns]):+.1f} marbles in 100 moves")


def results(agent: Agent, games: int) -> Floats:
    """The agent's reward in each of `games` games by the usual rules, half of them as Black."""
    env, side = sumito.VectorEnv(games, seed=2), np.arange(games) % 2
    final: Floats = np.full(games, np.nan, np.float32)
    while np.isnan(final).any():
        is_agents_turn = env.turns() == side
        rewards, done = env.step(np.where(is_agents_turn, agent.act(env)[0], env.random_actions()))
        final = np.where(done & np.isnan(final), np.where(is_agents_turn, rewards, -rewards), final)
    return final


def main() -> None:
    agent, began = Agent(np.random.default_rng(1)), time.monotonic()
    train(agent, int(sys.argv[1]) if len(sys.argv) > 1 else 100)
    print(f"trained in {time.monotonic() - began:.0f} s")
    final = results(agent, 200)
    print(f"won {(final > 0).sum()}, drew {(final == 0).sum()} and lost {(final < 0).sum()} against a random mover")


if __name__ == "__main__":
    main()
