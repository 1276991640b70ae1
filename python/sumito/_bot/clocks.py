"""Turns the site's clocks into limits for the engine."""

from __future__ import annotations

from dataclasses import dataclass

from .._types import Limit
from .config import Config
from .messages import Clock, Side

_RESERVE_SHARE = 1 / 3
_SPENDABLE_SHARE_OF_RESERVE = 0.1
_SHARE_BEFORE_A_HANG = 0.9
_SLACK_SECONDS = 5


@dataclass(frozen=True)
class Budget:
    limit: Limit
    timeout: float
    """An engine that takes longer has hung, and there is still time to start another."""


def budget(clock: Clock | None, side: Side, own: float, foe: float, config: Config) -> Budget:
    """`own` and `foe` are the seconds that the site would show now."""
    depth, nodes = config.engine.depth, config.engine.nodes
    if clock is None:
        seconds = config.play.move_time_without_clock
        return Budget(Limit(time=seconds, depth=depth, nodes=nodes), 2 * seconds + _SLACK_SECONDS)
    mine = _split(clock, own, config)
    black, white = (mine, _split(clock, foe, config)) if side == "p1" else (_split(clock, foe, config), mine)
    limit = Limit(
        depth=depth,
        nodes=nodes,
        black_clock=black.bank,
        white_clock=white.bank,
        black_inc=black.increment,
        white_inc=white.increment,
        black_delay=black.delay or None,
        white_delay=white.delay or None,
    )
    return Budget(limit, min(mine.bank + mine.delay + _SLACK_SECONDS, max(own * _SHARE_BEFORE_A_HANG, 0.1)))


@dataclass(frozen=True)
class _Time:
    bank: float
    increment: float
    delay: float


def _split(clock: Clock, shown: float, config: Config) -> _Time:
    """On every kind of clock, `shown` is all the time left. It includes the delay, or every period of byoyomi."""
    overhead = config.play.move_overhead
    returned = (clock.delay or clock.byoyomi) / 1000
    bank = max(shown - returned * max(clock.periods, 1) - overhead, 0)
    # Kept back to outlast a silent stream and then a 429.
    outage = config.site.silence + config.site.pause + _SLACK_SECONDS
    reserve = min(outage, clock.initial / 1000 * _RESERVE_SHARE)
    return _Time(
        bank=max(bank - reserve, bank * _SPENDABLE_SHARE_OF_RESERVE),
        increment=max(clock.increment / 1000 - overhead, 0),
        delay=max(min(returned, shown / 2) - overhead, 0),
    )
