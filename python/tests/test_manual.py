import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sumito

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs/python.md"


def test_the_manuals_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert results.failed == 0 and results.attempted > 30 and "```python" not in MANUAL.read_text()
    assert doctest.testmod(sumito) == (0, 4)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


def test_the_walk_through_from_games_to_a_calibration_table(tmp_path):
    environment = os.environ | {"PATH": str(Path(os.environ["SUMITO"]).parent) + os.pathsep + os.environ["PATH"]}
    # The same commands, on fewer games and with smaller searches.
    script = "\n".join(blocks("docs/labelling.md", "sh")[1:]).replace("--games 100", "--games 8").replace("00 ", " ")
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, check=True)
    program = "\n".join(blocks("docs/labelling.md", "python")).replace("nodes=1000", "nodes=100")
    check = "assert calibration['mean'].iloc[0] < 0.3 < 0.7 < calibration['mean'].iloc[-1] and len(again) == len(table)"
    subprocess.run([sys.executable, "-c", f"{program}\n{check}"], cwd=tmp_path, check=True)


def prose(page):
    return re.sub(r"^```.*?^```|`[^`\n]*`(?!\])", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings], (path, anchor)


def test_the_readmes_for_registries_have_no_links_and_pythons_example_runs():
    for page in ("src/README.md", "python/README.md", "web/package/README.md"):
        assert "](" not in prose(ROOT / page)
    exec(blocks("python/README.md", "python")[0])


def test_the_agent_learns_to_beat_a_random_mover():
    printed = subprocess.check_output([sys.executable, ROOT / "python/examples/reinforce.py", "25"], text=True)
    won, drew, lost = map(int, re.search(r"won (\d+), drew (\d+) and lost (\d+)", printed).groups())
    assert won >= 0.9 * (won + drew + lost) == 180
