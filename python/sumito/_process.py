from __future__ import annotations

import contextlib
import functools
import importlib.metadata
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from ._errors import EngineTerminatedError, EngineTimeoutError

Command = str | os.PathLike[str] | Sequence[str] | None

STOP_SECONDS = 5
"""How long an engine may take to answer `stop`."""
_WATCH_SECONDS = 0.05


def command_line(command: Command) -> list[str]:
    """With no command, the program that `SUMITO` names, or else this package's own, or else `sumito` on the PATH."""
    if command is None:
        return [os.environ.get("SUMITO") or _own_program() or "sumito"]
    return [os.fspath(command)] if isinstance(command, str | os.PathLike) else list(command)


@functools.cache
def _own_program() -> str | None:
    """Finds the program in the installer's record, since the folder of scripts need not be on the PATH."""
    name = "sumito.exe" if sys.platform == "win32" else "sumito"
    site = Path(__file__).parent.parent
    packages = importlib.metadata.distributions(name="sumito")
    recorded = [Path(str(file.locate())) for package in packages for file in package.files or () if file.name == name]
    # `pip install --target` moves it after making the record.
    return next((str(path.resolve()) for path in (site / "bin" / name, *recorded) if path.is_file()), None)


def _start(arguments: Sequence[str]) -> subprocess.Popen[bytes]:
    """Starts a child that ignores the terminal's Ctrl-C, so that the calling script decides what happens then."""
    pipe = subprocess.PIPE
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(arguments, stdin=pipe, stdout=pipe, creationflags=flags)
    # The child inherits the mask. It stays in the process group, so that a hang-up or Ctrl-Z still reaches it.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return subprocess.Popen(arguments, stdin=pipe, stdout=pipe)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class Process:
    """A child that is read and written by lines. A watchdog enforces deadlines, so a request needs no thread switch."""

    def __init__(self, arguments: Sequence[str]) -> None:
        try:
            self.child = _start(arguments)
        except OSError as error:
            advice = "install it, or give its path as the command or in SUMITO"
            raise EngineTerminatedError(f"cannot start {arguments[0]!r}: {error.strerror}; {advice}") from error
        assert self.child.stdin and self.child.stdout
        self.stdin, self._stdout = self.child.stdin, self.child.stdout
        self._deadline: float | None = None
        self._timed_out = False
        self.owner = os.getpid()
        """Only this process may use the child, and not one that is forked from it."""
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS) and self.child.poll() is None:
            deadline = self._deadline
            if deadline is not None and time.monotonic() > deadline:
                self._timed_out = True
                self.child.kill()

    @contextlib.contextmanager
    def within(self, seconds: float | None) -> Iterator[None]:
        """Gives a request and its reply a deadline. Any failure ends the child, whose replies would be out of step."""
        if self.is_closed:
            raise EngineTerminatedError("the engine is closed")
        self.allow(seconds)
        try:
            yield
        except (EOFError, BrokenPipeError) as error:
            # A child closes its pipes a moment before it has an exit status.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.child.wait(1)
            self.close()
            if self._timed_out:
                raise EngineTimeoutError(f"the engine did not answer within {seconds} s") from None
            raise EngineTerminatedError(f"the engine exited with status {self.child.returncode}") from error
        except BaseException:
            self.close()
            raise
        finally:
            self._deadline = None

    def allow(self, seconds: float | None) -> None:
        """Sets the deadline to `seconds` from now."""
        self._deadline = None if seconds is None else time.monotonic() + seconds

    def send(self, lines: str) -> None:
        self.stdin.write(lines.encode(errors="replace") + b"\n")
        self.stdin.flush()

    def send_if_alive(self, lines: str) -> None:
        """For a caller that learns of the child's death by reading."""
        with contextlib.suppress(OSError, ValueError):
            self.send(lines)

    def read_line(self) -> str:
        line = self._stdout.readline()
        if not line:
            raise EOFError
        return line.decode(errors="replace").rstrip()

    def kill(self) -> None:
        if self.owner == os.getpid():
            self.child.kill()

    def close(self) -> None:
        self._closed.set()
        if self.owner != os.getpid():
            return
        self.child.kill()
        self.child.wait()
        self._stdout.close()
        with contextlib.suppress(OSError):
            self.stdin.close()
