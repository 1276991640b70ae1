import copy
import os
import pickle
import signal
import subprocess
import sys
import textwrap
import threading
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import sumito
from sumito import Board, IllegalMoveError, Limit, Network, Outcome, Position, Rules, symmetry

WIN_IN_ONE = "5/6/7/8/1ss3SSs/8/7/6/5 5 0 b 0 1"
THERE_AND_BACK = ("c3d3", "g5f5", "d3c3", "f5g5")
DATA = Path(__file__).parent / "data"


def test_moves_are_played_and_taken_back():
    board = Board()
    assert (len(board.legal_moves), board.turn, board.marble_at("c3"), board.marble_at("E5")) == (
        44,
        "black",
        "black",
        None,
    )
    board.push("C3-D6")
    assert (board.move_stack, board.turn, board.ply(), board.result()) == (["c3c5d4"], "white", 1, "*")
    twin = board.copy()
    assert (board.pop(), board, twin.ply()) == ("c3c5d4", Board("standard"), 1)
    with pytest.raises(IndexError, match="no move to take back"):
        board.pop()
    assert all(Board(name).legal_moves for name in sumito.LAYOUTS)


def test_each_notation_is_written():
    for notation, text in ("abapro", "c2c3"), ("nacre", "c2c5"), ("playstrategy", "c2c7"):
        board = Board("5/6/7/8/9/8/1SSSss1/6/5", notation=notation)
        assert text in board.legal_moves and board.move_of(board.action_of("c2c3")) == text
    assert "c2c6" in Board("5/6/7/8/9/8/1SSSs2/6/5", notation="playstrategy").legal_moves


def test_outcomes():
    won = Board(Position(WIN_IN_ONE).play("e7e8"))
    assert (won.outcome(), won.result(), won.scores, won.legal_moves) == (
        Outcome("black", "ejections"),
        "1-0",
        (6, 0),
        [],
    )
    repeated = Position("standard", THERE_AND_BACK * 2)
    assert (Board(repeated).outcome(), Board(repeated).key()) == (Outcome(None, "repetition"), Board().key())
    assert not Board(repeated, rules=Rules(repetition="none")).is_game_over()


@pytest.mark.parametrize("move", ["e5e6", "a1", "", "z9z8", "a1b2 i5h5", "9" * 1_000_000])
def test_an_illegal_move_changes_nothing(move):
    board = Board()
    with pytest.raises(IllegalMoveError) as raised:
        board.push(move)
    assert board == Board() and not board.is_legal(move) and len(str(raised.value)) < 400


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Board("5/6"), ValueError, "rows"),
        (lambda: Board(7), TypeError, "start must be a str"),
        (lambda: Board(notation="san"), ValueError, "expected abapro"),
        (lambda: Board(rules={}), TypeError, "rules must be a Rules"),
        (lambda: Rules(max_plies=-1), ValueError, "max_plies must be from 0"),
        (lambda: Rules(no_moves="win"), ValueError, "expected one of loss, draw"),
        (lambda: Board().push(5), TypeError, "int"),
        (lambda: Board().push_action(-1), IllegalMoveError, "action -1"),
        (lambda: Board().push_action(1734), IllegalMoveError, "action 1734"),
        (lambda: Board().marble_at("a9"), ValueError, "not a cell"),
        (lambda: Board().transformed(12), ValueError, "symmetry must be from 0 to 11"),
        (lambda: Board().search(0.1), TypeError, "limit must be a Limit"),
        (lambda: Board().search(Limit(depth=-1)), ValueError, "depth must not be negative"),
        (lambda: Board().search(Limit(depth=1), level=11), ValueError, "level must be from 1 to 10"),
        (lambda: Board().search(Limit(depth=1), root_moves=["e5e6"]), IllegalMoveError, "e5e6"),
        (lambda: Board().evaluate("classic"), TypeError, "network must be a Network"),
        (lambda: Network(__file__), ValueError, "network"),
        (lambda: Network("/no/such/file"), FileNotFoundError, "no/such"),
        (lambda: Network().evaluate(["standard", "5/6"]), ValueError, "position 1"),
        (lambda: symmetry.transform_planes(np.zeros(81), 1), ValueError, "shape"),
        (lambda: symmetry.transform_policy(np.zeros(81), 1), ValueError, "shape"),
    ],
)
def test_a_wrong_argument_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_pickle_or_a_copy_keeps_the_history_and_the_settings():
    board = Board(Position("standard", THERE_AND_BACK * 2), rules=Rules(max_plies=50), notation="nacre")
    board.note = "mine"
    released = pickle.loads((DATA / "board-1.pickle").read_bytes())
    for twin in pickle.loads(pickle.dumps(board)), copy.deepcopy(board), copy.copy(board), released:
        assert (twin.position(), twin.rules, twin.notation, twin.note) == (
            board.position(),
            board.rules,
            "nacre",
            "mine",
        )
        assert twin.outcome().reason == "repetition" and twin.pop() and board.ply() == 8


