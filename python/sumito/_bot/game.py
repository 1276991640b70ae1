"""One game, on a thread of its own.

There is one way to recover from any failure: open the game's stream again, and act on the state that it begins with.
A move is never posted again without that, since the first one may have arrived and been answered.
"""

from __future__ import annotations

import collections
import contextlib
import logging
import threading
import time

from .._errors import EngineError
from .._types import Score
from . import clocks
from .archive import Archive, result
from .config import Config
from .messages import GameFull, Side, State
from .player import Choice, Player
from .site import Backoff, Site, SiteError, parse

_log = logging.getLogger(__name__)

_LONGEST_RETRY_SECONDS = 2
_MOST_REFUSALS = 3
_CLOCK_SHARE_BETWEEN_CHECKS = 0.1


class _Reopen(Exception):
    """Nothing has failed, but the bot needs a new snapshot of the game."""


class Game(threading.Thread):
    def __init__(self, game: str, user: str, config: Config, site: Site, archive: Archive) -> None:
        super().__init__(daemon=True)
        self.is_stalled = False
        """The game is open but nothing happens in it, so it has no engine and does not count towards `max_games`."""
        self._id, self._user, self._config, self._site, self._archive = game, user, config, site, archive
        self._player = Player(config.engine)
        self._score = Score()
        self._chosen: tuple[str, Choice] | None = None
        self._position_since = 0.0
        # These name a position by the moves that led to it.
        self._position: str | None = None
        self._moved_in: str | None = None
        self._answered: set[tuple[str, str]] = set()
        self._refusals: collections.Counter[str] = collections.Counter()

    def run(self) -> None:
        backoff = Backoff(_LONGEST_RETRY_SECONDS)
        with contextlib.closing(self._player):
            # Before the clock runs. A failure shows again at the first move, which deals with it.
            with contextlib.suppress(EngineError):
                self._player.start()
            while True:
                try:
                    return self._follow_stream()
                except _Reopen:
                    pass
                except SiteError as error:
                    if error.status in (401, 404):
                        _log.error("game %s is left: %s", self._id, error)
                        return self._archive.forget(self._id) if error.status == 404 else None
                    backoff.wait(error)

    def _follow_stream(self) -> None:
        """Returns when the game is over.

        The site takes the snapshot for `gameFull` first, and only then subscribes the stream. So a later state can
        arrive before `gameFull`, and a state from between the two steps never arrives.
        """
        full, state, opened_at = None, None, time.monotonic()
        is_snapshot_confirmed = False
        for message in self._site.stream(f"/api/bot/game/stream/{self._id}"):
            kind = message.get("type")
            if kind == "gameFull":
                full, self._moved_in = parse(message, GameFull), None
                if state is None or full.state.progress > state.progress:
                    state, received_at = full.state, time.monotonic()
            elif kind == "gameState":
                received = parse(message, State)
                if state is not None and received.progress < state.progress:
                    continue
                state, received_at, is_snapshot_confirmed = received, time.monotonic(), True
            if full is None or state is None:
                continue
            if state.is_over:
                return self._finish(full, state)
            is_repeat = state.moves == self._position
            if not is_repeat:
                self._position, self._position_since = state.moves, received_at
            side: Side = "p1" if full.p1.id == self._user else "p2"
            if state.mover == side:
                if self._moved_in != state.moves and ("resign", state.moves) not in self._answered:
                    self.is_stalled = False
                    self._take_turn(full, state, side, received_at)
                continue
            # A move declines an offer, but the state that announces the move still shows that offer. A real offer
            # comes in a second state with the same moves.
            if kind in ("gameFull", "gameState") and is_repeat and state.has_offer_for(side):
                self._post_once("draw/yes" if self._wants_draw() else "draw/no", state)
            self._wait_for_foe(full, state)
            # Only at a keep-alive line, since that is when the site checks whether the foe is out of time.
            if not message and not is_snapshot_confirmed and self._has_waited_long(opened_at, state.seconds(side)):
                raise _Reopen

    def _has_waited_long(self, opened_at: float, own_seconds: float) -> bool:
        """If the foe's move was lost, the bot's clock is running. The checks get rarer as the wait goes on."""
        interval = min((opened_at - self._position_since) / 2, own_seconds * _CLOCK_SHARE_BETWEEN_CHECKS)
        return time.monotonic() - opened_at > max(interval, self._config.site.silence / 2)

    def _take_turn(self, full: GameFull, state: State, side: Side, received_at: float) -> None:
        def budget() -> clocks.Budget:
            own = state.seconds(side) - (time.monotonic() - received_at)
            return clocks.budget(full.clock, side, own, state.seconds("p2" if side == "p1" else "p1"), self._config)

        needs_search = self._chosen is None or self._chosen[0] != state.moves
        if needs_search:
            try:
                board = full.board(state)
            except ValueError as error:
                return self._resign(state, f"the site's moves do not replay: {error}")
            choice = self._player.choose(board, budget)
            if choice is None:
                return self._resign(state, "the engine gives no legal move")
            self._chosen, self._score = (state.moves, choice), choice.score
        if self._refusals[state.moves] >= _MOST_REFUSALS:
            return self._resign(state, "the site refuses the engine's move")
        if state.has_offer_for(side) and self._wants_draw() and ("draw/yes", state.moves) not in self._answered:
            # The stream does not say when an offer is withdrawn, and a yes to no offer would make one. So after a
            # search, look at a new snapshot first. After the yes, look again in case the clock is still running.
            if not needs_search:
                self._post_once("draw/yes", state)
            raise _Reopen
        assert self._chosen is not None
        move = self._chosen[1].move
        try:
            self._post(f"move/{move}")
        except SiteError as error:
            self._refusals[state.moves] += error.is_refusal
            raise
        self._moved_in = state.moves
        _log.debug("game %s: ply %d is %s, %s", self._id, len(state.played) + 1, move, self._score)

    def _wait_for_foe(self, full: GameFull, state: State) -> None:
        """While a clock runs, the site itself ends the game if the foe runs out of time."""
        is_clock_running = full.clock is not None and not state.abortable
        if not is_clock_running and time.monotonic() - self._position_since > self._config.play.absent_after:
            self._stall()
            if full.clock is not None:
                self._post_once("abort", state)

    def _stall(self) -> None:
        self.is_stalled = True
        self._player.close()

    def _wants_draw(self) -> bool:
        return self._score != Score() and self._score.value() <= self._config.play.accept_draw_at

    def _resign(self, state: State, cause: str) -> None:
        _log.error("game %s: resigning, since %s", self._id, cause)
        self._stall()
        self._post_once("resign", state)

    def _post_once(self, action: str, state: State) -> None:
        """Sends a request until the site has answered it in this position, since a refusal would only come again."""
        if (action, state.moves) in self._answered:
            return
        try:
            self._post(action)
        except SiteError as error:
            if error.is_refusal:
                self._answered.add((action, state.moves))
            raise
        self._answered.add((action, state.moves))

    def _post(self, action: str) -> None:
        self._site.post(f"/api/bot/game/{self._id}/{action}")

    def _finish(self, full: GameFull, state: State) -> None:
        try:
            self._archive.save(full, state)
        except (OSError, ValueError) as error:
            _log.error("game %s could not be saved, and will be tried at the next start: %s", self._id, error)
        _log.info("game %s is over: %s (%s)", self._id, result(state), state.status)
