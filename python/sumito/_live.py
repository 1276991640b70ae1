"""A search that runs while the caller does other things."""

from __future__ import annotations

import os
import queue
import threading
from collections.abc import Iterator

from . import _replies
from ._errors import EngineError, EngineTerminatedError, EngineTimeoutError
from ._process import STOP_SECONDS, Process
from ._types import Analysis, Line


class LiveAnalysis:
    """A running search, from `Engine.analysis`. Iterate over it for each `Line` as the engine finds it.

    Leaving its `with` block stops it, and so does any other call to its engine.
    """

    def __init__(self, process: Process, request: str) -> None:
        self._process = process
        self._received: list[str] = []
        self._unread: queue.SimpleQueue[Line | None] = queue.SimpleQueue()
        self._failure: EngineError | None = None
        self._done = threading.Event()
        # A `stop` that was sent after this search had ended would cut the next one short.
        self._stop_lock = threading.Lock()
        with process.within(STOP_SECONDS):
            process.send(request)
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self) -> LiveAnalysis:
        return self

    def __exit__(self, kind: object, *exception: object) -> None:
        self._finish()
        if kind is None:
            self.wait()

    def __iter__(self) -> Iterator[Line]:
        self._check_owner()
        yield from iter(self._unread.get, None)
        # A later loop must end too.
        self._unread.put(None)
        self.wait()

    @property
    def latest(self) -> Analysis | None:
        """The best lines so far, or `None` before the first."""
        replies = self._received.copy()
        return _replies.analysis(replies) if any(map(_replies.has_score, replies)) else None

    def stop(self) -> None:
        """Asks the search to end, and returns at once. Any thread may call it."""
        self._check_owner()
        with self._stop_lock:
            if not self._done.is_set():
                self._process.send_if_alive("stop")

    def wait(self) -> Analysis:
        """Waits for the search to end, and returns its result."""
        self._check_owner()
        self._done.wait()
        if self._failure is not None:
            raise self._failure
        return _replies.analysis(self._received)

    def _check_owner(self) -> None:
        if self._process.owner != os.getpid():
            raise EngineTerminatedError("a forked process cannot go on with this search: start another there")

    def _finish(self) -> None:
        """Stops the search, and waits until the engine can take another command."""
        self.stop()
        if not self._done.wait(STOP_SECONDS):
            self._failure = EngineTimeoutError(f"the engine did not stop within {STOP_SECONDS} s")
            self._process.close()
            raise self._failure

    def _read(self) -> None:
        try:
            with self._process.within(None):
                while not (self._received and self._received[-1].startswith("bestmove")):
                    self._received.append(reply := self._process.read_line())
                    if (error := _replies.error(reply)) is not None:
                        self._failure = self._failure or error
                        self.stop()
                    elif _replies.has_score(reply):
                        self._unread.put(_replies.line(reply))
        except Exception as error:
            cause = error if isinstance(error, EngineError) else EngineTerminatedError(f"the engine is closed: {error}")
            self._failure = self._failure or cause
        with self._stop_lock:
            self._done.set()
        self._unread.put(None)