def test_pictures():
    board = Board("belgian")
    assert ElementTree.fromstring(board._repr_svg_()).tag.endswith("svg") and board.svg() != Board().svg()
    assert str(board).splitlines()[0].split() == ["i", "O", "O", ".", "X", "X"]
    assert eval(repr(board)) == board


@pytest.mark.parametrize("limit", [Limit(depth=5), Limit(nodes=3000), Limit(mate=2)])
def test_a_search_is_the_protocols(limit):
    board = Board(Position("belgian").play("a1b2", "i5h5"), notation="nacre")
    with sumito.Engine(options={"UCI_ShowWDL": True, "Notation": "nacre"}) as engine:
        expected = engine.analyse(board, limit, multipv=2)
        engine.configure({"UCI_AnalyseMode": True})
        engine.new_game()
        label = engine.analyse(board, limit, multipv=2).score
    assert board.search(limit, multipv=2) == board.search(limit, multipv=2) == expected
    assert next(sumito.analyse_many([board], limit, multipv=2)).score == label


def test_a_search_takes_its_settings():
    assert Board(WIN_IN_ONE).search(Limit(black_clock=1, black_delay=0.1), threads=2).score == sumito.Score(mate=1)
    assert Board().search(Limit(time=0.01), root_moves=["a1b1"], hash_size=1).best_move == "a1b1"
    assert Board(Position(WIN_IN_ONE).play("e7e8")).search(Limit(depth=3)).best_move is None
    weak = [Board().search(Limit(depth=9), level=1, seed=seed).best_move for seed in [*range(1, 20), 1]]
    assert len(set(weak)) > 1 and weak[0] == weak[-1]
    short = Board("5/6/7/8/1ss3SS1/8/7/6/5 1 0 b", rules=Rules(max_plies=1, at_max_plies="lead"))
    assert short.search(Limit(depth=3)).score == sumito.Score(mate=1)


def test_networks(tmp_path):
    path = Path(__file__).parents[2] / "src/eval/sumito.nnue"
    board, classic = Board("belgian"), Network("classic")
    with sumito.Engine(options={"EvalFile": "classic"}) as engine:
        assert board.evaluate(classic) == engine.evaluate(board) != board.evaluate()
        assert board.search(Limit(depth=3), network=classic).pv == engine.analyse(board, Limit(depth=3)).pv
    for network in Network(path), pickle.loads(pickle.dumps(Network(str(path)))):
        assert network.evaluate(["belgian", "star"]).tolist() == [board.evaluate(), Board("star").evaluate()]
    policy = board.policy()
    assert policy.keys() == set(board.legal_moves) and list(policy.values()) == sorted(policy.values(), reverse=True)
    assert sum(policy.values()) == pytest.approx(1, abs=1e-4)


def run(script):
    return subprocess.check_output([sys.executable, "-c", textwrap.dedent(script)], text=True, timeout=300).strip()


