"""PlayStrategy's Bot API, within the limits that it asks for: one request at a time, and a pause after a 429."""

from __future__ import annotations

import contextlib
import logging
import threading
import time
from collections.abc import Iterator
from typing import Any, TypeVar

import httpx
import msgspec

from .config import SiteConfig
from .messages import Account

_log = logging.getLogger(__name__)
_Type = TypeVar("_Type")

_LONGEST_LINE = 1 << 20
_FIRST_RETRY_SECONDS = 0.1


class SiteError(Exception):
    """A request failed. With no `status` there was no answer, and it may have taken effect all the same."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_refusal(self) -> bool:
        """Whether the same request would fail in the same way."""
        return self.status in (400, 403, 404)


class UnreadableError(SiteError):
    """The site sent something that the bot does not understand."""


def parse(data: object, kind: type[_Type]) -> _Type:
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise UnreadableError(f"the site sent a {kind.__name__} that cannot be read: {error}") from None


class Site:
    def __init__(self, config: SiteConfig, token: str) -> None:
        self._config, self._token = config, token
        self._client = httpx.Client(
            base_url=config.url,
            headers={"Authorization": f"Bearer {token}", "User-Agent": "sumito-bot"},
            timeout=config.silence,
            limits=httpx.Limits(max_connections=None),
        )
        self._turn = threading.Lock()
        self._paused_until = 0.0

    def account(self) -> Account:
        with self._turn, self._open("GET", "/api/account") as response:
            return parse(msgspec.json.decode(response.read()), Account)

    def post(self, path: str, **form: str) -> None:
        with self._turn, self._open("POST", path, form) as response:
            response.read()

    def stream(self, path: str) -> Iterator[dict[str, Any]]:
        """Yields each line's JSON object, or `{}` for a keep-alive line. It ends only by raising `SiteError`."""
        with self._open("GET", path) as response:
            rest = b""
            # Not `iter_lines`, which also breaks at separators that JSON allows in a string.
            for chunk in response.iter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                if len(rest) > _LONGEST_LINE:
                    raise SiteError(f"{path}: a line is too long")
                for line in lines:
                    yield msgspec.json.decode(line.strip() or b"{}", type=dict[str, Any])
        raise SiteError(f"{path}: the stream has ended")

    @contextlib.contextmanager
    def _open(self, method: str, path: str, form: dict[str, str] | None = None) -> Iterator[httpx.Response]:
        while (left := self._paused_until - time.monotonic()) > 0:
            time.sleep(left)
        try:
            with self._client.stream(method, path, data=form) as response:
                if not response.is_success:
                    raise self._refusal(path, response)
                yield response
        except (httpx.HTTPError, msgspec.DecodeError) as error:
            raise SiteError(f"{path}: {self._redact(str(error)) or type(error).__name__}") from None

    def _refusal(self, path: str, response: httpx.Response) -> SiteError:
        status = response.status_code
        if status == 429:
            self._paused_until = time.monotonic() + self._config.pause
            return SiteError(f"{path}: too many requests, so all wait for {self._config.pause:g} s", status)
        if status == 401:
            return SiteError("the site refused the token: it must be current, and have the scope bot:play", status)
        body = self._redact(response.read().decode(errors="replace"))
        return SiteError(f"{path}: status {status}, {body[:200]!r}", status)

    def _redact(self, text: str) -> str:
        return text.replace(self._token, "<token>")


class Backoff:
    """Waits longer after each failure that comes soon after the last."""

    def __init__(self, longest: float) -> None:
        self._longest = longest
        self._seconds = 0.0
        self._last_try = time.monotonic()

    def wait(self, error: SiteError) -> None:
        _log.warning("%s; connecting again", error)
        if time.monotonic() - self._last_try > self._longest:
            self._seconds = 0
        time.sleep(self._seconds)
        self._seconds = min(max(2 * self._seconds, _FIRST_RETRY_SECONDS), self._longest)
        self._last_try = time.monotonic()
