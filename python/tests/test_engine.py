import functools
import itertools
import json
import os
import queue
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest
import sumito
from sumito import Limit, Position, Score

WIN_IN_ONE = "5/6/7/8/1ss3SSs/8/7/6/5 5 0 b 0 1"
EXAMPLES = Path(__file__).parent.parent / "examples"
SUMITO = os.environ["SUMITO"]


@pytest.fixture
def engine():
    with sumito.Engine() as running:
        yield running


def test_rules_come_from_the_engine(engine):
    assert engine.name.startswith("Sumito ")
    assert (len(engine.legal_moves("standard")), len(engine.legal_moves(Position("Belgian Daisy")))) == (44, 52)
    won = Position(WIN_IN_ONE).play("e7e8")
    assert (engine.outcome(WIN_IN_ONE), engine.outcome(won)) == (None, sumito.Outcome("black", "ejections"))
    assert engine.fen(won) == "5/6/7/8/1ss4SS/8/7/6/5 6 0 w 0 1"
    assert engine.play(won, Limit(depth=1)).move is None


def test_enumerate_agrees_with_the_command_line(engine):
    printed = subprocess.check_output([SUMITO, "moves", "--position", WIN_IN_ONE, "--json"], text=True)
    expected = [json.loads(line) for line in printed.splitlines()]
    for row in expected:
        row.update(score=Score(**row["score"]), marbles=tuple(row["marbles"]), pushed=tuple(row["pushed"]))
    moves = engine.enumerate(WIN_IN_ONE)
    assert moves == [sumito.MoveInfo(**row) for row in expected]
    assert engine.evaluate(moves[1].fen) == -moves[1].score.cp


def test_searches(engine):
    assert engine.play(WIN_IN_ONE, Limit(black_clock=1, white_clock=1)).move == "e7e8"
    analysis = engine.analyse("belgian", Limit(depth=4), multipv=3)
    assert (len(analysis.lines), analysis.depth) == (3, 4)
    only = engine.analyse("belgian", Limit(time=0.01), root_moves=["b1c1", "b2c2"])
    assert len(only.lines) == 1 and only.best_move in ("b1c1", "b2c2")
    assert Score(mate=1).value() > Score(mate=2).value() > Score(cp=5).value() > Score(mate=-2).value()


def test_wdl_comes_with_its_option(engine):
    assert engine.analyse("belgian", Limit(depth=2)).wdl is None
    engine.configure({"UCI_ShowWDL": True})
    assert engine.analyse(WIN_IN_ONE, Limit(depth=2)).wdl == sumito.Wdl(win=1000, draw=0, loss=0)
    engine.configure({"UCI_AnalyseMode": True})
    engine.new_game()
    analysis = engine.analyse("belgian", Limit(depth=3), multipv=2)
    assert [sum(line.wdl) for line in analysis.lines] == [1000, 1000]
    assert [*sumito.analyse_many(["belgian"], Limit(depth=3), multipv=2, options={"UCI_ShowWDL": True})] == [analysis]


def test_actions_number_the_legal_moves(engine):
    actions = engine.actions("belgian")
    assert actions == {move.move: move.action for move in engine.enumerate("belgian")} and len(actions) == 52
    assert engine.actions(Position(WIN_IN_ONE).play("e7e8")) == {}


def test_another_engine_need_give_only_its_best_move(engine):
    with sumito.Engine([sys.executable, str(EXAMPLES / "bot.py")], timeout=60) as terse:
        assert terse.play(WIN_IN_ONE, Limit(black_clock=60, black_delay=2)).move == "e7e8"


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
def test_a_caught_ctrl_c_leaves_the_engine_usable():
    script = """
        import os, signal, threading, time, sumito
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with sumito.Engine(timeout=60) as engine:
            read_line = engine._connection.process.read_line

            def press_and_read():
                engine._connection.process.read_line = read_line
                os.killpg(0, signal.SIGINT)
                time.sleep(60)

            for wait in press_and_read, lambda: engine.analyse("belgian", sumito.Limit(depth=99)):
                try:
                    engine._connection.process.read_line = press_and_read
                    wait()
                except KeyboardInterrupt:
                    print(len(engine.legal_moves("standard")))
    """
    printed = subprocess.check_output([sys.executable, "-c", textwrap.dedent(script)], start_new_session=True)
    assert printed.split() == [b"44", b"44"]
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])


def test_a_dropped_engine_ends():
    engine = sumito.Engine()
    child = psutil.Process(engine._connection.process.child.pid)
    del engine
    child.wait(60)
    assert not child.is_running()


