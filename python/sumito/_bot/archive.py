"""The folder of games: `ID.apgn` for one that is over, and an empty `ID.playing` until then."""

from __future__ import annotations

import datetime
from pathlib import Path

from .._files import write_games
from .._game import Game
from .messages import Clock, GameFull, State

_UNPLAYED = ("aborted", "noStart", "unknownFinish")
_TERMINATIONS = {"variantEnd": "normal", "resign": "resignation", "outoftime": "time forfeit", "timeout": "abandoned"}


class Archive:
    def __init__(self, folder: Path, url: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._url = folder, url.rstrip("/")

    def unfinished(self) -> list[str]:
        """The games of an earlier run, which may have ended since."""
        return [path.stem for path in self._folder.glob("*.playing")]

    def begin(self, game: str) -> None:
        (self._folder / f"{game}.playing").touch()

    def forget(self, game: str) -> None:
        (self._folder / f"{game}.playing").unlink(missing_ok=True)

    def save(self, game: GameFull, state: State) -> None:
        if state.played:
            record = Game(game.board(state), self._tags(game, state), result(state))
            write_games(self._folder / f"{game.id}.apgn", [record])
        self.forget(game.id)

    def _tags(self, game: GameFull, state: State) -> dict[str, str]:
        tags = {
            "Event": f"PlayStrategy {'rated' if game.rated else 'casual'} game",
            "Date": _date(game.created_at),
            "Black": game.p1.name or "Anonymous",
            "White": game.p2.name or "Anonymous",
            "Termination": _TERMINATIONS.get(state.status, state.status),
            "Source": f"{self._url}/{game.id}",
            "BlackElo": game.p1.rating,
            "WhiteElo": game.p2.rating,
            "TimeControl": _time_control(game.clock),
        }
        return {name: str(value) for name, value in tags.items() if value is not None}


def result(state: State) -> str:
    if state.winner is not None:
        return "1-0" if state.winner == "p1" else "0-1"
    return "*" if state.status in _UNPLAYED else "1/2-1/2"


def _date(milliseconds: int | None) -> str:
    if milliseconds is None:
        return "????.??.??"
    return f"{datetime.datetime.fromtimestamp(milliseconds / 1000, datetime.timezone.utc):%Y.%m.%d}"


def _time_control(clock: Clock | None) -> str:
    """In seconds, with the site's marks for the kinds that PGN has no form for."""
    if clock is None:
        return "-"
    base = f"{clock.initial / 1000:g}"
    if clock.delay:
        return f"{base} d{'+' if clock.clock_type == 'bronstein' else '/'}{clock.delay / 1000:g}"
    periods = f"|{clock.byoyomi / 1000:g}x{clock.periods}" if clock.byoyomi else ""
    return f"{base}+{clock.increment / 1000:g}{periods}"
