"""Many searches at once, as a stream: on the native module's threads, or on subprocesses if the caller names one."""

from __future__ import annotations

import contextlib
import os
import queue
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future

from . import _native
from ._board import Board, analysis_of, as_position, native_limits, rules_of
from ._checks import instance, whole
from ._engine import Engine
from ._errors import EngineError, EngineTerminatedError, EngineTimeoutError
from ._process import Command
from ._types import Analysis, Limit, Line, Options, Position, Score, Wdl

_Result = Analysis | EngineError
_Pending = Callable[[], _Result]
"""Waits for one position's result."""

_READ_AHEAD = 4096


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
    `timeout` is the longest wait for one result. The searches run in this process, unless `command` names an engine.
    """
    if isinstance(positions, str):
        raise TypeError("expected many positions, and not one text")
    instance("limit", limit, Limit)
    jobs = job_count(jobs)
    options = {**(options or {}), "MultiPV": multipv, "UCI_AnalyseMode": True}
    try:
        pool = _Threads(jobs, options) if command is None else _Subprocesses(jobs, options, command)
    except (EngineError, ValueError) as error:
        raise EngineTerminatedError(str(error)) from error

    def submit(given: Board | Position | str) -> _Pending:
        try:
            board = given.copy() if isinstance(given, Board) else Board(as_position(given))
        except (TypeError, ValueError) as error:
            failure = EngineError(str(error))
            return lambda: failure
        return pool.submit(board, limit, timeout)

    owner = os.getpid()
    with contextlib.closing(pool), contextlib.closing(_results_in_order(map(submit, positions))) as results:
        for result in results:
            yield result
            if os.getpid() != owner:
                raise EngineTerminatedError("a forked process cannot go on with this stream: call analyse_many there")


def job_count(jobs: int | None) -> int:
    return min(_native.core_count(), 256) if jobs is None else whole("jobs", jobs, 1, 256)


def _results_in_order(submitted: Iterable[_Pending]) -> Generator[_Result, None, None]:
    """Iterates over `submitted` on another thread, so that a slow source of positions holds back no result."""
    ahead: queue.SimpleQueue[_Pending | BaseException | None] = queue.SimpleQueue()
    room, closed = threading.Semaphore(_READ_AHEAD), threading.Event()

    def feed() -> None:
        try:
            for pending in submitted:
                ahead.put(pending)
                room.acquire()
                if closed.is_set():
                    return
            ahead.put(None)
        except BaseException as error:
            ahead.put(error)

    threading.Thread(target=feed, daemon=True).start()
    try:
        while (pending := ahead.get()) is not None:
            if isinstance(pending, BaseException):
                raise pending
            room.release()
            yield pending()
    finally:
        closed.set()
        room.release()


class _Threads:
    def __init__(self, jobs: int, options: Options) -> None:
        self._pool = _native.Pool(jobs, [(name, str(value)) for name, value in options.items()])
        self.close = self._pool.close

    def submit(self, board: Board, limit: Limit, timeout: float | None) -> _Pending:
        pending = self._pool.submit(board._game, rules_of(board) is not None, native_limits(limit, board.turn))

        def result() -> Analysis:
            if (parts := pending.wait(timeout)) is None:
                raise EngineTimeoutError(f"the engine did not answer within {timeout} s")
            return analysis_of(parts)

        return result


class _Subprocesses:
    """An engine for each thread. The threads are daemons, so that a stream which is left open holds up no exit."""

    def __init__(self, jobs: int, options: Options, command: Command) -> None:
        self._tasks: queue.SimpleQueue[tuple[Board, Limit, float | None, Future[_Result]] | None] = queue.SimpleQueue()
        self._engines = [Engine(command, options=options) for _ in range(jobs)]
        for engine in self._engines:
            threading.Thread(target=self._work, args=(engine,), daemon=True).start()

    def submit(self, board: Board, limit: Limit, timeout: float | None) -> _Pending:
        future: Future[_Result] = Future()
        self._tasks.put((board, limit, timeout, future))
        return future.result

    def _work(self, engine: Engine) -> None:
        for board, limit, timeout, future in iter(self._tasks.get, None):
            try:
                engine.timeout = timeout
                future.set_result(_analyse(engine, board, limit))
            except Exception as error:
                return future.set_exception(error)

    def close(self) -> None:
        for engine in self._engines:
            self._tasks.put(None)
            engine.close()


def _analyse(engine: Engine, board: Board, limit: Limit) -> _Result:
    """As in the native pool, a game that has ended by repetition or at the length limit is not searched."""
    try:
        engine.new_game()
        if (outcome := engine.outcome(board)) is None:
            return engine.analyse(board, limit, timeout=engine.timeout)
    except (EngineTerminatedError, EngineTimeoutError):
        raise
    except EngineError as error:
        return error
    wdl = {None: Wdl(0, 1000, 0), board.turn: Wdl(1000, 0, 0)}.get(outcome.winner, Wdl(0, 0, 1000))
    shows_wdl = engine.analyse(board, Limit(depth=1)).wdl is not None
    score, points = Score(mate=0) if outcome.winner else Score(cp=0), (wdl.win + wdl.draw / 2) / 1000
    return Analysis((Line(score, 0, (), wdl if shows_wdl else None, points=points),), 0)
