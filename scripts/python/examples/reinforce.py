"""A reinforcement-learning loop over action numbers: REINFORCE, with one weight for each action, against level 1.

python3 reinforce.py [EPISODES]
"""

import math
import random
import sys

import sumito

RATE = 0.05


def episode(engine: sumito.Engine, weights: list[float], rng: random.Random) -> tuple[float, list[float]]:
    """Plays Black. Returns the reward, and the gradient of the log-probability of the actions taken."""
    position, gradient = sumito.Position("belgian-daisy"), [0.0] * sumito.ACTION_COUNT
    while (outcome := engine.outcome(position)) is None:
        if len(position.moves) % 2 == 1:
            position = position.play(engine.play(position, sumito.Limit(depth=1)).move or "")
            continue
        legal = engine.enumerate(position)
        odds = [math.exp(weights[move.action]) for move in legal]
        [chosen] = rng.choices(legal, odds)
        for move, odd in zip(legal, odds, strict=True):
            gradient[move.action] += (move is chosen) - odd / sum(odds)
        position = position.play(chosen.move)
    return {"black": 1.0, None: 0.0, "white": -1.0}[outcome.winner], gradient


def main() -> None:
    weights, rng, baseline = [0.0] * sumito.ACTION_COUNT, random.Random(1), 0.0
    with sumito.Engine(options={"Level": 1, "Seed": 1, "MaxPlies": 60, "AtMaxPlies": "lead"}) as engine:
        for number in range(int(sys.argv[1]) if len(sys.argv) > 1 else 100):
            reward, gradient = episode(engine, weights, rng)
            weights = [old + RATE * (reward - baseline) * slope for old, slope in zip(weights, gradient, strict=True)]
            baseline += 0.1 * (reward - baseline)
            print(f"episode {number + 1}: reward {reward:+.0f}, running mean {baseline:+.2f}")


if __name__ == "__main__":
    main()
