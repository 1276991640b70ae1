import collections
import copy
import pickle
import random
import signal
import sys
import time

import numpy as np
import pytest
import sumito
from sumito import Board, IllegalMoveError, Outcome, Position, Rules, VectorEnv

WIN_IN_ONE = "5/6/7/8/1ss3SSs/8/7/6/5 5 0 b 0 1"
NEARLY_STUCK = "5/6/7/6s1/7sS/6sS/5sS/sssssS/SSSSS 2 1 w 0 1"
STARTS = ["belgian", "the-wall", NEARLY_STUCK, "ss1SS/sssSSS/1ss1SS1/8/9/8/1SS1ss1/SSSsss/SS1ss 5 5 w 0 9"]


def planes_of(fen, occurrences):
    """Worked out from the FEN's text."""
    rows, black, white, turn = fen.split()[:4]
    planes = np.zeros((6, 9, 9), np.uint8)
    own, scores = ("S", [black, white]) if turn == "b" else ("s", [white, black])
    for row, text in enumerate(reversed(rows.split("/"))):
        cells = "".join("." * int(symbol) if symbol.isdigit() else symbol for symbol in text)
        for diagonal, symbol in enumerate(cells, max(row - 4, 0)):
            marbles = [symbol == own, symbol == own.swapcase(), symbol == "."]
            planes[:, row, diagonal] = [*marbles, *map(int, scores), min(occurrences - 1, 2)]
    return planes


def choose(board, chance):
    """Mostly at random, but with enough ejections, returns and blocks that games end in every way."""
    earlier = Board(Position(board.position().start, tuple(board.move_stack[:-3]))).key()

    def appeal(move):
        after = board.copy()
        after.push(move)
        return not after.legal_moves, after.scores != board.scores, after.key() == earlier, chance.random()

    return max(board.legal_moves, key=appeal) if chance.random() < 0.7 else chance.choice(board.legal_moves)


@pytest.mark.parametrize(
    ("rules", "reasons"),
    [
        (Rules(max_plies=40), {"ejections", "nomoves", "repetition", "maxplies"}),
        (Rules("draw", 31, "lead", "none"), {"ejections", "nomoves", "maxplies"}),
    ],
)
def test_the_board_the_batch_and_the_protocol_agree(rules, reasons):
    options = {"NoMoves": rules.no_moves, "MaxPlies": rules.max_plies, "AtMaxPlies": rules.at_max_plies}
    env, chance, ended = VectorEnv(6, STARTS, seed=1, rules=rules, random_plies=0), random.Random(1), set()
    boards = [Board(fen, rules=rules) for fen in env.fens()]
    counts = [collections.Counter([board.key()]) for board in boards]
    with sumito.Engine(options=options | {"Repetition": rules.repetition}, timeout=60) as engine:
        for _ in range(200):
            mask, planes, scores, policy = env.legal_mask(), env.observe(), env.evaluate(), env.policy()
            legal, chances = env.legal_policy()
            assert ((legal >= 0).sum(1) == mask.sum(1)).all() and legal.shape[1] == mask.sum(1).max()
            assert (np.take_along_axis(policy, legal, 1) * (legal >= 0) == chances).all()
            assert chances.sum(1) == pytest.approx(1, abs=1e-4)
            assert env.fens() == [board.fen() for board in boards] == [engine.fen(board) for board in boards]
            assert env.plies().tolist() == [board.ply() for board in boards]
            assert env.turns().tolist() == [board.turn == "white" for board in boards]
            for nth, board in enumerate(boards):
                actions = engine.actions(board)
                assert actions == dict(zip(board.legal_moves, board.legal_actions, strict=True))
                assert np.flatnonzero(mask[nth]).tolist() == sorted(actions.values())
                assert (mask[nth] == board.legal_mask()).all() and (planes[nth] == board.observe()).all()
                assert (planes[nth] == planes_of(board.fen(), counts[nth][board.key()])).all()
                assert scores[nth] == board.evaluate() == engine.evaluate(board)
                assert {move: policy[nth, action] for move, action in actions.items()} == board.policy()
                assert not policy[nth, ~mask[nth]].any() and env.board(nth).position() == board.position()
            moves = [choose(board, chance) for board in boards]
            rewards, done = env.step([board.action_of(move) for board, move in zip(boards, moves, strict=True)])
            for nth, (board, move) in enumerate(zip(boards, moves, strict=True)):
                mover = board.turn
                board.push(move)
                outcome = board.outcome()
                assert outcome == engine.outcome(board) == env.outcomes()[nth] and done[nth] == (outcome is not None)
                assert rewards[nth] == {mover: 1, board.turn: -1, None: 0}[outcome and outcome.winner]
                if outcome:
                    ended.add(outcome.reason)
                    boards[nth], counts[nth] = Board(env.fens()[nth], rules=rules), collections.Counter()
                counts[nth][boards[nth].key()] += 1
    assert ended == reasons


