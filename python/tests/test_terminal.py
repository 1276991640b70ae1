import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/terminal.py"


@pytest.mark.skipif(sys.platform == "win32", reason="the engine is wrapped in a shell script")
def test_the_example_front_end_plays_a_game_and_lists_moves_while_it_ponders(tmp_path):
    log, engine = tmp_path / "log", tmp_path / "engine"
    engine.write_text(f"#!/bin/sh\ntee '{log}' | '{os.environ['SUMITO']}'\n")
    engine.chmod(0o755)
    flags = [f"--engine={engine}", "--seconds=8", "--increment=0.1"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-u", EXAMPLE, *flags], **pipes) as game:
        print("a1i9", file=game.stdin, flush=True)
        printed, turn = "", 0
        for line in game.stdout:
            printed += line
            if line.startswith("Legal moves:"):
                # The first reply is the one that the engine expects, so that a hit is played as well as misses.
                expected = re.findall(r"(\w+)\ngo ponder", log.read_text())
                move = expected[-1] if turn == 1 else line.split()[2 + turn % 7]
                print(move, file=game.stdin, flush=True)
                turn += 1
    assert game.returncode == 0 and printed.endswith("Sumito wins (ejections).\n") and "not one of the legal" in printed
    words = " ".join(line.split()[0] + " ponder" * ("ponder " in line) for line in log.read_text().splitlines())
    assert "go ponder query d legalmoves query ponderhit" in words and "legalmoves query stop position go" in words
