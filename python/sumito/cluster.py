"""Spreads shards of `sumito match`, `analyze`, `datagen` or `book build` over a Dask cluster, and merges the results.

Workers need this package and the engine, but no shared file system: inputs and results travel through Dask.
"""

from __future__ import annotations

import argparse
import contextlib
import ctypes
import dataclasses
import hashlib
import itertools
import json
import logging
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._errors import EngineError
from ._process import command_line

_EXAMPLE = """example:
  sumito-cluster --scheduler tcp://head:8786 --shards 64 --out result \\
      match --engine cmd=self --engine cmd=self,option.Level=9 --nodes 10000 --games 2000"""

_DATA_HEADER_BYTES = 20
_LEAST_BOOK_POSITIONS_A_SHARD = 4
_BOOK_GROWTH_A_ROUND = 0.1
_PR_SET_PDEATHSIG = 1
# A local worker shares this program's standard error, and one that is closed as it restarts writes tracebacks there.
_MUTE_WORKER = "import os; os.dup2(os.open(os.devnull, os.O_WRONLY), 2)"


@dataclass(frozen=True)
class Job:
    """A subcommand with its own arguments, less `--out` and `--shard`."""

    subcommand: str
    arguments: Sequence[str]
    out: Path
    shards: int
    engine: str | None = None
    """The engine's path on the workers."""


def run(job: Job, client: Any, retries: int = 3) -> bool:
    """Runs the job on a `distributed.Client`. Returns False if `analyze` met a position that it could not read.

    Finished shards are kept in a folder beside the output until all are merged, so running it again continues.
    """
    if job.subcommand == "book":
        _grow_book(job, client, retries)
        return True
    if job.out.exists() and not (job.out.is_dir() and not any(job.out.iterdir())):
        raise EngineError(f"{job.out} exists: name another output")
    return _run_and_merge(job, *_pack_inputs(job), client, retries)


def _grow_book(job: Job, client: Any, retries: int) -> None:
    """What is worth searching depends on what has been searched, so a book grows in rounds, with a merge after each."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--positions", type=_positive, default=1000)
    parser.add_argument("--from", dest="source")
    known, arguments = parser.parse_known_args(job.arguments)
    if arguments[:1] != ["build"]:
        raise EngineError("expected build right after book")
    command, _ = _pack_inputs(dataclasses.replace(job, arguments=arguments))
    # This adds no position. It checks the arguments, and makes the file with its starts if there is none.
    source = [f"--from={known.source}"] if known.source else []
    _run_here(job, ["book", *arguments, *source, "--positions=0", f"--out={job.out}"])
    last_size = -1
    while last_size < (size := _book_size(job)) < known.positions:
        growth = max(_LEAST_BOOK_POSITIONS_A_SHARD * job.shards, int(_BOOK_GROWTH_A_ROUND * size))
        flags = ["--from=book", f"--positions={min(size + growth, known.positions)}"]
        _run_and_merge(job, [*command, *flags], {"book": job.out.read_bytes()}, client, retries)
        last_size = size
    print(f"{job.out} holds {size} positions")


def _book_size(job: Job) -> int:
    return int(json.loads(_run_here(job, ["book", "info", str(job.out), "--json"]))["positions"])


def _run_here(job: Job, arguments: list[str]) -> str:
    finished = subprocess.run([*_local_engine(job), *arguments], capture_output=True, text=True, errors="replace")
    if finished.returncode != 0:
        raise EngineError(finished.stderr.strip().removeprefix("error: "))
    return finished.stdout


def _local_engine(job: Job) -> list[str]:
    # The workers' path need not exist on this machine.
    return command_line(shutil.which(job.engine) if job.engine else None)


def _run_and_merge(job: Job, arguments: list[str], inputs: dict[str, bytes], client: Any, retries: int) -> bool:
    parts = _claim_parts(job, inputs)
    missing = [part for part in range(1, job.shards + 1) if not (parts / str(part)).exists()]
    commands = {part: [*arguments, f"--shard={part}/{job.shards}"] for part in missing}
    finished = _run_shards(client, job.engine, commands, inputs, retries)
    try:
        for done, (part, files) in enumerate(finished, job.shards - len(missing) + 1):
            draft = Path(tempfile.mkdtemp(dir=parts))
            _unpack(files, draft)
            draft.rename(parts / str(part))
            print(f"{done} of {job.shards} shards are done", file=sys.stderr, flush=True)
    except Exception as error:
        if isinstance(error, CancelledError) or client.status != "running":
            raise EngineError("the scheduler was lost: run the same command again to continue") from error
        raise
    is_clean = _merge(job, [parts / str(part) / "out" for part in range(1, job.shards + 1)], parts / "merged")
    shutil.rmtree(parts)
    return is_clean


def _run_shards(
    client: Any, engine: str | None, commands: dict[int, list[str]], inputs: dict[str, bytes], retries: int
) -> Iterator[tuple[int, dict[str, bytes]]]:
    """Each shard's files, as it ends. The tries are counted here, since Dask's `retries` leave out a worker's death."""
    dask = _dask()
    failures = dict.fromkeys(commands, 0)
    running: dict[Any, int] = {}
    ended = dask.as_completed()
    shipped = None

    def submit(part: int) -> None:
        nonlocal shipped
        # Inputs are part of the graph, and not scattered, so that they outlive the worker that held them.
        if shipped is None or shipped.status == "error":
            shipped = client.submit(dict, inputs, pure=False)
        future = client.submit(_run_shard, engine, commands[part], shipped, pure=False)
        running[future] = part
        ended.add(future)

    for part in commands:
        submit(part)
    for future in ended:
        part = running.pop(future)
        try:
            files = future.result()
        except CancelledError:
            raise
        except Exception as error:
            has_died = isinstance(error, dask.KilledWorker)
            failures[part] += getattr(error, "allowed_failures", 0) + 1
            if failures[part] <= retries:
                submit(part)
            elif has_died:
                raise EngineError(f"shard {part} lost its worker on each of {failures[part]} tries") from error
            else:
                raise
        else:
            yield part, files


