"""Many searches at once, as a stream.

`sumito analyze` is the fastest way, and takes what it can: plain positions, by depth, nodes or time. A game's history,
a mate and clocks need the protocol, and go to a pool of engines.
"""

from __future__ import annotations

import contextlib
import json
import os
import queue
import re
import tempfile
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from dataclasses import dataclass

from ._board import Board, as_position
from ._engine import Engine
from ._errors import EngineError, EngineTerminatedError, EngineTimeoutError
from ._process import Command, Process, command_line
from ._types import Analysis, Limit, Line, Options, Position, Score, Wdl

_Answer = Callable[[], Analysis | EngineError]
"""Waits for one position's result."""

_READ_AHEAD = 4096
_LONGEST_TEXT = 10_000


def analyse_many(
    positions: Iterable[Board | Position | str],
    limit: Limit,
    *,
    multipv: int = 1,
    jobs: int | None = None,
    options: Options | None = None,
    command: Command = None,
    timeout: float | None = None,
) -> Generator[Analysis | EngineError, None, None]:
    """Searches positions on all cores, each from a clean state and at full strength, and yields the results in order.

    It streams, so the positions may be endless. A bad one yields an `EngineError` in its place, and the rest go on.
    `timeout` is the longest wait for one result.
    """
    if isinstance(positions, str):
        raise TypeError("expected many positions, and not one text")
    search = _Search(limit, multipv, jobs, options or {}, command, timeout)
    with contextlib.closing(_Analyzer(search)) as analyzer, contextlib.closing(_Pool(search)) as pool:
        is_plain = limit._words().keys() <= {"depth", "nodes", "movetime"}

        def submit(given: Board | Position | str) -> _Answer:
            position = as_position(given)
            if (fault := _fault(position)) is not None:
                return lambda: EngineError(fault)
            return analyzer.submit(position.start) if is_plain and not position.moves else pool.submit(position)

        with contextlib.closing(_Feeder(positions, submit, analyzer.end_input)) as feeder:
            while (answer := feeder.next_answer()) is not None:
                yield answer()
        analyzer.check_exit()


def _fault(position: object) -> str | None:
    """Why a position cannot be sent: a reader of lines would not give it exactly one answer."""
    text = position.start if isinstance(position, Position) else position
    if not isinstance(text, str):
        return f"expected a FEN, a layout's name, a Position or a Board, and not {type(text).__name__}"
    text = text.strip()
    if len(text) > _LONGEST_TEXT:
        return f"a text of {len(text)} characters is too long for a position"
    if not text[:1].isalnum() or re.search(r"(?i)fen|position|^sep=|[\0\n\r]", text):
        return f"expected a FEN or a layout's name on one line, and not {text[:100]!r}"
    return None


@dataclass(frozen=True)
class _Search:
    limit: Limit
    multipv: int
    jobs: int | None
    options: Options
    command: Command
    timeout: float | None


class _Feeder:
    """Submits positions while their results are read, so that a slow source holds back no result."""

    def __init__(
        self,
        positions: Iterable[Board | Position | str],
        submit: Callable[[Board | Position | str], _Answer],
        on_end: Callable[[], None],
    ) -> None:
        self._answers: queue.SimpleQueue[_Answer | BaseException | None] = queue.SimpleQueue()
        self._room = threading.Semaphore(_READ_AHEAD)
        self._is_closed = False

        def feed() -> None:
            try:
                for position in positions:
                    self._room.acquire()
                    if self._is_closed:
                        return
                    self._answers.put(submit(position))
            except BaseException as error:
                self._answers.put(error)
            finally:
                on_end()
                self._answers.put(None)

        threading.Thread(target=feed, daemon=True).start()

    def next_answer(self) -> _Answer | None:
        answer = self._answers.get()
        self._room.release()
        if isinstance(answer, BaseException):
            raise answer
        return answer

    def close(self) -> None:
        self._is_closed = True
        self._room.release()