def test_ctrl_c_stops_a_search_while_other_threads_run():
    # The timer's thread can press Ctrl-C only if the search has let go of the GIL.
    script = """
        import signal, threading, sumito
        signal.signal(signal.SIGINT, signal.default_int_handler)
        board = sumito.Board("belgian")
        try:
            threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
            board.search(sumito.Limit(depth=99), threads=2)
        except KeyboardInterrupt:
            print(board.search(sumito.Limit(depth=2)).depth)
    """
    assert run(script) == "2"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_a_fork_can_search_on_threads():
    script = """
        import os, sumito
        search = lambda: sumito.Board().search(sumito.Limit(depth=8), threads=2).depth
        search()
        if os.fork() == 0:
            os._exit(search())
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert int(run(script)) >= 8


def test_threads_search_side_by_side():
    board, results = Board("belgian"), []
    threads = [threading.Thread(target=lambda: results.append(board.search(Limit(nodes=20_000)))) for _ in range(3)]
    [thread.start() for thread in threads], [thread.join() for thread in threads]
    assert results == [board.search(Limit(nodes=20_000))] * 3


def test_a_panic_is_an_exception():
    with pytest.raises(BaseException, match="on purpose"):
        sumito._native.panic_on_purpose()


def test_symmetries_agree_on_cells_actions_and_planes():
    board = Board(Position("belgian").play("a1b2", "i5h5", "a2b3", "i6h6", "c2c3"))
    images = [board.transformed(index) for index in range(symmetry.COUNT)]
    assert len({image.fen() for image in images}) == 12 and images[0] == board
    for index, image in enumerate(images):
        assert image.transformed(symmetry.INVERSES[index]).position() == board.position()
        assert sorted(symmetry.ACTIONS[index]) == list(range(sumito.ACTION_COUNT))
        assert sorted(symmetry.ACTIONS[index, board.legal_actions]) == sorted(image.legal_actions)
        moved = [image.marble_at(sumito.CELLS[cell]) for cell in symmetry.CELLS[index]]
        assert moved == [board.marble_at(cell) for cell in sumito.CELLS]
        assert (symmetry.transform_planes(board.observe()[None], index) == image.observe()).all()
        assert (symmetry.transform_policy(board.legal_mask(), index) == image.legal_mask()).all()
    east = sumito.CELLS.index("e6")
    assert [sumito.CELLS[symmetry.CELLS[index, east]] for index in (1, 2, 6, 7)] == ["f6", "f5", "f5", "e4"]


def test_a_board_describes_its_moves_as_the_engine_does():
    with sumito.Engine(options={"Notation": "nacre"}) as engine:
        for start in "belgian", WIN_IN_ONE, Position(WIN_IN_ONE).play("e7e8"):
            board = Board(start, notation="nacre", rules=Rules(max_plies=1))
            assert board.enumerate() == engine.enumerate(board)


def test_a_board_proves_wins():
    win_in_two = "4s/6/7/8/9/8/7/SS4/sS1S1 5 0 b"
    printed = subprocess.check_output([os.environ["SUMITO"], "solve", "--position", win_in_two], text=True).split()
    assert Board(win_in_two).solve() == sumito.Solution(2, tuple(printed[2:])) and printed[:2] == ["win", "2"]
    assert Board(win_in_two).solve(1) is None and Board(WIN_IN_ONE).solve() == sumito.Solution(1, ("e7e8",))


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a timer's signal")
def test_a_signal_stops_a_proof():
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    with pytest.raises(KeyboardInterrupt):
        Board("ss1SS/sssSSS/1ss1SS1/8/9/8/1SS1ss1/SSSsss/SS1ss 4 4 b").solve(32)
    signal.signal(signal.SIGALRM, previous)


def test_a_picture_has_an_arrow_on_each_marble_of_the_given_moves():
    board = Board("belgian")
    counts = [
        board.svg(arrows).count("<polygon") - board.svg().count("<polygon") for arrows in ("a1b2", ["a1b2", "c2d2"])
    ]
    assert counts == [3, 4]
    with pytest.raises(sumito.IllegalMoveError):
        board.svg(["e5e6"])
