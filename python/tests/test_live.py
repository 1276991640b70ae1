"""Searches that run while the caller goes on, and scores."""

import pickle
import sys
import threading

import pytest
import sumito
from sumito import Board, Limit, Position, Score

SCRIPTED_ENGINE = """
import sys
for line in sys.stdin:
    if line.startswith("uci"): print("uciok", flush=True)
    if line.startswith("go"):
        print("info depth 1 score cp 5 pv a1b2\\ninfo depth 2 score cp 900 upperbound\\nbestmove a1b2", flush=True)
"""


@pytest.fixture
def engine():
    with sumito.Engine(timeout=60) as running:
        yield running


def test_lines_come_as_they_are_found_and_end_as_analyse_does(engine):
    with engine.analysis("belgian", Limit(depth=4), multipv=2) as analysis:
        lines = list(analysis)
    assert [(line.depth, line.rank) for line in lines] == [(depth, rank) for depth in (1, 2, 3, 4) for rank in (1, 2)]
    assert list(analysis) == [] and analysis.latest == analysis.wait() and analysis.wait().lines == tuple(lines[-2:])
    engine.new_game()
    assert engine.analyse("belgian", Limit(depth=4), multipv=2) == analysis.wait()
    assert len(engine.analyse("belgian", Limit(depth=1)).lines) == 1


@pytest.mark.parametrize("way", ["break", "stop", "another thread", "another call"])
def test_an_endless_analysis_can_be_stopped(engine, way):
    ways = {
        "stop": lambda: analysis.stop(),
        "another thread": lambda: threading.Thread(target=analysis.stop).start(),
        "another call": lambda: engine.fen("alien"),
    }
    with engine.analysis("belgian", root_moves=["b1c1"]) as analysis:
        for line in analysis:
            if line.depth == 3 and way == "break":
                break
            if line.depth == 3:
                ways[way]()
    assert analysis.wait().depth >= 3 and analysis.wait().best_move == "b1c1"
    analysis.stop()
    assert engine.analyse("standard", Limit(depth=6)).depth == 6


def test_an_analysis_raises_what_goes_wrong(engine):
    with pytest.raises(sumito.EngineError, match="no marble on e5"):
        list(engine.analysis(Position().play("e5e6")))
    with pytest.raises(sumito.EngineError, match="no marble on e5"), engine.analysis(Position().play("e5e6")):
        pass
    for _ in range(2):
        with pytest.raises(sumito.EngineError, match="MultiPV"):
            engine.analysis("standard", multipv=0)
    analysis = engine.analysis("standard")
    next(iter(analysis))
    engine.close()
    with pytest.raises(sumito.EngineTerminatedError):
        list(analysis)


def test_pondering_makes_the_expected_position_cheaper_to_search(engine):
    def nodes(ponder):
        engine.new_game()
        result = engine.play("belgian", Limit(depth=3), ponder=ponder)
        if ponder:
            next(line for line in engine._connection._live if line.depth > 15)
        return engine.play(Position("belgian").play(*result.analysis.pv[:2]), Limit(depth=14)).analysis.nodes

    # The saving is usually two thirds, but it depends on the moment at which the pondering is stopped.
    assert nodes(True) < nodes(False) * 0.75


def test_a_bound_is_no_score():
    with sumito.Engine([sys.executable, "-c", SCRIPTED_ENGINE], timeout=60) as other:
        assert other.analyse("standard", Limit(depth=2), multipv=1).score == Score(cp=5)


def test_scores_are_ordered_and_negated():
    lost = Score(mate=0)
    rising = [lost, Score(mate=-1), Score(mate=-9), Score(cp=-200_000), Score(cp=0), Score(cp=7), Score(mate=3), -lost]
    assert sorted(reversed(rising)) == rising and [-score for score in rising] == sorted(
        (-s for s in rising), reverse=True
    )
    assert all(score <= score == -(-score) == pickle.loads(pickle.dumps(score)) for score in rising)  # noqa: B002
    assert lost != -lost > lost and (-lost).value() == 100_000
    assert (Score(cp=7).pov("black", "black"), Score(cp=7).pov("white", "black")) == (Score(cp=7), Score(cp=-7))
    with pytest.raises(ValueError, match="black or white"):
        Score(cp=7).pov("w", Board().turn)
    with pytest.raises(TypeError):
        assert Score(cp=7) < 8
