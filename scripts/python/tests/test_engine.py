import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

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


def test_a_batch_keeps_its_order_and_its_errors(engine):
    results = list(sumito.analyse_many(["belgian", "", "fen", "5/6", WIN_IN_ONE], Limit(nodes=2000), jobs=2))
    assert results[0] == engine.analyse("belgian", Limit(nodes=2000))
    assert [type(result) for result in results[1:4]] == [sumito.EngineError] * 3
    assert (len(results), results[4].score) == (5, Score(mate=1))
    assert list(sumito.analyse_many([], Limit(depth=1))) == []


def test_a_batch_streams_and_reports_a_bad_option():
    endless = sumito.analyse_many(itertools.repeat("standard"), Limit(depth=1))
    assert len(list(itertools.islice(endless, 3000))) == 3000
    endless.close()
    with pytest.raises(sumito.EngineTerminatedError, match="unknown option"):
        list(sumito.analyse_many(["standard"], Limit(depth=1), options={"Hsah": 1}))


def test_the_examples_run(tmp_path):
    def output(name, *arguments, stdin=""):
        return subprocess.check_output([sys.executable, EXAMPLES / name, *arguments], input=stdin, text=True)

    assert output("label.py", stdin=WIN_IN_ONE).splitlines()[1] == f"{WIN_IN_ONE},,1,e7e8"
    assert output("reinforce.py", "2").count("reward") == 2
    bot = f"--engine=cmd={sys.executable},arg={EXAMPLES / 'bot.py'}"
    flags = ["--games=2", "--max-plies=30", "--depth=1", f"--out={tmp_path}"]
    subprocess.check_call([SUMITO, "match", bot, f"{bot},arg=random", *flags])
    engines = json.loads((tmp_path / "summary.json").read_text())["engines"]
    assert [(engine["name"], engine["forfeits"]) for engine in engines] == [("Greedy bot", 0), ("Random mover", 0)]
