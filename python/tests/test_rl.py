import copy
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import sumito.rl
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from sumito import Board, Limit, Position, Rules

WIN_IN_ONE = "5/6/7/8/1ss3SSs/8/7/6/5 5 0 b 0 1"


# These are the checker's advice on style, which PettingZoo's own board games are excused from by name.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")
def test_pettingzoos_checks():
    api_test(sumito.rl.env(), num_cycles=1100)
    api_test(sumito.rl.env(start=WIN_IN_ONE, render_mode="ansi"), num_cycles=1100)
    seed_test(lambda: sumito.rl.env(random_plies=3))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", [{}, {"level": 0, "color": "random"}, {"level": 10, "color": "white"}])
def test_gymnasiums_check(settings):
    check_env(gymnasium.make("sumito/Abalone-v0", random_plies=2, **settings).unwrapped)


@pytest.mark.parametrize(
    ("action", "rules", "rewards", "reason", "is_truncated"),
    [
        (Board(WIN_IN_ONE).action_of("e7e8"), Rules(), [1, -1], "ejections", False),
        (0, Rules(), [-1, 1], "illegal", False),
        (Board(WIN_IN_ONE).action_of("e7f7"), Rules(max_plies=1), [0, 0], "maxplies", True),
        (Board(WIN_IN_ONE).action_of("e7f7"), Rules(max_plies=1, at_max_plies="lead"), [1, -1], "maxplies", False),
    ],
)
def test_each_end_of_a_game(action, rules, rewards, reason, is_truncated):
    zoo = sumito.rl.env(start=WIN_IN_ONE, rules=rules)
    zoo.reset()
    zoo.step(action)
    seen = {}
    for agent in zoo.agent_iter():
        seen[agent] = zoo.last()[1:]
        zoo.step(None)
    ends = [(reward, not is_truncated, is_truncated, {"reason": reason}) for reward in rewards]
    assert seen == dict(zip(["black", "white"], ends, strict=True))
    gym = sumito.rl.GymnasiumEnv(WIN_IN_ONE, rules=rules)
    gym.reset()
    *end, info = gym.step(action)[1:]
    assert (*end, info["reason"]) == (*ends[0][:3], reason)
    with pytest.raises(gymnasium.error.ResetNeeded):
        gym.step(action)


def through_pickle(env):
    return pickle.loads(pickle.dumps(env))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle])
@pytest.mark.parametrize("is_zoo", [True, False])
def test_a_copy_goes_on_as_its_original_does(duplicate, is_zoo):
    def play(env, steps):
        boards = []
        for _ in range(steps):
            env.step(env.unwrapped.board.legal_actions[0])
            boards.append(env.unwrapped.board.position())
        return boards

    env = sumito.rl.env(random_plies=4) if is_zoo else gymnasium.make("sumito/Abalone-v0", level=2, random_plies=4)
    env.reset(seed=1)
    [*_, before] = play(env, 2)
    twin = duplicate(env)
    assert twin.unwrapped.board.position() == before
    assert play(twin, 2) == play(env, 2)
    env.reset(), twin.reset()
    assert play(twin, 1) == play(env, 1)


@pytest.mark.parametrize(("version", "plies"), [(1, 0), (2, 1)])
def test_a_stored_pickle_opens(version, plies):
    zoo = pickle.loads((Path(__file__).parent / f"data/pettingzoo-{version}.pickle").read_bytes())
    assert (zoo.board.position().start, len(zoo.board.move_stack)) == (Board("alien").fen(), plies)
    assert zoo.board.rules == Rules(max_plies=50)


def test_a_truncated_game_gives_each_agent_its_last_planes_and_their_moves():
    rules, action = Rules(max_plies=1), Board(WIN_IN_ONE).action_of("e7f7")
    white = Board(Position(WIN_IN_ONE).play("e7f7"))
    black = Board(white.fen().replace(" w ", " b "))
    zoo, gym = sumito.rl.env(start=WIN_IN_ONE, rules=rules), sumito.rl.GymnasiumEnv(WIN_IN_ONE, rules=rules)
    zoo.reset(), gym.reset(), zoo.step(action)
    planes, _, _, is_truncated, info = gym.step(action)
    views = [(planes, info["action_mask"]), zoo.observe("black").values(), zoo.observe("white").values()]
    for (planes, mask), board in zip(views, [black, black, white], strict=True):
        assert is_truncated and (planes == board.observe()).all() and (mask == board.legal_mask()).all()


def test_each_agent_has_its_own_view():
    zoo = sumito.rl.env(start=WIN_IN_ONE)
    zoo.reset()
    black, white = zoo.observe("black"), zoo.observe("white")
    assert (white["observation"] == Board(WIN_IN_ONE.replace(" b ", " w ")).observe()).all()
    assert (black["action_mask"] == Board(WIN_IN_ONE).legal_mask()).all() and not white["action_mask"].any()


def test_the_engine_beats_random_moves_and_a_seed_repeats_it():
    def episode(seed):
        gym = sumito.rl.GymnasiumEnv(level=5, color="white", limit=Limit(nodes=1000))
        chance, is_over = np.random.default_rng(0), False
        planes, info = gym.reset(seed=seed)
        while not is_over:
            assert (planes == gym.board.observe()).all() and (info["action_mask"] == gym.action_masks()).all()
            planes, reward, is_over, _, info = gym.step(chance.choice(np.flatnonzero(info["action_mask"])))
        assert (reward, info["reason"]) == (-1, "ejections")
        return gym.board.move_stack

    assert episode(1) == episode(1) != episode(2)


def test_wrong_settings_and_actions_are_named():
    for settings, message in ({"level": 11}, "level"), ({"color": "red"}, "color"), ({"render_mode": "3d"}, "3d"):
        with pytest.raises(ValueError, match=message):
            sumito.rl.GymnasiumEnv(**settings)
    with pytest.raises(ValueError, match="before the agent can move"):
        sumito.rl.GymnasiumEnv(Position(WIN_IN_ONE), level=10, color="white").reset()
    gym = sumito.rl.GymnasiumEnv()
    gym.reset()
    with pytest.raises(ValueError, match="action must be from 0 to 1,733"):
        gym.step(1734)
    with pytest.raises(TypeError, match="whole number"):
        gym.step("a1b2")
