"""A stand-in for PlayStrategy's Bot API, on loopback. It keeps real clocks, and takes only the site's spelling."""

import collections
import contextlib
import http.server
import itertools
import json
import queue
import random
import threading
import time
import urllib.parse

import sumito

TOKEN = "lip_a5ecretT0ken"
STEPS = {"E": (0, 1), "NE": (1, 1), "NW": (1, 0), "W": (0, -1), "SW": (-1, -1), "SE": (-1, 0)}
FISCHER = {"initial": 120_000, "increment": 1000, "clockType": "fischer"}
DELAY = {"initial": 120_000, "delay": 2000, "clockType": "usdelay"}
BRONSTEIN = {"initial": 120_000, "delay": 2000, "clockType": "bronstein"}
BYOYOMI = {"initial": 0, "increment": 0, "byoyomi": 30_000, "periods": 3, "clockType": "byoyomi"}
CUT, SILENCE = object(), object()


def spelling(move):
    """The site's name for a move, worked out from its cells and not by the engine."""
    up, right = STEPS[move.direction]
    if move.ejected:
        return move.marbles[0] + move.ejected
    cells = move.marbles + move.pushed
    if move.kind == "broadside":
        # How far a cell lies along the move, on a grid whose axes are 120 degrees apart.
        cells = sorted(cells, key=lambda cell: ord(cell[0]) * (2 * up - right) + int(cell[1]) * (2 * right - up))
    return cells[0] + chr(ord(cells[-1][0]) + up) + str(int(cells[-1][1]) + right)


