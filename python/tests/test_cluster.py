import dataclasses
import os
import re
import signal
import subprocess
import sys
import threading
import time

import pytest
from distributed import Client, LocalCluster
from sumito import Board, Book, EngineError, cluster

SUMITO = os.environ["SUMITO"]
SCRIPT = [sys.executable, "-m", "sumito.cluster"]


@pytest.fixture(scope="module")
def client():
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as local, Client(local) as connected:
        yield connected


def games(folder):
    """The records, without the times in their comments."""
    return re.sub(r" [\d.]+s}", "}", (folder / "games.apgn").read_text()).split()


def test_a_match_survives_a_killed_worker(client, tmp_path):
    flags = ["--engine=cmd=self", "--engine=cmd=self,option.EvalFile=classic", "--nodes=500", "--max-plies=80"]
    flags += ["--games=24", "--at-max-plies=lead"]
    subprocess.check_call([SUMITO, "match", *flags, f"--out={tmp_path / 'alone'}"])
    workers, killed = client.run(os.getpid), []

    def kill_a_busy_worker():
        deadline = time.monotonic() + 60
        while not killed and time.monotonic() < deadline:
            time.sleep(0.01)
            busy = [address for address, tasks in client.processing().items() if tasks]
            if busy and list(tmp_path.glob("spread.shards/[0-9]")):
                os.kill(workers[busy[0]], signal.SIGKILL)
                killed.append(busy[0])

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    cluster.run(cluster.Job("match", flags, tmp_path / "spread", shards=6), client)
    killer.join()
    assert killed
    assert games(tmp_path / "spread") == games(tmp_path / "alone")
    summaries = [(tmp_path / name / "summary.json").read_text() for name in ("spread", "alone")]
    spread, alone = (re.sub(r'"mean_move_ms": .*', "", summary) for summary in summaries)
    assert spread == alone


def test_analysis_comes_back_in_order_with_its_errors(client, tmp_path):
    (tmp_path / "positions").write_text("standard\nbelgian\nnowhere\nstar\nalien\n")
    flags = [str(tmp_path / "positions"), "--nodes=500"]
    assert not cluster.run(cluster.Job("analyze", flags, tmp_path / "out.jsonl", shards=7), client)
    alone = subprocess.run([SUMITO, "analyze", *flags], capture_output=True).stdout
    assert (tmp_path / "out.jsonl").read_bytes() == alone and alone.count(b"\n") == 5


def test_a_failing_shard_gives_the_engines_reason(client, tmp_path):
    with pytest.raises(EngineError, match="unknown option"):
        cluster.run(cluster.Job("datagen", ["--option=Hsah=1"], tmp_path / "out", shards=1), client, retries=1)


def test_the_script_starts_its_own_cluster(tmp_path):
    flags = ["--games=2", "--nodes=50"]
    script = [*SCRIPT, f"--out={tmp_path / 'spread'}", "--shards=2", "--workers=1"]
    subprocess.check_call([*script, "datagen", *flags])
    subprocess.check_call([SUMITO, "datagen", *flags, "--jobs=1", f"--out={tmp_path / 'alone'}"])
    assert (tmp_path / "spread").read_bytes() == (tmp_path / "alone").read_bytes()


def wrapped_engine(folder, before):
    """The engine, behind a shell script that first runs `before`."""
    path = folder / "engine"
    path.write_text(f'#!/bin/sh\ncd {folder}\n{before}\nexec {SUMITO} "$@"\n')
    path.chmod(0o755)
    return str(path)


def test_the_merge_uses_the_named_engine(client, tmp_path, monkeypatch):
    monkeypatch.setenv("SUMITO", "/no/such/engine")
    flags = ["--engine=cmd=self,name=A", "--engine=cmd=self,name=B", "--depth=1", "--max-plies=20", "--games=4"]
    cluster.run(cluster.Job("match", flags, tmp_path / "out", shards=2, engine=SUMITO), client)
    assert games(tmp_path / "out").count("[Result") == 4


