from __future__ import annotations

import contextlib
import json
import re
import tempfile
import threading
import urllib.parse
from collections.abc import Generator, Iterable
from typing import Any

from ._errors import EngineError, EngineTerminatedError
from ._process import Command, Process, command_line
from ._types import Analysis, Limit, Line, Options, Score, one_line


def analyse_many(
    positions: Iterable[str],
    limit: Limit,
    *,
    multipv: int = 1,
    jobs: int | None = None,
    options: Options | None = None,
    command: Command = None,
    timeout: float | None = None,
) -> Generator[Analysis | EngineError, None, None]:
    """Searches FENs or layouts on all cores, each from a clean state, and yields the results in order.

    It streams, so the positions may be endless. A bad one yields an `EngineError` in its place, and the rest go on.
    `timeout` is the longest wait for one result.
    """
    arguments = [*command_line(command), "analyze", "-", "--from=fen", f"--multipv={multipv}"]
    arguments += [f"--{word}={number}" for word, number in limit._words().items()]
    arguments += [f"--option={name}={value}" for name, value in (options or {}).items()]
    arguments += [] if jobs is None else [f"--jobs={jobs}"]
    with tempfile.TemporaryFile() as stderr, contextlib.closing(Process(arguments, stderr.fileno())) as process:
        feeder = _Feeder(process, positions)
        feeder.start()
        answered = 0
        while True:
            try:
                with process.within(timeout):
                    result = json.loads(process.read_line())
            except EngineTerminatedError as error:
                if feeder.error is not None:
                    raise feeder.error from None
                if feeder.is_done and answered == feeder.sent and (answered or process.child.returncode == 0):
                    return
                stderr.seek(0)
                complaints = stderr.read().decode(errors="replace").split("error: ")
                raise EngineTerminatedError(complaints[-1].strip() or str(error)) from error
            answered += 1
            yield EngineError(result["error"]) if "error" in result else _analysis(result)


class _Feeder(threading.Thread):
    """Writes the positions while their results are read, so that neither pipe fills."""

    def __init__(self, process: Process, positions: Iterable[str]) -> None:
        super().__init__(daemon=True)
        self._process, self._positions = process, positions
        self.sent = 0
        self.is_done = False
        self.error: Exception | None = None

    def run(self) -> None:
        try:
            for position in self._positions:
                text = one_line(position.strip())
                self.sent += 1
                try:
                    self._process.send(text if _is_answered(text) else f"<{urllib.parse.quote(text, safe=' /')}>")
                except (OSError, ValueError):
                    return
            self.is_done = True
        except Exception as error:
            self.error = error
        finally:
            with contextlib.suppress(OSError):
                self._process.stdin.close()


def _is_answered(text: str) -> bool:
    """False for what a file's reader might pass over as a blank line, a comment or a header."""
    return text[:1].isalnum() and not re.search(r"(?i)fen|position|^sep=|\0", text)


def _analysis(result: dict[str, Any]) -> Analysis:
    lines = (Line(Score(**line["score"]), line["depth"], tuple(line["pv"])) for line in result["lines"] or [result])
    return Analysis(tuple(lines), result["nodes"])