def test_a_finished_game_starts_again():
    env, board = VectorEnv(2, WIN_IN_ONE), Board(WIN_IN_ONE)
    rewards, done = env.step(np.array([board.action_of("e7e8"), board.action_of("e7f7")], np.uint16))
    assert (rewards.tolist(), done.tolist(), rewards.dtype, done.dtype) == ([1, 0], [True, False], np.float32, bool)
    assert env.outcomes() == [Outcome("black", "ejections"), None] and env.fens()[0] == WIN_IN_ONE
    env.reset()
    assert (env.fens(), env.outcomes(), len(env)) == ([WIN_IN_ONE] * 2, [None] * 2, 2)


def test_a_starts_moves_count_towards_a_repetition():
    board = Board(Position("standard", ("c3d3", "g5f5", "d3c3", "f5g5", "c3d3", "g5f5", "d3c3")))
    env = VectorEnv(1, board)
    for _ in range(2):
        assert env.step([board.action_of("f5g5")])[1].all() and env.outcomes() == [Outcome(None, "repetition")]


def test_a_seed_decides_everything():
    def play(env):
        for _ in range(30):
            env.step(env.random_actions())
        return env.fens()

    def make(seed):
        return VectorEnv(16, STARTS, seed, rules=Rules(max_plies=24), random_plies=5)

    env = make(7)
    first = play(env)
    env.reset(seed=7)
    assert first == play(env) == play(make(7)) != play(make(8))
    assert play(make(None)) != play(make(None))


def test_random_plies_never_end_a_game():
    env = VectorEnv(200, [WIN_IN_ONE, NEARLY_STUCK], seed=1, rules=Rules(max_plies=9), random_plies=20)
    assert not any(env.board(nth).is_game_over() for nth in range(200)) and env.plies().max() == 8


def test_a_game_with_no_limit_is_drawn_at_the_longest_that_a_board_holds():
    board = Board(Position("standard", ("c3d3", "g5f5", "d3c3", "f5g5") * 25_000))
    last = board.pop()
    env = VectorEnv(1, board, rules=Rules(max_plies=0, repetition="none"))
    assert env.step([board.action_of(last)])[1].all() and env.outcomes() == [Outcome(None, "maxplies")]


