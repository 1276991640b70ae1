"""The settings. Times are in seconds."""

from __future__ import annotations

import urllib.parse
from pathlib import Path
from typing import Annotated, Literal

import msgspec

Seconds = Annotated[float, msgspec.Meta(ge=0, le=1e6)]
SomeSeconds = Annotated[float, msgspec.Meta(gt=0, le=1e6)]
Count = Annotated[int, msgspec.Meta(ge=1)]
ClockKind = Literal["increment", "delay", "bronstein", "byoyomi", "correspondence", "unlimited"]


class ConfigError(Exception):
    pass


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class EngineConfig(_Table, frozen=True):
    command: str | Annotated[list[str], msgspec.Meta(min_length=1)] | None = None
    options: dict[str, str | int | bool] = {}
    depth: Count | None = None
    nodes: Count | None = None


class ChallengeConfig(_Table, frozen=True):
    max_games: Count = 2
    modes: tuple[Literal["rated", "casual"], ...] = ("rated", "casual")
    players: tuple[Literal["people", "bots", "anonymous"], ...] = ("people", "bots", "anonymous")
    clocks: tuple[ClockKind, ...] = ("increment", "delay", "bronstein", "byoyomi")
    shortest: Seconds = 60
    longest: Seconds = 3600
    allow: tuple[str, ...] = ()
    block: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.shortest > self.longest:
            raise ValueError("`shortest` is more than `longest`")


class PlayConfig(_Table, frozen=True):
    folder: str = "games"
    move_overhead: Seconds = 0.3
    move_time_without_clock: SomeSeconds = 10
    accept_draw_at: int = -50
    absent_after: SomeSeconds = 60


class SiteConfig(_Table, frozen=True):
    url: str = "https://playstrategy.org"
    silence: SomeSeconds = 10
    pause: SomeSeconds = 60

    def __post_init__(self) -> None:
        parts = urllib.parse.urlsplit(self.url)
        is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
        if not (is_local or (parts.scheme == "https" and parts.hostname)) or parts.port == 0:
            raise ValueError("`url` must begin with https://, or the token would travel in the clear")


class Config(_Table, frozen=True):
    version: Literal[1] = 1
    engine: EngineConfig = msgspec.field(default_factory=EngineConfig)
    challenges: ChallengeConfig = msgspec.field(default_factory=ChallengeConfig)
    play: PlayConfig = msgspec.field(default_factory=PlayConfig)
    site: SiteConfig = msgspec.field(default_factory=SiteConfig)


def load(path: Path) -> Config:
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Config)
    except UnicodeDecodeError:
        raise ConfigError(f"{path}: save it as UTF-8") from None
    except msgspec.DecodeError as error:
        raise ConfigError(f"{path}: {error}".replace("`$.", "`")) from None