@pytest.mark.skipif(sys.platform == "win32", reason="it forks")
def test_a_forked_copy_does_not_end_the_engine():
    script = """
        import os, sumito
        engine = sumito.Engine(timeout=60)
        if os.fork() == 0:
            del engine
            os._exit(0)
        os.wait()
        print(len(engine.legal_moves("standard")))
    """
    assert subprocess.check_output([sys.executable, "-c", textwrap.dedent(script)]).strip() == b"44"


@pytest.mark.skipif(sys.platform == "win32", reason="it forks")
def test_forked_processes_get_their_own_answers_with_the_same_options():
    script = """
        import multiprocessing, sumito
        engine = sumito.Engine(options={"Notation": "nacre"}, timeout=60)
        stream = sumito.analyse_many(["standard"] * 2, sumito.Limit(depth=1))
        next(stream)

        def legal_moves(layout):
            return engine.legal_moves(layout)

        def next_result(_):
            try:
                next(stream)
            except sumito.EngineTerminatedError as error:
                return str(error)

        layouts = sumito.LAYOUTS * 10
        with multiprocessing.get_context("fork").Pool(3) as pool:
            answers = pool.map(legal_moves, layouts, chunksize=1)
            assert "forked" in pool.apply(next_result, [0])
        assert answers == [sumito.Board(layout, notation="nacre").legal_moves for layout in layouts]
        assert legal_moves(layouts[0]) == answers[0] and next(stream).depth == 1
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(script)], check=True, timeout=120)


def test_a_boards_own_rules_hold_for_its_call_only(engine):
    short = sumito.Board(Position(WIN_IN_ONE).play("e7f7"), rules=sumito.Rules(max_plies=1, at_max_plies="lead"))
    assert engine.outcome(short) == short.outcome() == sumito.Outcome("black", "maxplies")
    assert engine.outcome(short.position()) is None
    engine.outcome(short)
    engine.configure({"max plies": 1})
    assert engine.outcome(sumito.Board(short.position(), rules=sumito.Rules(max_plies=0))) is None
    assert engine.outcome(sumito.Board(short.position())) == sumito.Outcome(None, "maxplies")
    for command in None, SUMITO:
        over, goes_on = sumito.analyse_many([short, short.position()], Limit(depth=1), jobs=1, command=command)
        assert (over.score, over.best_move) == (Score(mate=0), None) and goes_on.best_move
    with sumito.Engine([sys.executable, str(EXAMPLES / "bot.py")], timeout=60) as other:
        with pytest.raises(sumito.EngineError, match="needs the option NoMoves"):
            other.play(short, Limit(depth=1))
        assert other.play(WIN_IN_ONE, Limit(depth=1)).move == "e7e8"


def test_no_root_moves_is_an_error(engine):
    for search in functools.partial(engine.analyse, "belgian"), sumito.Board("belgian").search:
        assert search(Limit(depth=1), root_moves="b1c1").best_move == "b1c1"
        for empty in [], iter(()), "":
            with pytest.raises(ValueError, match="root_moves is empty"):
                search(Limit(depth=1), root_moves=empty)


def test_errors_are_exceptions_and_the_engine_goes_on(engine):
    with pytest.raises(sumito.EngineError, match="move 2, e5e6: the side to move has no marble on e5"):
        engine.analyse(Position().play("a1b2", "e5e6"), Limit(depth=1))
    with pytest.raises(sumito.EngineError, match="unknown option"):
        engine.configure({"Hsah": 1})
    with pytest.raises(ValueError, match="line break"):
        engine.legal_moves("standard\nquit")
    assert len(engine.legal_moves("standard")) == 44


def test_a_time_out_ends_the_engine(engine):
    with pytest.raises(sumito.EngineTimeoutError):
        engine.analyse("belgian", Limit(depth=99), timeout=0.1)
    with pytest.raises(sumito.EngineTerminatedError):
        engine.legal_moves("standard")


def test_a_missing_or_dying_engine_is_reported():
    with pytest.raises(sumito.EngineTerminatedError, match="cannot start"):
        sumito.Engine("/no/such/engine")
    with pytest.raises(sumito.EngineTerminatedError, match="status 3"):
        sumito.Engine([sys.executable, "-c", "exit(3)"])


@pytest.fixture(params=[None, SUMITO], ids=["threads", "subprocesses"])
def analyse_many(request):
    return functools.partial(sumito.analyse_many, command=request.param)


def test_a_batch_keeps_its_order_and_its_errors(engine, analyse_many):
    results = list(analyse_many(["belgian", "", "fen", "5/6", WIN_IN_ONE], Limit(nodes=2000), jobs=2))
    engine.configure({"UCI_AnalyseMode": True})
    assert results[0] == engine.analyse("belgian", Limit(nodes=2000))
    assert [type(result) for result in results[1:4]] == [sumito.EngineError] * 3
    assert (len(results), results[4].score) == (5, Score(mate=1))
    assert list(analyse_many([], Limit(depth=1))) == []


@pytest.mark.parametrize("limit", [Limit(depth=2), Limit(mate=2), Limit(black_clock=0.1, white_clock=0.1)])
def test_a_batch_takes_any_position_and_limit(limit, analyse_many):
    repeated = Position("standard", ("c3d3", "g5f5", "d3c3", "f5g5") * 2)
    won = Position(WIN_IN_ONE).play("e7e8")
    bad = ["standard\nbelgian", "standard\rbelgian", "9" * 5_000_000, "a\ud800", None, Position().play("e5e6")]
    bad.append(Position().play("a1b2\nquit"))
    positions = [WIN_IN_ONE, *bad, Position(WIN_IN_ONE), repeated, won, "5/6/7/8/1ss4SS/8/7/6/5 6 0 w 0 1"]
    first, *errors, second, drawn, lost, lost_as_text = analyse_many(
        positions, limit, jobs=2, options={"UCI_ShowWDL": True, "Level": 1, "Hash": 1}
    )
    assert [type(error) for error in errors] == [sumito.EngineError] * len(bad)
    assert (first.best_move, first.score, second.best_move) == ("e7e8", Score(mate=1), "e7e8")
    assert (drawn.best_move, drawn.score, drawn.wdl) == (None, Score(cp=0), (0, 1000, 0))
    assert lost == lost_as_text and lost.wdl == (0, 0, 1000)


def test_a_batch_searches_a_game_as_a_fresh_engine_does(engine, analyse_many):
    game = Position("belgian").play("a1b2", "i5h5")
    engine.configure({"UCI_AnalyseMode": True, "Notation": "nacre"})
    expected = engine.analyse(game, Limit(nodes=3000), multipv=2)
    results = analyse_many([game] * 5, Limit(nodes=3000), multipv=2, jobs=2, options={"Level": 3, "notation": "nacre"})
    assert list(results) == [expected] * 5


def test_a_closed_batch_leaves_no_engine():
    before = psutil.Process().children()
    results = sumito.analyse_many(itertools.repeat(Position().play("a1b2")), Limit(depth=2), jobs=2, command=SUMITO)
    next(results)
    started = [child for child in psutil.Process().children() if child not in before]
    results.close()
    assert len(started) >= 2 and psutil.wait_procs(started, 60)[1] == []


def test_a_batch_starts_no_subprocess_and_its_threads_stop_at_a_time_out():
    before = psutil.Process().children(), {thread.id for thread in psutil.Process().threads()}
    results = sumito.analyse_many([WIN_IN_ONE, *["belgian"] * 9], Limit(depth=99), jobs=2, timeout=1)
    assert next(results).best_move == "e7e8" and psutil.Process().children() == before[0]
    with pytest.raises(sumito.EngineTimeoutError):
        next(results)
    deadline = time.monotonic() + 60
    while {thread.id for thread in psutil.Process().threads()} - before[1]:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_slow_source_holds_back_no_result():
    source = queue.SimpleQueue()
    results = sumito.analyse_many(iter(source.get, None), Limit(depth=1))
    source.put(WIN_IN_ONE)
    assert next(results).best_move == "e7e8"
    source.put(None)
    assert list(results) == []


def test_a_failing_source_raises_after_its_results():
    def source():
        yield "standard"
        raise KeyError("the source")

    results = sumito.analyse_many(source(), Limit(depth=1))
    assert next(results).depth == 1
    with pytest.raises(KeyError, match="the source"):
        next(results)


def test_a_batch_streams_and_reports_a_bad_option(analyse_many):
    endless = analyse_many(itertools.repeat("standard"), Limit(depth=1))
    assert len(list(itertools.islice(endless, 5000))) == 5000
    endless.close()
    for positions in [], ["standard"], [Position().play("a1b2")]:
        with pytest.raises(sumito.EngineTerminatedError, match="unknown option"):
            list(analyse_many(positions, Limit(depth=1), options={"Hsah": 1}))


def test_the_examples_run(tmp_path):
    def output(name, *arguments, stdin=""):
        return subprocess.check_output([sys.executable, EXAMPLES / name, *arguments], input=stdin, text=True)

    assert output("label.py", stdin=WIN_IN_ONE).splitlines()[1] == f"{WIN_IN_ONE},,1,e7e8"
    bot = f"--engine=cmd={sys.executable},arg={EXAMPLES / 'bot.py'}"
    flags = ["--games=2", "--max-plies=30", "--depth=1", f"--out={tmp_path}"]
    subprocess.check_call([SUMITO, "match", bot, f"{bot},arg=random", *flags])
    engines = json.loads((tmp_path / "summary.json").read_text())["engines"]
    assert [(engine["name"], engine["forfeits"]) for engine in engines] == [("Greedy bot", 0), ("Random mover", 0)]
