"""Which challenges the settings take."""

from __future__ import annotations

import re

from .config import ChallengeConfig
from .messages import Challenge, TimeControl

_BYOYOMI = re.compile(r"(?:\+(?P<increment>\d+))?\|(?P<byoyomi>\d+)(?:\((?P<periods>\d+)x\))?")
"""The end of `show` for a byoyomi clock, as in `5+2|30(3x)`. No other field has these numbers."""


def objection(challenge: Challenge, config: ChallengeConfig) -> str | None:
    """The reason to decline, in the site's words, if there is one."""
    user, control = challenge.challenger, challenge.time_control
    name = (user.id or "").lower() if user else ""
    if challenge.variant.key != "abalone":
        return "variant"
    if name in map(str.lower, config.block) or (config.allow and name not in map(str.lower, config.allow)):
        return "generic"
    player = "anonymous" if user is None or not name else "bots" if user.title == "BOT" else "people"
    if player not in config.players:
        return {"anonymous": "noAnon", "bots": "noBot", "people": "onlyBot"}[player]
    if ("rated" if challenge.rated else "casual") not in config.modes:
        # The site's word is the mode to ask for instead.
        return "casual" if challenge.rated else "rated"
    if _kind(control) not in config.clocks:
        return "timeControl"
    if control.type != "clock":
        return None
    length = _length(control)
    return "tooFast" if length < config.shortest else "tooSlow" if length > config.longest else None


def _length(control: TimeControl) -> float:
    """The seconds that the site expects each player to take."""
    if (parts := _BYOYOMI.search(control.show)) is None:
        return control.limit + 40 * control.increment
    return control.limit + 60 * int(parts["increment"] or 0) + 25 * int(parts["periods"] or 1) * int(parts["byoyomi"])


def _kind(control: TimeControl) -> str:
    if control.type != "clock":
        return control.type
    marks = {"|": "byoyomi", "d/": "delay", "d+": "bronstein"}
    return next((kind for mark, kind in marks.items() if mark in control.show), "increment")
