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


class Game(threading.Thread):
    def __init__(self, game: str, user: str, config: Config, site: Site, archive: Archive) -> None:
        super().__init__(daemon=True)
        self.is_foe_absent = False
        """The game goes on, but needs no engine and should hold up no other."""
        self._id, self._user, self._config, self._site, self._archive = game, user, config, site, archive
        self._player = Player(config.engine)
        self._score = Score()
        self._chosen: tuple[str, Choice] | None = None
        # These name a position by the moves that led to it.
        self._moved_in: str | None = None
        self._answered_offer_in: str | None = None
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
                except SiteError as error:
                    if error.status in (401, 404):
                        _log.error("game %s is left: %s", self._id, error)
                        return self._archive.forget(self._id) if error.status == 404 else None
                    backoff.wait(error)

    def _follow_stream(self) -> None:
        """Returns when the game is over."""
        full = None
        for message in self._site.stream(f"/api/bot/game/stream/{self._id}"):
            if message.get("type") == "gameFull":
                full = parse(message, GameFull)
                state, told_at, self._moved_in = full.state, time.monotonic(), None
            elif full is None:
                continue
            elif message.get("type") == "gameState":
                state, told_at = parse(message, State), time.monotonic()
            if state.is_over:
                return self._finish(full, state)
            side: Side = "p1" if full.p1.id == self._user else "p2"
            if state.mover != side:
                self._wait_for_foe(full, state, side, time.monotonic() - told_at)
            elif self._moved_in != state.moves:
                self.is_foe_absent = False
                self._take_turn(full, state, side, told_at)

    def _take_turn(self, full: GameFull, state: State, side: Side, told_at: float) -> None:
        def budget() -> clocks.Budget:
            own = state.seconds(side) - (time.monotonic() - told_at)
            return clocks.budget(full.clock, side, own, state.seconds("p2" if side == "p1" else "p1"), self._config)

        if self._chosen is None or self._chosen[0] != state.moves:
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
        if self._is_offer_new(state, side) and self._wants_draw():
            self._answer_offer(state)
            # If the offer was withdrawn, the clock is still running.
            raise SiteError(f"game {self._id}: the draw is accepted")
        move = self._chosen[1].move
        try:
            self._post(f"move/{move}")
        except SiteError as error:
            self._refusals[state.moves] += error.status == 400
            raise
        self._moved_in = state.moves
        _log.debug("game %s: ply %d is %s, %s", self._id, len(state.played) + 1, move, self._score)

    def _wait_for_foe(self, full: GameFull, state: State, side: Side, waited: float) -> None:
        if self._is_offer_new(state, side):
            self._answer_offer(state)
        patience = self._config.play.absent_after
        if full.clock is not None and state.abortable and waited > patience:
            # No clock runs before both have moved, so nothing else would end the game.
            _log.info("game %s: nobody came", self._id)
            self._post("abort")
        elif waited > patience + (state.seconds(state.mover) if full.clock else 0):
            self.is_foe_absent = True
            self._player.close()

    def _is_offer_new(self, state: State, side: Side) -> bool:
        return state.has_offer_for(side) and self._answered_offer_in != state.moves

    def _wants_draw(self) -> bool:
        return self._score != Score() and self._score.value() <= self._config.play.accept_draw_at

    def _answer_offer(self, state: State) -> None:
        self._answered_offer_in = state.moves
        self._post("draw/yes" if self._wants_draw() else "draw/no")

    def _resign(self, state: State, cause: str) -> None:
        _log.error("game %s: resigning, since %s", self._id, cause)
        self._post("resign")
        self._moved_in = state.moves

    def _post(self, action: str) -> None:
        self._site.post(f"/api/bot/game/{self._id}/{action}")

    def _finish(self, full: GameFull, state: State) -> None:
        try:
            self._archive.save(full, state)
        except (OSError, ValueError) as error:
            _log.error("game %s could not be saved, and will be tried at the next start: %s", self._id, error)
        _log.info("game %s is over: %s (%s)", self._id, result(state), state.status)
