"""The event stream: answers challenges, and starts a thread for each game."""

from __future__ import annotations

import contextlib
import logging
import threading
import time
from pathlib import Path
from typing import Any

from .archive import Archive
from .challenges import objection
from .config import Config
from .game import Game
from .messages import Challenge, GameStart
from .player import Player
from .site import Backoff, Site, SiteError, UnreadableError, parse

_log = logging.getLogger(__name__)

_LONGEST_RETRY_SECONDS = 30
_SECONDS_TO_START = 30
"""How long an accepted challenge counts towards `max_games` before its game starts."""
_POLL_SECONDS = 0.1


class Lobby:
    def __init__(self, config: Config, site: Site) -> None:
        """Checks the engine, the folder and the account, so that no game meets a fault of the set-up."""
        with contextlib.closing(Player(config.engine)) as player:
            engine_name = player.start().name
        self._config, self._site = config, site
        self._archive = Archive(Path(config.play.folder), config.site.url)
        account = site.account()
        if account.title != "BOT":
            raise SiteError(f"{account.username} is not a bot's account: --upgrade makes it one, and cannot be undone")
        _log.info("%s plays with %s", account.username, engine_name or "an engine with no name")
        self._user = account.id
        self._games: dict[str, Game] = {}
        self._accepted_at: dict[str, float] = {}
        self._is_closing = False
        self._failure: Exception | None = None

    def run(self) -> None:
        """Plays until Ctrl-C, and then until the games are over."""
        for game in self._archive.unfinished():
            self._start(game)
        threading.Thread(target=self._listen, daemon=True).start()
        try:
            while self._failure is None:
                time.sleep(_POLL_SECONDS)
        except KeyboardInterrupt:
            self._is_closing = True
            _log.info("taking no more challenges; games to finish: %d; Ctrl-C again quits at once", self._load())
            while self._failure is None and self._load():
                time.sleep(_POLL_SECONDS)
        if self._failure is not None:
            raise self._failure

    def _listen(self) -> None:
        backoff = Backoff(_LONGEST_RETRY_SECONDS)
        while self._failure is None:
            try:
                for event in self._site.stream("/api/stream/event"):
                    self._handle(event)
            except SiteError as error:
                if error.status == 401:
                    self._failure = error
                else:
                    backoff.wait(error)
            except Exception as error:
                self._failure = error

    def _handle(self, event: dict[str, Any]) -> None:
        try:
            if event.get("type") == "challenge":
                self._answer(parse(event.get("challenge"), Challenge))
            elif event.get("type") == "gameStart":
                game = parse(event.get("game"), GameStart)
                if game.variant.key == "abalone":
                    self._start(game.id)
                else:
                    _log.warning("game %s is not played, since it is of %r", game.id, game.variant.key)
        except SiteError as error:
            # A new stream begins with the challenges that still wait. A refusal would only come again.
            if not isinstance(error, UnreadableError) and not error.is_refusal:
                raise
            _log.warning("%s", error)

    def _answer(self, challenge: Challenge) -> None:
        user = challenge.challenger.id if challenge.challenger else None
        is_full = self._load() >= self._config.challenges.max_games
        if user == self._user or challenge.id in self._starting():
            return
        reason = objection(challenge, self._config.challenges) or ("later" if is_full or self._is_closing else None)
        if reason is None:
            self._site.post(f"/api/challenge/{challenge.id}/accept")
            self._accepted_at = {**self._starting(), challenge.id: time.monotonic()}
        else:
            self._site.post(f"/api/challenge/{challenge.id}/decline", reason=reason)
        verdict = f"declined: {reason}" if reason else "accepted"
        _log.info("challenge %s from %r is %s", challenge.id, user or "Anonymous", verdict)

    def _start(self, name: str) -> None:
        # Both tables are replaced and never changed, since the main thread reads them.
        games = {known: game for known, game in self._games.items() if game.is_alive()}
        if name in games:
            return
        try:
            self._archive.begin(name)
        except OSError as error:
            _log.error("game %s: %s", name, error)
        game = Game(name, self._user, self._config, self._site, self._archive)
        game.start()
        self._games = {**games, name: game}
        # A rematch's challenge has the old game's id, so the oldest place is taken to be its own.
        starting = self._starting()
        starting.pop(name if name in starting else next(iter(starting), name), None)
        self._accepted_at = starting

    def _starting(self) -> dict[str, float]:
        return {name: at for name, at in self._accepted_at.items() if time.monotonic() < at + _SECONDS_TO_START}

    def _load(self) -> int:
        return len(self._starting()) + sum(game.is_alive() and not game.is_stalled for game in self._games.values())