class _Analyzer:
    """A running `sumito analyze`."""

    def __init__(self, search: _Search) -> None:
        counts = search.limit._words()
        arguments = [*command_line(search.command), "analyze", "-", "--from=fen", f"--multipv={search.multipv}"]
        arguments += [f"--{word}={counts[word]}" for word in ("depth", "nodes", "movetime") if word in counts]
        arguments += [f"--option={name}={value}" for name, value in search.options.items()]
        arguments += [] if search.jobs is None else [f"--jobs={search.jobs}"]
        self._timeout = search.timeout
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = Process(arguments, self._stderr.fileno())
        self._is_used = False

    def submit(self, text: str) -> _Answer:
        self._is_used = True
        # If it has exited, reading the answer gives its reason.
        with contextlib.suppress(OSError):
            self._process.send(text.strip())
        return self._read

    def _read(self) -> Analysis | EngineError:
        try:
            with self._process.within(self._timeout):
                result = json.loads(self._process.read_line())
        except EngineTerminatedError as error:
            raise EngineTerminatedError(self._complaint() or str(error)) from error
        if "error" in result:
            return EngineError(result["error"])
        lines = (
            Line(Score(**line["score"]), line["depth"], tuple(line["pv"]), Wdl(*line["wdl"]) if "wdl" in line else None)
            for line in result["lines"] or [result]
        )
        return Analysis(tuple(lines), result["nodes"])

    def _complaint(self) -> str:
        self._stderr.seek(0)
        return self._stderr.read().decode(errors="replace").split("error: ")[-1].strip()

    def end_input(self) -> None:
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def check_exit(self) -> None:
        """Reports a bad option even if no position has met it."""
        if not self._is_used and self._process.child.wait() != 0:
            raise EngineTerminatedError(self._complaint())

    def close(self) -> None:
        self._process.close()
        self._stderr.close()


class _Pool:
    """An engine for each thread, started when first needed. The threads are daemons, so none holds up an exit."""

    def __init__(self, search: _Search) -> None:
        self._search = search
        self._tasks: queue.SimpleQueue[tuple[Position, Future[Analysis | EngineError]] | None] = queue.SimpleQueue()
        self._unstarted = search.jobs or _core_count()
        self._engines: list[Engine] = []
        self._is_closed = False

    def submit(self, position: Position) -> _Answer:
        future: Future[Analysis | EngineError] = Future()
        self._tasks.put((position, future))
        if self._unstarted > 0:
            self._unstarted -= 1
            threading.Thread(target=self._work, daemon=True).start()
        return future.result

    def _work(self) -> None:
        engine = None
        while (task := self._tasks.get()) is not None and not self._is_closed:
            position, future = task
            try:
                engine = engine or self._start_engine()
                future.set_result(_analyse(engine, position, self._search))
            except Exception as error:
                future.set_exception(error)
                return
        self._tasks.put(None)

    def _start_engine(self) -> Engine:
        options = {**self._search.options, "Level": 10, "MultiPV": self._search.multipv}
        try:
            engine = Engine(self._search.command, options=options)
            engine._score_as_analyze_does()
        except EngineError as error:
            raise EngineTerminatedError(str(error)) from error
        engine.timeout = self._search.timeout
        self._engines.append(engine)
        if self._is_closed:
            engine.close()
        return engine

    def close(self) -> None:
        self._is_closed = True
        self._tasks.put(None)
        for engine in self._engines:
            engine.close()


def _analyse(engine: Engine, position: Position, search: _Search) -> Analysis | EngineError:
    """What `analyze` would say. Unlike the protocol, it does not search on past a repetition or the length limit."""
    try:
        engine.new_game()
        if (outcome := engine.outcome(position)) is None:
            return engine.analyse(position, search.limit, timeout=search.timeout)
    except (EngineTerminatedError, EngineTimeoutError):
        raise
    except (EngineError, ValueError) as error:
        return EngineError(str(error))
    if outcome.winner is None:
        score, wdl = Score(cp=0), Wdl(0, 1000, 0)
    else:
        has_won = outcome.winner[0] == engine.fen(position).split()[3]
        score, wdl = Score(mate=0), Wdl(1000, 0, 0) if has_won else Wdl(0, 0, 1000)
    shows_wdl = engine.analyse(position, Limit(depth=1)).wdl is not None
    return Analysis((Line(score, 0, (), wdl if shows_wdl else None),), 0)


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
