"""`sumito-bot` against the stand-in. Every run goes through `Bot`, which always sets the stand-in's address."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from stand_in import BRONSTEIN, BYOYOMI, CUT, DELAY, FISCHER, SILENCE, TOKEN, StandIn

SUMITO = os.environ["SUMITO"]
MAIN = "from sumito._bot import __main__, clocks; clocks._SLACK_SECONDS = {slack}; __main__.main()"
SCRIPTED_ENGINE = """
import os, sys
for line in sys.stdin:
    word = line.split()[0]
    if word == "uci": print("id name", os.environ.get("PLAYSTRATEGY_TOKEN", "Scripted"), "\\nuciok", flush=True)
    if word == "isready": print("readyok", flush=True)
    if word == "go": print("bestmove", sys.argv[1], flush=True)
"""


class Bot:
    def __init__(self, site, folder, /, *flags, token=TOKEN, slack=5, **tables):
        tables["engine"] = {"depth": 2, "options.Hash": 1} | tables.get("engine", {})
        tables["site"] = {"silence": 30, "pause": site.pause} | tables.get("site", {}) | {"url": site.url}
        lines = [
            f"{table}.{key} = {json.dumps(value)}" for table, keys in tables.items() for key, value in keys.items()
        ]
        (folder / "bot.toml").write_text("\n".join(lines))
        self.log = folder / "log"
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", MAIN.format(slack=slack), "bot.toml", "--verbose", *flags],
                cwd=folder,
                env=os.environ | {"PLAYSTRATEGY_TOKEN": token, "no_proxy": "*"},
                stdout=log,
                stderr=log,
                # A shell's background job would pass on its deafness to Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )

    def wait_until(self, condition):
        deadline = time.monotonic() + 150
        while not condition():
            assert time.monotonic() < deadline and (self.process.poll() is None or condition()), self.log.read_text()
            time.sleep(0.01)

    def saved(self, game):
        path = self.log.parent / "games" / f"{game.id}.apgn"
        self.wait_until(lambda: path.exists() and not path.with_suffix(".playing").exists())
        return path

    def wins(self, game):
        path = self.saved(game)
        assert (game.status, game.winner) == ("variantEnd", game.side)
        last = subprocess.check_output([SUMITO, "convert", path, "--to=fen"], text=True).strip()
        assert last == game.site.rules.fen(game.position)
        assert f'[Result "{"1-0" if game.side == "p1" else "0-1"}"]' in path.read_text()

    def reaches(self, game, plies):
        self.wait_until(lambda: len(game.moves) == plies)

    def exit(self):
        return self.process.wait(150), self.log.read_text()


@pytest.fixture
def site():
    running = StandIn()
    yield running
    running.close()
    assert running.faults == []


@pytest.fixture
def start(site, tmp_path):
    bots = []

    def start(*flags, **settings):
        bots.append(Bot(site, tmp_path, *flags, **settings))
        return bots[-1]

    yield start
    for bot in bots:
        bot.process.kill()
        log = bot.exit()[1]
        assert TOKEN not in log and "Traceback" not in log


def test_it_wins_several_games_at_once_as_both_colours_on_each_clock(site, start):
    clocks = [("p1", FISCHER), ("p2", FISCHER), ("p1", DELAY), ("p2", DELAY), ("p1", BRONSTEIN), ("p2", BYOYOMI)]
    games = [site.challenge(side, clock, holds=[4, 5]) for side, clock in [*clocks, ("p1", None)]]
    extra = site.challenge()
    bot = start(challenges={"max_games": 7, "clocks": ["increment", "delay", "bronstein", "byoyomi", "unlimited"]})
    bot.wait_until(lambda: all(len(game.moves) >= 4 for game in games) and extra.id in site.answers)
    assert site.answers[extra.id] == "later"
    for game in games:
        game.holds.clear()
    for game in games:
        bot.wins(game)
    assert "POST /api/bot/account/upgrade" not in site.requests


def test_it_survives_cut_and_silent_streams_and_failed_requests(site, start):
    game = site.challenge("p1", DELAY, holds=[3, 5, 7, 9])
    bot = start(site={"silence": 2})
    for plies, mishap in (3, CUT), (5, SILENCE):
        bot.reaches(game, plies)
        with site.lock:
            site.tell(game.id, mishap)
            site.tell("events", mishap)
            game.holds.remove(plies)
    bot.wait_until(lambda: site.opened["events"] >= 3)
    bot.reaches(game, 7)
    site.mishaps += ["429", "500", "lost"]
    game.holds.clear()
    bot.wins(game)
    assert site.mishaps == [] and site.opened[game.id] >= 6


def test_it_survives_its_engines_death_and_its_own(site, start):
    game, ends_meanwhile = site.challenge("p2", holds=[4, 8]), site.challenge("p1", holds=[3])
    bot = start()
    bot.reaches(game, 4)
    bot.reaches(ends_meanwhile, 3)
    for engine in psutil.Process(bot.process.pid).children():
        engine.kill()
    game.holds.remove(4)
    bot.reaches(game, 8)
    bot.process.kill()
    assert "the engine failed" in bot.exit()[1]
    with site.lock:
        game.holds.clear()
        ends_meanwhile.end("resign", "p1")
    bot = start()
    bot.wins(game)
    assert '[Termination "resignation"]' in bot.saved(ends_meanwhile).read_text()


def test_a_hung_engine_is_replaced(site, start):
    game = site.challenge("p1", None, holds=[3, 5])
    bot = start(challenges={"clocks": ["unlimited"]}, play={"move_time_without_clock": 0.05}, slack=1)
    bot.reaches(game, 3)
    [engine] = psutil.Process(bot.process.pid).children()
    engine.suspend()
    game.holds.remove(3)
    bot.reaches(game, 5)
    assert not engine.is_running()


def test_any_engine_is_spelt_for_the_site_and_no_illegal_move_is_sent(site, start):
    # Its one move is legal only the first time.
    game = site.challenge("p1", foe='A "n\\n"\n[x]')
    bot = start(engine={"command": [sys.executable, "-c", SCRIPTED_ENGINE, "A1-B2"]})
    path = bot.saved(game)
    assert (game.moves[0], len(game.moves), game.status) == ("a1d4", 2, "resign")
    again = subprocess.check_output([SUMITO, "convert", path, "--to=apgn"], text=True)
    for tag in '[Black "Marbles"]', r'[White "A \"n\\n\" [x]"]', '[Date "2026.07.01"]', '[TimeControl "120+1"]':
        assert tag in again
    assert "plays with Scripted" in bot.log.read_text()


@pytest.mark.parametrize(("threshold", "status"), [(-10_000, "started"), (10_000, "draw")])
def test_draw_offers_are_answered_by_the_score(site, start, threshold, status):
    waiting, moving = site.challenge("p1", holds=[3]), site.challenge("p2", holds=[4, 6])
    bot = start(play={"accept_draw_at": threshold})
    bot.reaches(waiting, 3)
    bot.reaches(moving, 4)
    with site.lock:
        waiting.tell({"type": "chatLine", "room": "player", "username": "Ann", "text": "draw\u2028?"})
        waiting.offer_draw()
        moving.offers.add("p1")
        moving.holds.remove(4)
    bot.wait_until(lambda: all(game.status == "draw" or not game.offers for game in (waiting, moving)))
    assert (waiting.status, moving.status, site.opened[waiting.id]) == (status, status, 1)
    assert status == "started" or '[Result "1/2-1/2"]' in bot.saved(moving).read_text()


def test_a_move_that_comes_before_the_snapshot_is_kept(site, start):
    game = site.challenge("p2", holds=[0, 2])
    game.race = "early"
    start().reaches(game, 2)
    assert site.opened[game.id] == 1


def test_a_lost_move_is_found_by_opening_the_stream_again(site, start):
    game = site.challenge("p2", holds=[0, 2])
    game.race = "lost"
    start(site={"silence": 1}).reaches(game, 2)


@pytest.mark.parametrize("is_withdrawn", [False, True])
def test_a_yes_never_makes_an_offer(site, start, is_withdrawn):
    game = site.challenge("p1", holds=[3, 5])
    bot = start(play={"accept_draw_at": 10_000})
    bot.reaches(game, 3)
    with site.lock:
        # The bot is still to see the foe's move when the foe withdraws its offer, or first makes one.
        game.offers = {"p2"} if is_withdrawn else set()
        game.holds.remove(3)
        game.tick()
        game.offers ^= {"p2"}
    bot.reaches(game, 5)
    game.holds.clear()
    bot.wins(game)


def test_a_foe_who_is_out_of_time_loses(site, start):
    game = site.challenge("p1", holds=[3])
    bot = start()
    bot.reaches(game, 3)
    game.banks["p2"] = 0
    saved = bot.saved(game).read_text()
    assert '[Result "1-0"]' in saved and '[Termination "time forfeit"]' in saved


@pytest.mark.parametrize("action", ["abort", "resign"])
def test_a_refused_request_is_sent_once_and_frees_the_games_place(site, start, action):
    game = site.challenge("p2", holds=[0] if action == "abort" else [])
    game.refused = {action}
    engine = {"command": [sys.executable, "-c", SCRIPTED_ENGINE, "e5e6"]}
    bot = start(engine=engine, play={"absent_after": 0.1}, challenges={"max_games": 1}, site={"silence": 1})
    bot.wait_until(lambda: site.opened[game.id] >= 2 and f"POST /api/bot/game/{game.id}/{action}" in site.requests)
    following = site.challenge("p1")
    bot.wait_until(lambda: following.status != "started" or site.answers.get(following.id) == "later")
    assert site.answers[following.id] == "accept"
    assert site.requests.count(f"POST /api/bot/game/{game.id}/{action}") == 1


def test_an_absent_foe_holds_up_no_other_game(site, start):
    never_came = site.challenge("p2", foe=None, holds=[0])
    bot = start(play={"absent_after": 0.3}, challenges={"max_games": 1, "clocks": ["increment", "unlimited"]})
    bot.wait_until(lambda: f"{never_came.id} is over" in bot.log.read_text())
    assert never_came.status == "aborted"

    def is_accepted(game):
        bot.wait_until(lambda: game.id in site.answers)
        return site.answers[game.id] == "accept"

    # A place is free a moment after its game's last line.
    while not is_accepted(walked_off := site.challenge("p1", None, holds=[3])):
        pass
    bot.reaches(walked_off, 3)
    bot.wait_until(lambda: is_accepted(site.challenge(holds=[3])))
    walked_off.holds.clear()
    bot.wins(walked_off)


def test_challenges_are_declined_with_a_reason(site, start):
    cases = {
        "variant": {"variant": {"key": "grandabalone"}},
        "generic": {"foe": "Troll"},
        "noAnon": {"foe": None},
        "noBot": {"challenger": {"id": "rival", "title": "BOT"}},
        "rated": {"rated": False},
        "timeControl": {"clock": BRONSTEIN},
        "tooFast": {"clock": FISCHER | {"initial": 10_000}},
        "tooSlow": {"clock": DELAY | {"initial": 7_200_000}},
    }
    site.challenge(challenger={"id": "marbles"})
    site.challenge(id="../x")
    expected = {site.challenge(**changes).id: reason for reason, changes in cases.items()}
    settings = {"block": ["TROLL"], "players": ["people"], "modes": ["rated"], "clocks": ["increment", "delay"]}
    start(challenges=settings).wait_until(lambda: len(site.answers) == len(cases))
    assert site.answers == expected


def test_ctrl_c_finishes_the_games_first(site, start):
    game = site.challenge(holds=[3])
    bot = start()
    bot.reaches(game, 3)
    bot.process.send_signal(signal.SIGINT)
    bot.wait_until(lambda: "no more challenges" in bot.log.read_text())
    late = site.challenge()
    bot.wait_until(lambda: site.answers.get(late.id) == "later")
    game.holds.clear()
    assert bot.exit()[0] == 0
    bot.wins(game)


def test_an_account_is_upgraded_only_when_asked(site, start):
    site.title = None
    status, log = start().exit()
    assert (status, site.title) == (1, None) and "--upgrade" in log
    assert (start("--upgrade").exit()[0], site.title) == (0, "BOT")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"token": ""}, "set PLAYSTRATEGY_TOKEN"),
        ({"token": f"{TOKEN}\nx"}, "a character that no token has"),
        ({"token": f"{TOKEN}x"}, "refused the token"),
        ({"engine": {"command": "/no/such/engine"}}, "cannot start"),
        ({"engine": {"options.Hsah": 1}}, "unknown option"),
        ({"challenges": {"max_game": 1}}, "unknown field `max_game` - at `challenges`"),
    ],
)
def test_a_fault_of_the_set_up_is_one_line(start, settings, message):
    status, log = start(**settings).exit()
    assert status == 1 and message in log and log.count("\n") == 1
