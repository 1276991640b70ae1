"""Measures the figures of docs/performance.md. Linux only; run it on an idle machine.

    SUMITO=target/release/sumito python3 scripts/measure.py [NAME...]

`research` and `interfaces` need the Python package: pip install .
NATIVE and BASELINE may name other builds for `speed` to run in turn with this one, such as the last release.
`searches` runs BASELINE too, and each file that NETWORKS lists as PATH does. BOOK may name its file of FENs.
"""

from __future__ import annotations

import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

SUMITO = os.environ.get("SUMITO", "sumito")
LAG_MILLISECONDS = 1


class Pipe:
    def __init__(self, program: str = SUMITO) -> None:
        self.child = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, lines: str, last: str) -> list[str]:
        assert self.child.stdin and self.child.stdout
        print(lines, file=self.child.stdin, flush=True)
        replies = [self.child.stdout.readline()]
        while not replies[-1].startswith(last):
            replies.append(self.child.stdout.readline())
            assert replies[-1], "the engine has exited"
        return replies

    def milliseconds(self, lines: str, last: str) -> float:
        started = time.perf_counter()
        self.ask(lines, last)
        return 1000 * (time.perf_counter() - started)

    def peak_mebibytes(self) -> float:
        return int(Path(f"/proc/{self.child.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

    def close(self) -> None:
        self.child.communicate("quit\n")


def spread(values: list[float]) -> str:
    return f"median {statistics.median(values):.2f}, worst {max(values):.2f}"


def after(line: str, name: str) -> int:
    words = line.split()
    return int(words[words.index(name) + 1])


def timed(*arguments: object) -> float:
    """The seconds that a subcommand takes."""
    started = time.perf_counter()
    subprocess.run([SUMITO, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def speed(_: Path) -> None:
    def runs_here(path: str) -> bool:
        environment = os.environ | {"SUMITO_SIMD": path}
        return (
            f"on the {path} path"
            in subprocess.run([SUMITO, "bench"], capture_output=True, text=True, env=environment).stdout
        )

    paths = list(filter(runs_here, ("avx512", "avx2", "neon", "portable")))
    builds = {path: (SUMITO, path) for path in paths}
    builds |= {name.lower(): (os.environ[name], paths[0]) for name in ("NATIVE", "BASELINE") if name in os.environ}
    runs: dict[str, list[tuple[int, int, int]]] = {name: [] for name in builds}
    for _round in range(9):
        for name, (program, path) in builds.items():
            script, environment = "position layout belgian\nperft 5\nbench\n", os.environ | {"SUMITO_SIMD": path}
            lines = subprocess.check_output([program], input=script, text=True, env=environment).splitlines()
            runs[name].append((after(lines[0], "nps"), int(lines[-1].split()[0]), after(lines[-1], "nodes")))
    for name, results in runs.items():
        perft, nodes, bench = (statistics.median(column) for column in zip(*results, strict=True))
        print(f"{name}: perft 5 at {perft / 1e9:.2f} G/s; bench {nodes} nodes at {bench / 1e6:.2f} M/s")


def searches(folder: Path) -> None:
    """The speed of play, with the default table. A process can be slow for life, so each does only a few searches."""
    fens = Path(os.environ["BOOK"]).read_text().splitlines() if "BOOK" in os.environ else positions(folder)[::150]
    fens = [fen for fen in fens if fen.strip() and not fen.startswith("#")][:96]
    networks = ["<built-in>", *filter(None, os.environ.get("NETWORKS", "").split(os.pathsep))]
    builds = {"baseline": (os.environ["BASELINE"], "<built-in>")} if "BASELINE" in os.environ else {}
    builds |= {network: (SUMITO, network) for network in networks}
    nodes, milliseconds = dict.fromkeys(builds, 0), dict.fromkeys(builds, 0.0)
    for first in 2 * list(range(0, len(fens), 4)):
        engines = {name: Pipe(program) for name, (program, _network) in builds.items()}
        for name, engine in engines.items():
            replies = engine.ask(f"setoption name EvalFile value {builds[name][1]}\nisready", "readyok")
            assert len(replies) == 1, replies[0]
            engine.ask("go nodes 20000", "bestmove")
        for fen in fens[first : first + 4]:
            for name, engine in engines.items():
                engine.ask(f"ucinewgame\nposition fen {fen}\nisready", "readyok")
                started = time.perf_counter()
                nodes[name] += after(engine.ask("go nodes 200000", "bestmove")[-2], "nodes")
                milliseconds[name] += 1000 * (time.perf_counter() - started)
        for engine in engines.values():
            engine.close()
    speeds = {name: nodes[name] / milliseconds[name] / 1000 for name in builds}
    for name, rate in speeds.items():
        print(f"{name}: {rate:.2f} M nodes a second, {rate / next(iter(speeds.values())):.3f} times the first")


def threads(_: Path) -> None:
    engine, speeds = Pipe(), {1: 0, 2: 0}
    for layout in ("belgian", "standard", "german", "alien"):
        for count in speeds:
            engine.ask(f"setoption name Threads value {count}\nucinewgame\nisready", "readyok")
            speeds[count] += after(engine.ask(f"position layout {layout}\ngo movetime 1000", "bestmove")[-2], "nps")
    print(f"two threads search {speeds[2] / speeds[1]:.2f} times the nodes a second of one")
    engine.close()


def latency(_: Path) -> None:
    starts, stops, overruns = [], [], []
    for nth in range(30):
        started, engine = time.perf_counter(), Pipe()
        engine.ask("uci", "uciok")
        starts.append(1000 * (time.perf_counter() - started))
        engine.ask(f"setoption name Threads value {1 + nth % 2}\nisready", "readyok")
        engine.ask("position layout belgian\ngo infinite", "info depth 9")
        stops.append(engine.milliseconds("stop", "bestmove"))
        overruns.append(engine.milliseconds("go movetime 20", "bestmove") - 20)
        engine.close()
    print(f"ms from start to uciok: {spread(starts)}\nms from stop to bestmove: {spread(stops)}")
    print(f"ms past movetime: {spread(overruns)}")
    engine, position = Pipe(), "position startpos moves " + "c3d3 g5f5 d3c3 f5g5 " * 25 + "\n"
    print(
        f"microseconds for a position of 100 plies: {engine.milliseconds(position * 1000 + 'isready', 'readyok'):.0f}"
    )
    engine.close()


def clock(_: Path) -> None:
    """A thousand plies of sudden death. When a game is decided, the marbles are set up again and the clocks run on."""
    for layout in ("standard", "belgian"):
        engines, clocks = [Pipe(), Pipe()], [10_000.0, 10_000.0]
        for engine in engines:
            engine.ask("setoption name Repetition value none\nisready", "readyok")
        board = engines[0].ask(f"position layout {layout}\nfen", "fen")[-1].split()[1]
        position = f"position fen {board} 0 0 b 0 1 moves"
        for ply in range(1000):
            side = ply % 2
            if engines[side].ask(f"{position}\nquery reason", "response")[-1].split()[1] != "none":
                position = f"position fen {board} 0 0 {'bw'[side]} 0 {ply // 2 + 1} moves"
            started = time.perf_counter()
            reply = engines[side].ask(f"{position}\ngo btime {clocks[0]:.0f} wtime {clocks[1]:.0f}", "bestmove")
            clocks[side] -= 1000 * (time.perf_counter() - started) + LAG_MILLISECONDS
            position += " " + reply[-1].split()[1]
        print(f"ms left of 10 s after 1,000 plies from {layout}: {clocks[0]:.0f} and {clocks[1]:.0f}")
        for engine in engines:
            engine.close()


def memory(_: Path) -> None:
    engine = Pipe()
    for game in range(1, 1001):
        engine.ask(f"ucinewgame\nposition layout belgian\nsetoption name Seed value {game}\nisready", "readyok")
        move = ""
        for ply in range(200):
            # Two weak moves make the games differ, and a long search now and then fills the table.
            level, nodes = (1 if ply < 2 else 10), (3_000_000 if ply == 2 and game % 500 == 1 else 150)
            request = f"moves {move}\nsetoption name Level value {level}\ngo nodes {nodes}"
            if (move := engine.ask(request, "bestmove")[-1].split()[1]) == "(none)":
                break
        if game in (1, 10, 100, 1000):
            print(f"peak MiB with Hash 64, after {game} games: {engine.peak_mebibytes():.1f}")
    engine.close()


def games_file(folder: Path) -> Path:
    """About a million plies: 100 games of the engine's, repeated."""
    if not (folder / "games.apgn").exists():
        engines = ["--engine=cmd=self"] * 2
        timed("match", *engines, "--nodes=100", "--games=100", "--max-plies=200", "--out", folder / "match")
        text = re.sub(r"\{.*?\}( \d+\.\.\.|\n\d+\.\.\.)?", "", (folder / "match/games.apgn").read_text())
        (folder / "games.apgn").write_text(text * 70)
    return folder / "games.apgn"


def positions(folder: Path) -> list[str]:
    command = [SUMITO, "convert", str(games_file(folder)), "--to=fen", "--every-ply"]
    return subprocess.check_output(command, text=True).splitlines()


def research(folder: Path) -> None:
    import sumito  # The other measures run without it.

    fens = positions(folder)
    plies = len(fens) - 7000
    print(f"convert: {plies / timed('convert', games_file(folder), '--to=fen') / 1e6:.2f} M plies a second")
    random.Random(1).shuffle(fens)
    for count in (100_000, 1_000_000):
        (folder / "fens").write_text("\n".join((fens * 2)[:count]) + "\n")
        started = time.perf_counter()
        child = subprocess.Popen(
            [SUMITO, "analyze", folder / "fens", "--depth=1", "--jobs=1"], stdout=subprocess.DEVNULL
        )
        peak = ""
        while child.poll() is None:
            peak = "".join(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{child.pid}/status").read_text())) or peak
            time.sleep(0.02)
        rate = count / (time.perf_counter() - started)
        print(f"analyze --depth 1, {count} positions: {rate:.0f} a second, peak {int(peak) / 1024:.1f} MiB")
    (folder / "fens").write_text("\n".join(fens[:2000]) + "\n")
    seconds = [
        timed("analyze", folder / "fens", "--nodes=10000", "-j", jobs, "-o", folder / f"{jobs}") for jobs in (1, 2)
    ]
    is_same = (folder / "1").read_bytes() == (folder / "2").read_bytes()
    print(f"analyze --nodes 10000: two jobs are {seconds[0] / seconds[1]:.2f} times as fast; same results: {is_same}")
    with sumito.Engine() as engine:
        started = time.perf_counter()
        for fen in fens[:30_000]:
            engine.legal_moves(fen)
        print(f"Python's legal_moves: {30_000 / (time.perf_counter() - started):.0f} a second")


def queries(_: Path) -> None:
    """How soon a query with a position of its own is answered, during a search on all cores."""
    engine = Pipe()
    engine.ask(f"setoption name Threads value {len(os.sched_getaffinity(0))}\ngo infinite", "info depth 8")
    for query, last in ("legalmoves", "legalmoves"), ("eval", "eval"), ("enumerate", "enumerateok"):
        waits = []
        for _round in range(200):
            waits.append(engine.milliseconds(f"{query} position layout belgian moves a1b2", last))
            time.sleep(0.01)
        print(f"ms for {query} during a search: {spread(waits)}")
    engine.close()


def interfaces(folder: Path) -> None:
    """Positions a second on one thread, through each interface that labels positions, for a small and a large input."""
    import sumito

    fens = list(dict.fromkeys(positions(folder)))
    limit, path = sumito.Limit(nodes=200), folder / "fens"
    flags = [path, "--nodes=200", "--jobs=1", "--out", folder / "labels"]

    def seconds(work: Callable[[], object]) -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    # A small job is over so soon that one stall of the machine would decide its figure.
    speeds: dict[str, list[float]] = {}
    for count in [100] * 9 + [100_000]:
        some = (fens * 10)[:count]
        path.write_text("\n".join(some) + "\n")
        env = sumito.VectorEnv(count, some[:100], seed=1, random_plies=8)
        with sumito.Engine(options={"UCI_AnalyseMode": True}) as engine:
            jobs: dict[str, Callable[[], object]] = {
                "analyze": partial(timed, "analyze", *flags),
                "analyze --to csv": partial(timed, "analyze", *flags, "--to=csv"),
                "analyze --every-move": partial(timed, "analyze", *flags, "--every-move"),
                "analyze --every-move --to csv": partial(timed, "analyze", *flags, "--every-move", "--to=csv"),
                "analyse_columns": partial(sumito.analyse_columns, some, limit, jobs=1),
                "analyse_columns, every move": partial(sumito.analyse_columns, some, limit, jobs=1, every_move=True),
                "analyse_many": partial(list, sumito.analyse_many(some, limit, jobs=1)),
                "Board.search": partial(list, (sumito.Board(fen).search(limit) for fen in some)),
                "Engine.analyse": partial(list, (engine.analyse(fen, limit) for fen in some)),
                "Engine.analysis": partial(list, (engine.analysis(fen, limit).wait() for fen in some)),
                "VectorEnv.evaluate": env.evaluate,
                "VectorEnv.policy": env.policy,
                "VectorEnv.legal_policy": env.legal_policy,
            }
            for name, work in jobs.items():
                speeds.setdefault(f"{name}, {count} positions", []).append(count / seconds(work))
    for name, rounds in speeds.items():
        print(f"{name}: {statistics.median(rounds):,.0f} a second")


def referee(folder: Path) -> None:
    flags = ["--engine=cmd=self"] * 2 + ["--nodes=1", "--games=200", "--max-plies=200", f"--out={folder}/referee"]
    started, child = time.perf_counter(), subprocess.Popen([SUMITO, "match", *flags], stdout=subprocess.DEVNULL)
    os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
    ticks = sum(map(int, Path(f"/proc/{child.pid}/stat").read_text().split()[13:15]))
    own, whole = ticks / os.sysconf("SC_CLK_TCK"), time.perf_counter() - started
    child.wait()
    plies = sum(map(int, re.findall(r'\[Plies "(\d+)"', (folder / "referee/games.apgn").read_text())))
    print(f"ms a move: {1000 * own / plies:.3f} of the referee's CPU; {1000 * whole / plies:.3f} with the engines")


BENCHMARKS: list[Callable[[Path], None]] = [
    speed,
    searches,
    threads,
    latency,
    queries,
    clock,
    memory,
    research,
    interfaces,
    referee,
]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in BENCHMARKS:
            if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
                benchmark(Path(scratch))
