import io
import os
import signal
import subprocess
import threading

import pandas as pd
import polars as pl
import pytest
import sumito
from sumito import Limit, analyse_columns

FENS = ["belgian-daisy", "5/6/7/8/1ss3SSs/8/7/6/5 5 0 b", "5/6/7/8/1ss4SS/8/7/6/5 6 0 w"]
GAMES = '[Variant "belgian"] 1. a1b2 i5h5 0-1\n[Variant "german"] 1. b1c2 *\n'


@pytest.mark.parametrize(
    ("flags", "arguments"), [([], {}), (["--multipv=3"], {"multipv": 3}), (["--every-move"], {"every_move": True})]
)
@pytest.mark.parametrize("has_games", [False, True])
def test_the_columns_are_the_commands_table(flags, arguments, has_games):
    text = GAMES if has_games else "\n".join(FENS)
    command = [os.environ["SUMITO"], "analyze", "-", "--to=csv", "--nodes=300", "--option=UCI_ShowWDL=true", *flags]
    output = subprocess.check_output(command, input=text, text=True)
    table = pd.read_csv(io.StringIO(output), dtype={"cp": float}).drop(columns="error")
    source = sumito.read_games(io.StringIO(text)) if has_games else FENS
    columns = analyse_columns(source, Limit(nodes=300), options={"UCI_ShowWDL": True}, **arguments)
    assert pd.DataFrame(columns).to_csv() == table.to_csv()
    assert pl.DataFrame(columns).shape == table.shape and pl.DataFrame(columns).schema["fen"] == pl.String


def test_a_games_points_are_for_the_side_to_move():
    columns = analyse_columns(sumito.read_games(io.StringIO(GAMES)), Limit(depth=1))
    assert str(columns["game_points"].tolist()) == "[0.0, 1.0, 0.0, nan, nan]"


def test_what_is_wrong_is_named_before_any_search():
    for source, limit, cause in [
        (["standard", "nowhere"], Limit(depth=99), "item 2: unknown layout"),
        ([sumito.Board()], Limit(depth=99), "item 1: expected a FEN or a Game"),
        ("standard", Limit(depth=99), "expected many"),
        (FENS, Limit(black_clock=1), "not a clock"),
    ]:
        with pytest.raises((TypeError, ValueError), match=cause):
            analyse_columns(source, limit)
    assert pd.DataFrame(analyse_columns([], Limit(depth=1))).shape == (0, 14)


def test_ctrl_c_stops_it(request):
    # A shell starts a background job with Ctrl-C ignored, and then this search would never end.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, previous))
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        analyse_columns(["standard"] * 1000, Limit(depth=99))
