"""The command line. It imports the rest late, so that a missing extra is a message and not a traceback."""

from __future__ import annotations

import argparse
import logging
import os
import re
import sys
from pathlib import Path

from .._errors import EngineError

TOKEN_VARIABLE = "PLAYSTRATEGY_TOKEN"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="sumito-bot",
        description=f"Plays Abalone on PlayStrategy, as the bot whose token is in {TOKEN_VARIABLE}.",
        epilog="Ctrl-C takes no more challenges and finishes the games; a second one quits at once.",
    )
    parser.add_argument("config", nargs="?", type=Path, help="a TOML file of settings")
    parser.add_argument("--upgrade", action="store_true", help="make the account a bot, for good, and exit")
    parser.add_argument("--verbose", action="store_true", help="log each move")
    flags = parser.parse_args()
    try:
        from . import config, lobby, site
    except ModuleNotFoundError as error:
        sys.exit(f"error: {error.name} is not installed: install this package with its extra, [bot]")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("sumito").setLevel(logging.DEBUG if flags.verbose else logging.INFO)
    try:
        settings = config.load(flags.config) if flags.config else config.Config()
        connection = site.Site(settings.site, _take_token())
        if flags.upgrade:
            connection.post("/api/bot/account/upgrade")
            print(f"{connection.account().username} is now a bot")
        else:
            lobby.Lobby(settings, connection).run()
    except (config.ConfigError, site.SiteError, EngineError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("stopped: start it again to go on with any games")


def _take_token() -> str:
    """Takes it out of the environment, which engines inherit."""
    token = os.environ.pop(TOKEN_VARIABLE, "").strip()
    if not token:
        sys.exit(f"error: set {TOKEN_VARIABLE} to a token of the bot's account, with the scope bot:play")
    if not re.fullmatch(r"[!-~]+", token):
        sys.exit(f"error: {TOKEN_VARIABLE} has a space or a character that no token has")
    return token


if __name__ == "__main__":
    main()
