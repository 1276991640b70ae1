"""The names and signatures of release 0.1.0. A program written against them must keep working, so only add here."""

import dataclasses
import inspect
import pkgutil
from importlib.metadata import distribution

import pytest
import sumito

SIGNATURES = {
    "Analysis": "lines, nodes",
    "Engine": "command=None, *, options=None, timeout=10",
    "Engine.__enter__": "self",
    "Engine.__exit__": "self, *exception",
    "Engine.analyse": "self, position, limit, *, multipv=None, root_moves=(), timeout=None",
    "Engine.close": "self",
    "Engine.configure": "self, options",
    "Engine.enumerate": "self, position, limit=None, *, timeout=None",
    "Engine.evaluate": "self, position",
    "Engine.fen": "self, position",
    "Engine.legal_moves": "self, position",
    "Engine.new_game": "self",
    "Engine.outcome": "self, position",
    "Engine.play": "self, position, limit, *, timeout=None",
    "Limit": "time=None, depth=None, nodes=None, mate=None, "
    "black_clock=None, white_clock=None, black_inc=None, white_inc=None",
    "Line": "score, depth, pv",
    "MoveInfo": "move, marbles, direction, kind, pushed, ejected, score, fen, action",
    "Outcome": "winner, reason",
    "PlayResult": "move, analysis",
    "Position": "start='standard', moves=()",
    "Position.play": "self, *moves",
    "Score": "cp=None, mate=None",
    "Score.value": "self, mate_score=100_000",
    "analyse_many": "positions, limit, *, multipv=1, jobs=None, options=None, command=None, timeout=None",
    "cluster.Job": "subcommand, arguments, out, shards, engine=None",
    "cluster.main": "",
    "cluster.run": "job, client, retries=3",
}
RECORDS = ["Analysis", "Limit", "Line", "MoveInfo", "Outcome", "PlayResult", "Position", "Score", "cluster.Job"]
ERRORS = {
    "EngineError": [RuntimeError],
    "EngineTerminatedError": [sumito.EngineError],
    "EngineTimeoutError": [sumito.EngineError, TimeoutError],
}


def find(name):
    return pkgutil.resolve_name(f"sumito.{name}")


def parameters(text):
    return inspect.signature(eval(f"lambda {text}: None")).parameters


def breaks(released, current):
    """The parameters for which a call that was right would now fail, or mean something else."""
    broken = []
    for place, old in enumerate(released.values()):
        new = current.get(old.name)
        is_same = new is not None and (new.kind, new.default) == (old.kind, old.default)
        if not is_same or (old.kind != old.KEYWORD_ONLY and list(current).index(old.name) != place):
            broken.append(old.name)
    return broken + [new.name for new in current.values() if new.name not in released and new.default is new.empty]


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_released_call_still_binds(name):
    assert breaks(parameters(SIGNATURES[name]), inspect.signature(find(name)).parameters) == []


@pytest.mark.parametrize(
    ("current", "broken"),
    [
        ("a, b=1, d=0, *, e=0, c=2", []),
        ("x, b=1, *, c=2", ["a", "x"]),
        ("a, d=0, b=1, *, c=2", ["b"]),
        ("a, *, b=1, c=2", ["b"]),
        ("a, b=1, *, c=3", ["c"]),
        ("a, b=1, *, c=2, d", ["d"]),
    ],
)
def test_the_comparison_sees_each_kind_of_break(current, broken):
    assert breaks(parameters("a, b=1, *, c=2"), parameters(current)) == broken


@pytest.mark.parametrize("name", RECORDS)
def test_a_released_record_is_still_a_frozen_dataclass(name):
    record = find(name)
    assert set(parameters(SIGNATURES[name])) <= {field.name for field in dataclasses.fields(record)}
    assert record.__dataclass_params__.frozen and record.__dataclass_params__.eq


def test_the_other_released_names():
    assert {name for name in SIGNATURES if "." not in name} | {*ERRORS, "ACTION_COUNT"} <= set(sumito.__all__)
    assert all(issubclass(find(name), base) for name, bases in ERRORS.items() for base in bases)
    assert sumito.ACTION_COUNT == 1734
    analysis = sumito.Analysis((sumito.Line(sumito.Score(cp=3), 2, ("a1b2",)),), 10)
    assert (analysis.score.cp, analysis.depth, analysis.pv, analysis.best_move) == (3, 2, ("a1b2",), "a1b2")
    with sumito.Engine(timeout=60) as engine:
        assert engine.timeout == 60 and engine.name.startswith("Sumito")


def test_the_released_script_and_extra():
    package = distribution("sumito")
    assert package.entry_points["sumito-cluster"].load() is find("cluster.main")
    assert "cluster" in package.metadata.get_all("Provides-Extra")
