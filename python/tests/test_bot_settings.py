"""The bot's settings and clocks, with no connection."""

import random
from pathlib import Path

import pytest
from sumito._bot import challenges, clocks, config
from sumito._bot.messages import Challenge, Clock, TimeControl, Variant


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[challenges]\nmax_games = 0", "`challenges.max_games`"),
        ("[challenges]\nclocks = ['blitz']", "blitz"),
        ("[challenges]\nshortest = 10\nlongest = 5", "`shortest` is more than `longest`"),
        ("[play]\nmove_overhead = nan", "`play.move_overhead`"),
        ("[site]\nurl = 'ftp://127.0.0.1'", "must begin with https://"),
        ("token = 'x'", "unknown field `token`"),
        ("version = 2", "`version`"),
        ("[play\n", "line 1"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, message):
    (tmp_path / "bot.toml").write_text(text)
    with pytest.raises(config.ConfigError, match=message):
        config.load(tmp_path / "bot.toml")


def test_settings_from_windows_are_read(tmp_path):
    (tmp_path / "bot.toml").write_bytes(b"\xef\xbb\xbf[challenges]\r\nmax_games = 3\r\n")
    assert config.load(tmp_path / "bot.toml").challenges.max_games == 3


@pytest.mark.parametrize(
    ("show", "increment", "seconds"),
    [("5+2", 2, 380), ("5 d/2", 2, 380), ("5|0", 0, 300), ("5|30", 30, 1050), ("5+2|30(3x)", 30, 2670)],
)
def test_a_clock_is_as_long_as_the_site_reckons(show, increment, seconds):
    challenge = Challenge("id", Variant("abalone"), True, TimeControl("clock", 300, increment, show))
    settings = [config.ChallengeConfig(shortest=only, longest=only) for only in (seconds - 1, seconds, seconds + 1)]
    assert [challenges.objection(challenge, each) for each in settings] == ["tooSlow", None, "tooFast"]


def test_the_first_players_time_is_blacks():
    limit = clocks.budget(Clock(360_000, delay=2000), "p1", 362, 100, config.Config()).limit
    assert (limit.black_clock, limit.white_clock, limit.black_delay) == pytest.approx((284.7, 22.7, 1.7))
    limit = clocks.budget(Clock(60_000, increment=2000), "p2", 50, 30, config.Config()).limit
    assert (limit.black_clock, limit.white_clock, limit.white_inc) == pytest.approx((9.7, 29.7, 1.7))


def test_an_engine_that_spends_all_that_it_is_told_of_keeps_its_flag():
    chance = random.Random(1)
    for _ in range(2000):
        initial, extra = chance.choice([0, 30_000, 600_000]), chance.choice([1000, 5000, 60_000])
        kinds = [{"increment": extra}, {"delay": extra}, {"byoyomi": extra, "periods": chance.randint(1, 5)}]
        shown = chance.uniform(0.4, 3) * chance.choice([1, 10, 200])
        budget = clocks.budget(Clock(initial, **chance.choice(kinds)), "p1", shown, 1, config.Config())
        assert budget.limit.black_clock + (budget.limit.black_delay or 0) <= shown - 0.299
        assert budget.timeout < shown


def test_the_manual_shows_the_defaults(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/playstrategy.md").read_text()
    (tmp_path / "bot.toml").write_text(manual.split("```toml")[1].split("```")[0])
    assert config.load(tmp_path / "bot.toml") == config.Config()