@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([2, 1733], IllegalMoveError, "action 1733 is not legal in game 1, at 1s1SS"),
        ([2, -1], IllegalMoveError, "action -1"),
        ([2, 2**40], IllegalMoveError, f"action {2**40}"),
        ([2], ValueError, r"shape \(2,\), and not \(1,\)"),
        ([[2], [2]], ValueError, "shape"),
        (2, ValueError, "shape"),
        ([2.0, 2.0], TypeError, "whole numbers, and not float64"),
        ([True, True], TypeError, "whole numbers"),
        (["a1b2", "a1b2"], TypeError, "whole numbers"),
    ],
)
def test_wrong_actions_change_nothing(actions, error, message):
    env = VectorEnv(2, [Position("belgian").play("b1c1", "i5h5")])
    before = env.fens()
    assert env.legal_mask()[:, 2].all()
    with pytest.raises(error, match=message):
        env.step(actions)
    assert env.fens() == before


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: VectorEnv(0), ValueError, "count must be from 1"),
        (lambda: VectorEnv(10**12), ValueError, "count must be from 1"),
        (lambda: VectorEnv(2.0), TypeError, "count must be a whole number"),
        (lambda: VectorEnv(1, []), ValueError, "at least one start"),
        (lambda: VectorEnv(1, None), TypeError, "a Position or a Board, and not NoneType"),
        (lambda: VectorEnv(1, Position(WIN_IN_ONE).play("e7e8")), ValueError, "already over"),
        (lambda: VectorEnv(1, seed=-1), ValueError, "seed must be from 0"),
        (lambda: VectorEnv(1).board(1), IndexError, "range"),
        (lambda: VectorEnv(2).observe(np.zeros((2, 6, 9, 9))), TypeError, "uint8, and not float64"),
        (lambda: VectorEnv(2).legal_mask(np.zeros((1, 1734), bool)), ValueError, "shape"),
        (lambda: VectorEnv(2).legal_mask(np.zeros((2, 1734), bool, order="F")), ValueError, "contiguous"),
    ],
)
def test_a_wrong_argument_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_arrays_are_filled_in_place_or_are_new():
    env = VectorEnv(3, seed=1, random_plies=9)
    for call in env.legal_mask, env.observe, env.policy:
        fresh = call()
        buffer = np.ones((2, *fresh.shape), fresh.dtype)
        call(out=buffer[1])
        assert (buffer[1] == fresh).all() and buffer[0].all() and not np.shares_memory(fresh, call())
    env.step(np.repeat(env.random_actions(), 2)[::2])


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_its_original_does(duplicate):
    def play(env, steps):
        seen = []
        for _ in range(steps):
            seen += env.outcomes(), env.observe(final=True).tobytes(), env.board(0).position()
            env.step(env.random_actions())
        return seen

    repeating = Position("standard", ("c3d3", "g5f5", "d3c3", "f5g5", "c3d3"))
    env = VectorEnv(20, [repeating, WIN_IN_ONE], seed=1, rules=Rules(max_plies=12), random_plies=1)
    while not any(env.outcomes()):
        play(env, 1)
    assert play(duplicate(env), 30) == play(env, 30)


def test_a_game_that_has_ended_can_show_its_last_position():
    env = VectorEnv(8, ["standard", Position("belgian").play("a1b2")], seed=1, rules=Rules(max_plies=2))
    boards, actions = [env.board(nth) for nth in range(8)], env.random_actions()
    done = env.step(actions)[1]
    for board, action, planes, mask in zip(
        boards, actions, env.observe(final=True), env.legal_mask(final=True), strict=True
    ):
        board.push_action(action)
        assert (planes == board.observe()).all() and (mask == board.legal_mask()).all()
    assert 0 < done.sum() < 8 and ((env.observe() != env.observe(final=True)).any((1, 2, 3)) == done).all()


def test_chosen_games_can_be_reset():
    env = VectorEnv(4)
    for games, plies in (
        ([0, -1], [0, 1, 1, 0]),
        (np.array([False, True, False, False]), [1, 0, 2, 1]),
        ([], [2, 1, 3, 2]),
    ):
        env.step(env.random_actions())
        env.reset(games=games)
        assert env.plies().tolist() == plies
    for wrong in [0, 4], [True], [0.5]:
        with pytest.raises(IndexError):
            env.reset(games=wrong)
    assert env.plies().tolist() == [2, 1, 3, 2]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a timer's signal")
def test_a_signal_stops_a_long_constructor():
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    used = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        VectorEnv(200_000, random_plies=1000)
    signal.signal(signal.SIGALRM, previous)
    # All 200 million plies would take far longer.
    assert time.process_time() - used < 5
