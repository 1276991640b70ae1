"""Requests to an engine's process, one at a time, and the options that it has been given."""

from __future__ import annotations

import contextlib
import os
import threading
import weakref
from collections.abc import Iterator

from . import _replies
from ._errors import EngineError
from ._live import LiveAnalysis
from ._process import STOP_SECONDS, Process
from ._types import Options, one_line


class Connection:
    def __init__(self, command: list[str], timeout: float | None) -> None:
        self._command, self._setup_timeout = command, timeout
        self._options: dict[str, tuple[str, str]] = {}
        """The names and values that `set_option` has set, by `option_key`."""
        self._start()

    def _start(self) -> None:
        self.process, self._lock = Process(self._command), threading.Lock()
        # The process's watchdog then collects the exit status.
        weakref.finalize(self, self.process.kill)
        self._live: LiveAnalysis | None = None
        self._overrides: dict[str, str] = {}
        """The options that the last request set for itself alone."""
        try:
            greeting = self.ask("uci", "uciok", self._setup_timeout)
            self.name = next((line[8:] for line in greeting if line.startswith("id name ")), "")
            self._defaults = _replies.option_defaults(greeting)
            for name, value in list(self._options.values()):
                self.set_option(name, value, self._setup_timeout)
        except BaseException:
            self.process.close()
            raise

    def has_option(self, name: str) -> bool:
        return _replies.option_key(name) in self._defaults

    def set_option(self, name: str, value: object, timeout: float | None) -> None:
        self.ask(f"{_setoption(name, value)}isready", "readyok", timeout)
        self._options[_replies.option_key(name)] = name, str(value)

    def ask(self, request: str, last: str, timeout: float | None, overrides: Options | None = None) -> list[str]:
        """The lines up to one that starts with `last`. The engine sends that line even after an error."""
        lines: list[str] = []
        interrupt = None
        try:
            with self._turn(overrides or {}, timeout), self.process.within(timeout):
                self.process.send(request)
                try:
                    self._read(lines, last)
                except KeyboardInterrupt as error:
                    # Once it has answered, the engine is in step again and can still be used.
                    interrupt = error
                    self.process.allow(STOP_SECONDS)
                    self.process.send("stop")
                    self._read(lines, last)
        finally:
            if interrupt is not None:
                raise interrupt from None
        _raise_first_error(lines)
        return lines

    def start_search(self, request: str, timeout: float | None, overrides: Options) -> LiveAnalysis:
        with self._turn(overrides, timeout):
            self._live = LiveAnalysis(self.process, request)
            return self._live

    @contextlib.contextmanager
    def _turn(self, overrides: Options, timeout: float | None) -> Iterator[None]:
        """Gives one request the engine, with no search running and with these options set."""
        if self.process.owner != os.getpid() and not self.process.is_closed:
            # This is a forked copy. If it shared the parent's pipes, each would read some of the other's replies.
            self._start()
        with self._lock:
            if self._live is not None:
                self._live._finish()
                self._live = None
            self._override({name: str(value) for name, value in overrides.items()}, timeout)
            yield

    def _override(self, wanted: dict[str, str], timeout: float | None) -> None:
        """Sets these options, and restores the others that the last request set.

        Changing a rule clears the hash table, so nothing is sent for as long as requests want the same values.
        """
        if missing := [name for name in wanted if not self.has_option(name)]:
            raise EngineError(f"this call needs the option {missing[0]}, which the engine does not have")
        for name in {**self._overrides, **wanted}:
            if self._overrides.get(name) != wanted.get(name):
                key, lines = _replies.option_key(name), list[str]()
                usual = self._options[key][1] if key in self._options else self._defaults[key]
                with self.process.within(timeout):
                    self.process.send(f"{_setoption(name, wanted.get(name, usual))}isready")
                    self._read(lines, "readyok")
                _raise_first_error(lines)
                if name in wanted:
                    self._overrides[name] = wanted[name]
                else:
                    del self._overrides[name]

    def _read(self, lines: list[str], last: str) -> None:
        while not (lines and lines[-1].startswith(last)):
            lines.append(self.process.read_line())


def _setoption(name: str, value: object) -> str:
    return f"setoption name {one_line(name)} value {one_line(value)}\n"


def _raise_first_error(lines: list[str]) -> None:
    for error in filter(None, map(_replies.error, lines)):
        raise error
