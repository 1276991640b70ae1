import doctest
import re
import subprocess
import sys
from pathlib import Path

import sumito

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs/python.md"


def test_the_manuals_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert results.failed == 0 and results.attempted > 30 and "```python" not in MANUAL.read_text()
    assert doctest.testmod(sumito) == (0, 4)


def test_the_agent_learns_to_beat_a_random_mover():
    printed = subprocess.check_output([sys.executable, ROOT / "python/examples/reinforce.py", "25"], text=True)
    won, drew, lost = map(int, re.search(r"won (\d+), drew (\d+) and lost (\d+)", printed).groups())
    assert won >= 0.9 * (won + drew + lost) == 180