class Game:
    """The foe moves at random and at once, except at the plies in `holds`."""

    def __init__(self, site, name, side, clock, foe="Ann", holds=()):
        self.site, self.id, self.side, self.clock, self.foe, self.holds = site, name, side, clock, foe, set(holds)
        self.moves, self.status, self.winner, self.offers = [], "started", None, set()
        self.position, self.random = sumito.Position("belgian-daisy"), random.Random(name)
        clock = clock or {"initial": 2**31 - 1}
        self.delay = clock.get("delay", 0)
        extra = self.delay * (clock.get("clockType") == "usdelay") + clock.get("byoyomi", 0) * clock.get("periods", 0)
        self.banks = dict.fromkeys(["p1", "p2"], clock["initial"] + extra)
        self.turn_began = time.monotonic()
        self.refused = set()
        self.race = None
        """Makes the foe move while the next stream opens: "lost" before the subscription, or "early" after it."""

    @property
    def mover(self):
        return "p2" if len(self.moves) % 2 else "p1"

    def left(self, side):
        is_running = self.clock and len(self.moves) >= 2 and side == self.mover and self.status == "started"
        return self.banks[side] - (round((time.monotonic() - self.turn_began) * 1000) if is_running else 0)

    def state(self):
        gain = (self.clock or {}).get("increment", self.delay)
        state = {"type": "gameState", "moves": " ".join(self.moves), "activeplayer": self.mover, "status": self.status}
        state |= {"wtime": self.left("p1"), "btime": self.left("p2"), "winc": gain, "binc": gain}
        state |= {"wdraw": "p1" in self.offers, "bdraw": "p2" in self.offers, "abortable": len(self.moves) < 2}
        return state | {"selectedsquares": None} | ({"winner": self.winner} if self.winner else {})

    def full(self):
        bot = {"id": "marbles", "name": "Marbles", "title": "BOT", "rating": 2000}
        foe = {"id": self.foe.lower(), "name": self.foe, "title": None, "rating": 1500} if self.foe else {}
        full = {"type": "gameFull", "id": self.id, "clock": self.clock, "rated": True, "createdAt": 1_782_864_000_000}
        return full | {self.side: bot, other(self.side): foe, "initialFen": "startpos", "state": self.state()}

    def start_event(self):
        return {"type": "gameStart", "game": {"id": self.id, "variant": {"key": "abalone"}, "playerIndex": self.side}}

    def legal(self):
        return {spelling(move): move.move for move in self.site.rules.enumerate(self.position)}

    def play(self, text):
        side, left = self.mover, self.left(self.mover)
        if self.clock and len(self.moves) >= 2:
            period = self.clock.get("byoyomi", 0)
            if left < period * self.clock.get("periods", 0):
                left = -(-left // period) * period
            self.banks[side] = left + self.clock.get("increment", 0) + min(self.delay, max(self.banks[side] - left, 0))
        self.position = self.position.play(self.legal()[text])
        self.moves.append(text)
        self.turn_began = time.monotonic()
        if outcome := self.site.rules.outcome(self.position):
            self.end("variantEnd" if outcome.winner else "draw", {"black": "p1", "white": "p2"}.get(outcome.winner))
        else:
            self.tell(self.state())
        # The site publishes the move first, and does not publish the end of the offer.
        self.offers.discard(other(side))

    def tick(self):
        if self.status == "started" and self.left(self.mover) < 0:
            self.end("outoftime", other(self.mover))
        if self.status == "started" and self.mover != self.side and len(self.moves) not in self.holds:
            self.play(self.random.choice(sorted(self.legal())))

    def end(self, status, winner=None):
        self.status, self.winner = status, winner
        self.tell(self.state())
        self.site.tell("events", {"type": "gameFinish", "game": {"id": self.id}})

    def offer_draw(self):
        self.offers.add(other(self.side))
        self.tell(self.state())

    def tell(self, message):
        self.site.tell(self.id, message)

    def act(self, action, word=None):
        """The bot's request. False if it is refused."""
        self.tick()
        if self.status != "started":
            return False
        if action == "move":
            if self.mover != self.side or word not in self.legal():
                self.site.faults.append(f"{self.id}: {word} after {len(self.moves)} plies")
                return False
            self.play(word)
        elif action == "draw" and word == "yes" and other(self.side) in self.offers:
            self.end("draw")
        elif action == "draw" and word == "yes":
            self.site.faults.append(f"{self.id}: the bot offered a draw")
        elif action == "draw":
            self.offers.clear()
        elif action in self.refused:
            return False
        elif len(self.moves) < 2:
            self.end("aborted")
        elif action == "resign":
            self.end("resign", other(self.side))
        self.tick()
        return action != "abort" or self.status == "aborted"


def other(side):
    return "p2" if side == "p1" else "p1"


class StandIn(http.server.ThreadingHTTPServer):
    def __init__(self, keep_alive=0.1, pause=1.0):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.keep_alive, self.pause, self.title = keep_alive, pause, "BOT"
        self.lock, self.rules = threading.RLock(), sumito.Engine(options={"Hash": 1}, timeout=60)
        self.games, self.challenges, self.answers, self.streams = {}, {}, {}, {}
        self.requests, self.faults, self.opened = [], [], collections.Counter()
        self.mishaps = []
        """What befalls the next moves: "429", "500", or "lost", for one that is played and not answered."""
        self.paused_at, self.numbers = None, itertools.count(1)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def service_actions(self):
        with self.lock:
            for game in self.games.values():
                game.tick()

    def close(self):
        self.shutdown()
        with self.lock:
            for name in self.streams:
                self.tell(name, CUT)
            self.games = {}
            self.rules.close()
        self.server_close()

    def tell(self, stream, message):
        if stream in self.streams:
            self.streams[stream].put(message)

    def challenge(self, side="p1", clock=FISCHER, foe="Ann", holds=(), **changes):
        """`side` is the bot's. Returns the game that would be played."""
        with self.lock:
            name = f"game{next(self.numbers):04}"
            control = {"type": "unlimited"}
            if clock:
                gain = (clock.get("delay") or clock.get("byoyomi") or clock["increment"]) // 1000
                mark = {"fischer": "+", "usdelay": " d/", "bronstein": " d+", "byoyomi": "|"}[clock["clockType"]]
                control = {"type": "clock", "limit": clock["initial"] // 1000, "increment": gain}
                control["show"] = f"{clock['initial'] // 60_000}{mark}{gain}"
                if clock.get("periods", 1) > 1:
                    control["show"] += f"({clock['periods']}x)"
            user = {"id": foe.lower(), "name": foe, "title": None} if foe else None
            fields = {"id": name, "challenger": user, "variant": {"key": "abalone"}, "rated": True}
            event = {"type": "challenge", "challenge": fields | {"timeControl": control} | changes}
            game = Game(self, name, side, clock, foe, holds)
            self.challenges[name] = event, game
            self.tell("events", event)
            return game

    def post(self, words, form):
        """A status, or None to hang up without one."""
        match words:
            case ["bot", "account", "upgrade"]:
                self.title = "BOT"
            case ["challenge", name, answer] if name in self.challenges:
                _, game = self.challenges.pop(name)
                self.answers[name] = form.get("reason", answer)
                if answer == "accept":
                    self.games[name] = game
                    self.tell("events", game.start_event())
            case ["bot", "game", name, action, *word] if name in self.games:
                mishap = self.mishaps.pop(0) if action == "move" and self.mishaps else None
                if mishap == "429":
                    self.paused_at = time.monotonic()
                if mishap in ("429", "500"):
                    return int(mishap)
                is_taken = self.games[name].act(action, *word)
                return None if mishap else 200 if is_taken else 400
            case _:
                return 404
        return 200

    def open_stream(self, name):
        self.tell(name, CUT)
        self.streams[name] = queue.SimpleQueue()
        self.opened[name] += 1
        if name == "events":
            starts = [game.start_event() for game in self.games.values() if game.status == "started"]
            opening = starts + [event for event, _ in self.challenges.values()]
        else:
            game = self.games[name]
            opening, race, game.race = [game.full()], game.race, None
            if race:
                game.holds.remove(len(game.moves))
                game.tick()
            if race == "lost":
                self.streams[name] = queue.SimpleQueue()
        for message in opening:
            self.tell(name, message)
        return self.streams[name]


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def admit(self):
        site = self.server
        site.requests.append(f"{self.command} {self.path}")
        if site.paused_at is not None and time.monotonic() < site.paused_at + site.pause:
            site.faults.append(f"{self.path} came too soon after a 429")
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            self.answer(401, {"error": f"No such token: {self.headers['Authorization']}"})
            return None
        return self.path.split("/")[2:]

    def do_POST(self):
        form = dict(urllib.parse.parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if words := self.admit():
            with self.server.lock:
                status = self.server.post(words, form)
            self.close_connection = status is None
            if status is not None:
                self.answer(status, {"ok": True} if status == 200 else {"error": f"Refused for {TOKEN}"})

    def do_GET(self):
        site = self.server
        match self.admit():
            case ["account"]:
                self.answer(200, {"id": "marbles", "username": "Marbles", "title": site.title})
            case ["stream", "event"]:
                self.stream("events")
            case ["bot", "game", "stream", name] if name in site.games:
                self.stream(name)
            case list():
                self.answer(404, {"error": "Not found"})

    def answer(self, status, content):
        body = b"Too many requests" if status == 429 else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def stream(self, name):
        with self.server.lock:
            messages = self.server.open_stream(name)
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.close_connection = True
        while True:
            try:
                message = messages.get(timeout=self.server.keep_alive)
            except queue.Empty:
                self.chunk(b"\n")
                continue
            if message is CUT:
                return self.chunk(b'{"type":"gameSt')
            if message is SILENCE:
                while messages.get() is not CUT:
                    pass
                return None
            line = json.dumps(message, ensure_ascii=False).encode() + b"\n"
            self.chunk(line[:9])
            self.chunk(line[9:])
            if message.get("state", message).get("status", "started") != "started":
                return self.chunk(b"")

    def chunk(self, content):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(content), content))
