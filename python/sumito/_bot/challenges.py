"""Which challenges the settings take."""

from __future__ import annotations

from .config import ChallengeConfig
from .messages import Challenge, TimeControl

_TURNS_IN_A_GAME = 40
"""As the site reckons a clock's length."""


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
    length = control.limit + _TURNS_IN_A_GAME * control.increment
    return "tooFast" if length < config.shortest else "tooSlow" if length > config.longest else None


def _kind(control: TimeControl) -> str:
    if control.type != "clock":
        return control.type
    marks = {"|": "byoyomi", "d/": "delay", "d+": "bronstein"}
    return next((kind for mark, kind in marks.items() if mark in control.show), "increment")