def _dask() -> Any:
    try:
        import distributed
    except ImportError:
        sys.exit("error: Dask is not installed: install this package with its extra, [cluster]")
    return distributed


def _claim_parts(job: Job, inputs: dict[str, bytes]) -> Path:
    parts = job.out.with_name(job.out.name + ".shards")
    parts.mkdir(parents=True, exist_ok=True)
    digests = [hashlib.sha256(content).hexdigest() for content in inputs.values()]
    description, path = json.dumps([job.subcommand, list(job.arguments), job.shards, *digests]), parts / "job.json"
    if (any(part.name.isdigit() for part in parts.iterdir())) and path.read_text() != description:
        raise EngineError(f"{parts} has the shards of other arguments or another input: repeat them, or remove it")
    path.write_text(description)
    return parts


def _pack_inputs(job: Job) -> tuple[list[str], dict[str, bytes]]:
    """The arguments for a worker, and the files that they name."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for flag in ("--book", "--out", "--shard", "--sprt", "--to"):
        parser.add_argument(flag)
    known, arguments = parser.parse_known_args(job.arguments)
    if known.out or known.shard or known.sprt:
        raise EngineError("--out, --shard and --sprt cannot apply to shards; give --out before the subcommand")
    if known.to is not None and known.to.lower() != "json":
        raise EngineError(f"--to {known.to} cannot apply to shards, which are merged as lines of JSON")
    inputs = {}
    if job.subcommand == "analyze":
        if not arguments or arguments[0].startswith("--"):
            raise EngineError("expected the input file right after analyze")
        inputs["input"] = sys.stdin.buffer.read() if arguments[0] == "-" else Path(arguments[0]).read_bytes()
        arguments[0] = "input"
    if known.book:
        inputs["book"] = Path(known.book).read_bytes()
        arguments.append("--book=book")
    # Dask already runs one shard on each core.
    if job.subcommand != "match" and not any(word.startswith(("--jobs", "-j")) for word in arguments):
        arguments.append("--jobs=1")
    return [job.subcommand, *arguments, "--out=out"], inputs


def _unpack(files: dict[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        path = (folder / name).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise EngineError(f"{name!r} is not a file of the shard")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)


def _run_shard(engine: str | None, arguments: list[str], inputs: dict[str, bytes]) -> dict[str, bytes]:
    """Runs on a worker, and returns the files that the engine wrote."""
    with tempfile.TemporaryDirectory(prefix="sumito-shard-") as name:
        folder = Path(name)
        _unpack(inputs, folder)
        # The engine runs where the worker does, so that relative paths in the arguments mean what they would there.
        local = {
            "input": str(folder / "input"),
            "--book=book": f"--book={folder}/book",
            "--from=book": f"--from={folder}/book",
            "--out=out": f"--out={folder}/out",
        }
        command = [*command_line(engine), *(local.get(word, word) for word in arguments)]
        finished = subprocess.run(
            command, capture_output=True, text=True, errors="replace", preexec_fn=_die_with_worker()
        )
        # `analyze` fails for a bad position, but its output is whole and says so.
        if finished.returncode != 0 and not (arguments[0] == "analyze" and (folder / "out").exists()):
            raise EngineError(finished.stderr.strip()[-2000:] or f"the engine exited with status {finished.returncode}")
        written = (path for path in folder.rglob("*") if path.is_file() and path.relative_to(folder).parts[0] == "out")
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in written}


def _die_with_worker() -> Any:
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))


def _merge(job: Job, outputs: list[Path], draft: Path) -> bool:
    if job.subcommand == "match":
        if subprocess.run([*_local_engine(job), "report", *map(str, outputs), f"--out={job.out}"]).returncode != 0:
            raise EngineError("the shards could not be merged")
        return True
    if job.subcommand == "book":
        _run_here(job, ["book", "merge", *map(str, outputs), f"--out={job.out}"])
        return True
    is_clean = True
    with draft.open("wb") as merged:
        if job.subcommand == "datagen":
            for nth, output in enumerate(outputs):
                merged.write(output.read_bytes()[_DATA_HEADER_BYTES if nth else 0 :])
        else:
            for line in _interleave(outputs):
                is_clean &= b'"error":' not in line
                merged.write(line)
    draft.replace(job.out)
    return is_clean


def _interleave(paths: list[Path]) -> Iterator[bytes]:
    with contextlib.ExitStack() as stack:
        files = [stack.enter_context(path.open("rb")) for path in paths]
        yield from filter(None, itertools.chain.from_iterable(itertools.zip_longest(*files)))


def _positive(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError("expected a whole number from 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="sumito-cluster", description=__doc__, epilog=_EXAMPLE, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--out", type=Path, required=True, help="the merged folder or file")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler (default: a cluster on this machine)")
    parser.add_argument("--workers", type=_positive, help="workers of the local cluster (default: one for each core)")
    parser.add_argument("--shards", type=_positive, default=16, help="how many parts to make (default: 16)")
    parser.add_argument(
        "--retries", type=int, default=3, help="further tries of a shard that fails or whose worker dies (default: 3)"
    )
    parser.add_argument("--sumito", metavar="PATH", help="the engine on the workers (default: $SUMITO or sumito)")
    parser.add_argument("subcommand", choices=["match", "analyze", "datagen", "book"])
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="the subcommand's own")
    flags = parser.parse_args()
    job = Job(flags.subcommand, flags.arguments, flags.out, flags.shards, flags.sumito)
    dask = _dask()
    # Dask logs a traceback for each failure that is retried or reported here.
    logging.disable(logging.ERROR)
    try:
        with contextlib.ExitStack() as stack:
            address = flags.scheduler or stack.enter_context(
                dask.LocalCluster(
                    n_workers=flags.workers,
                    threads_per_worker=1,
                    dashboard_address=None,
                    scheduler_kwargs={"allowed_failures": 0, "dashboard_address": "127.0.0.1:0"},
                    silence_logs=logging.CRITICAL,
                    preload=[_MUTE_WORKER],
                )
            )
            is_clean = run(job, stack.enter_context(dask.Client(address)), flags.retries)
    except (EngineError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("stopped: run the same command again to continue")
    if not is_clean:
        sys.exit(f"error: some positions could not be read: {job.out} has the cause in their place")


if __name__ == "__main__":
    main()
