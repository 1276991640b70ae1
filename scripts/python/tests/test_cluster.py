import os
import re
import signal
import subprocess
import sys
import threading
import time

import pytest
from distributed import Client, LocalCluster
from sumito import EngineError, cluster

SUMITO = os.environ["SUMITO"]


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
    assert (tmp_path / "spread/summary.json").read_text() == (tmp_path / "alone/summary.json").read_text()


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
    script = [sys.executable, "-m", "sumito.cluster", f"--out={tmp_path / 'spread'}", "--shards=2", "--workers=1"]
    subprocess.check_call([*script, "datagen", *flags])
    subprocess.check_call([SUMITO, "datagen", *flags, "--jobs=1", f"--out={tmp_path / 'alone'}"])
    assert (tmp_path / "spread").read_bytes() == (tmp_path / "alone").read_bytes()