def test_a_table_is_not_merged_as_lines_of_json(client, tmp_path):
    with pytest.raises(EngineError, match="--to csv cannot apply to shards"):
        cluster.run(cluster.Job("analyze", ["positions", "--to", "csv"], tmp_path / "out", shards=2), client)


def test_shards_of_an_edited_input_are_refused(client, tmp_path):
    positions = tmp_path / "positions"
    positions.write_text("standard\nbelgian\n")
    # The second shard fails once the first is kept.
    wait = "while [ ! -e out.shards/1 ]; do sleep 0.05; done; exit 1"
    fickle = wrapped_engine(tmp_path, f'case "$*" in *2/2*) {wait};; esac')
    job = cluster.Job("analyze", [str(positions), "--depth=1"], tmp_path / "out", shards=2)
    with pytest.raises(EngineError, match="status 1"):
        cluster.run(dataclasses.replace(job, engine=fickle), client, retries=0)
    positions.write_text("star\nbelgian\n")
    with pytest.raises(EngineError, match="another input"):
        cluster.run(job, client)
    positions.write_text("standard\nbelgian\n")
    assert cluster.run(job, client) and (tmp_path / "out").read_text().count("\n") == 2


def test_retries_cover_a_workers_death(tmp_path):
    last_words = "echo Traceback > /proc/$PPID/fd/2"
    deadly = wrapped_engine(
        tmp_path, f"{last_words}; echo >> tries; [ $(wc -l < tries) -le 3 ] && kill -9 $PPID && exit"
    )
    script = [*SCRIPT, f"--out={tmp_path / 'out'}", "--shards=1", "--workers=1", f"--sumito={deadly}", "--retries=1"]
    command = [*script, "datagen", "--games=1", "--nodes=50"]
    failed = subprocess.run(command, capture_output=True, text=True)
    assert (failed.returncode, failed.stderr) == (1, "error: shard 1 lost its worker on each of 2 tries\n")
    subprocess.check_call(command)
    assert (tmp_path / "tries").read_text().count("\n") == 4 and (tmp_path / "out").exists()


def test_a_lost_scheduler_is_one_line(tmp_path):
    def wait_for(name, process):
        while not (tmp_path / name).exists() and process.poll() is None:
            time.sleep(0.02)

    address = f"--scheduler-file={tmp_path / 'address'}"
    flags = ["--host=127.0.0.1", "--port=0", "--no-dashboard", "--dashboard-address=127.0.0.1:0", address]
    scheduler = subprocess.Popen([sys.executable, "-m", "distributed.cli.dask_scheduler", *flags])
    try:
        wait_for("address", scheduler)
        with Client(scheduler_file=tmp_path / "address", set_as_default=False) as probe:
            script = [*SCRIPT, f"--out={tmp_path / 'out'}", f"--scheduler={probe.scheduler.address}", "datagen"]
        # Dask would try to connect again for half a minute.
        environment = {**os.environ, "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "5s"}
        job = subprocess.Popen(script, stderr=subprocess.PIPE, text=True, env=environment)
        wait_for("out.shards/job.json", job)
    finally:
        scheduler.kill()
        scheduler.wait()
    assert job.communicate()[1] == "error: the scheduler was lost: run the same command again to continue\n"
    assert job.returncode == 1


def test_a_book_grows_in_rounds_and_can_be_extended(client, tmp_path):
    out, flags = tmp_path / "book", ["build", "--layout=german", "--nodes=100", "--option=Hash=1"]
    for size in (12, 20):
        cluster.run(cluster.Job("book", [*flags, f"--positions={size}"], out, shards=2), client)
        assert len(Book(out)) == size and len(Board("german").book_moves(Book(out))[0].pv) > 1
    assert list(tmp_path.iterdir()) == [out]
    with pytest.raises(EngineError, match="cannot be compared"):
        cluster.run(cluster.Job("book", ["build", "--nodes=101"], out, shards=2), client)
