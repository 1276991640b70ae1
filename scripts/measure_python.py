"""Steps a second of random play on one core, beside python-chess and OpenSpiel in the same run.

pip install . chess open_spiel && python3 scripts/measure_python.py [--memory]

Each figure is the median of five rounds, in the processor time of this thread.
"""

from __future__ import annotations

import argparse
import os
import random
import statistics
import time
from collections.abc import Callable

import chess
import pyspiel
import sumito

BATCH = 1024
ROUNDS = 5
ROUND_SECONDS = 1.0
MEMORY_STEPS = 100_000_000

Work = Callable[[], tuple[int, float]]
"""Does a little, and gives the steps and the seconds that count."""

clock = time.thread_time


def on_a_batch(measured: Callable[[sumito.VectorEnv], object], counts_the_step: bool) -> Work:
    """Choosing the actions is left out. The games are first played on, so that they are in all stages."""
    env = sumito.VectorEnv(BATCH, seed=1)
    for _ in range(1500):
        env.step(env.random_actions())

    def work() -> tuple[int, float]:
        actions = env.random_actions()
        before_step = clock()
        env.step(actions)
        began = before_step if counts_the_step else clock()
        measured(env)
        return BATCH, clock() - began

    return work


def whole_game(play: Callable[[], int]) -> Work:
    def work() -> tuple[int, float]:
        began = clock()
        return play(), clock() - began

    return work


def sumito_game() -> int:
    board = sumito.Board("belgian-daisy")
    while board.ply() < 300 and (moves := board.legal_moves):
        board.push(random.choice(moves))
    return board.ply()


def sumito_observed_game() -> int:
    board = sumito.Board("belgian-daisy")
    while not board.is_game_over():
        board.observe(), board.legal_mask()
        board.push_action(random.choice(board.legal_actions))
    return board.ply()


def chess_game() -> int:
    board = chess.Board()
    while board.ply() < 300 and (moves := list(board.legal_moves)):
        board.push(random.choice(moves))
    return int(board.ply())


def spiel_game(name: str) -> Callable[[], int]:
    game = pyspiel.load_game(name)

    def play() -> int:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.observation_tensor(), state.legal_actions_mask()
            state.apply_action(random.choice(state.legal_actions()))
        return len(state.history())

    return play


def rate(work: Work) -> float:
    steps, seconds = 0, 0.0
    while seconds < ROUND_SECONDS:
        more_steps, more_seconds = work()
        steps, seconds = steps + more_steps, seconds + more_seconds
    return steps / seconds


def speeds() -> None:
    loops = {
        "VectorEnv: step, legal_mask, observe": on_a_batch(lambda env: (env.legal_mask(), env.observe()), True),
        "VectorEnv: evaluate": on_a_batch(sumito.VectorEnv.evaluate, False),
        "VectorEnv: policy": on_a_batch(sumito.VectorEnv.policy, False),
        "VectorEnv: legal_policy": on_a_batch(sumito.VectorEnv.legal_policy, False),
        "Board: legal_moves, push": whole_game(sumito_game),
        "Board: with mask and planes": whole_game(sumito_observed_game),
        "python-chess: legal_moves, push": whole_game(chess_game),
        "OpenSpiel chess: with mask and planes": whole_game(spiel_game("chess")),
        "OpenSpiel othello: with mask and planes": whole_game(spiel_game("othello")),
    }
    rounds = [[rate(work) for work in loops.values()] for _ in range(ROUNDS)]
    for name, rates in zip(loops, zip(*rounds, strict=True), strict=True):
        print(f"{name:42}{statistics.median(rates):12,.0f}   ({min(rates):,.0f} to {max(rates):,.0f})")


def memory() -> None:
    import resource

    env, tenth = sumito.VectorEnv(BATCH, seed=1), -(-MEMORY_STEPS // BATCH // 10)
    for part in range(1, 11):
        for _ in range(tenth):
            env.step(env.random_actions())
            env.legal_mask(), env.observe()
        print(f"{part * tenth * BATCH:12,} steps: a peak of {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:,} KiB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--memory", action="store_true", help="on Linux, watch the memory over 100 million steps")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    (memory if parser.parse_args().memory else speeds)()
