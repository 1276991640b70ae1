"""Decides for scripts/train-loop whether a new network replaces its parent, from four match folders.

A network can gain under one set of rules and lose as much under the other, or learn only to beat its parent. So it is
kept only if it is clearly better than its parent under one set, and is clearly worse nowhere.
"""

import json
import math
import sys
from pathlib import Path
from typing import NamedTuple


class Elo(NamedTuple):
    """An Elo difference with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:+.0f} [{self.low:+.0f}, {self.high:+.0f}]"


def read_elo(folder: str) -> Elo:
    """The first engine's result. A summary has null for a number that a clean sweep leaves without a bound."""
    summary = json.loads(Path(folder, "summary.json").read_text(encoding="utf-8"))
    low, high = summary["elo_interval"]
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    return Elo(low + high if summary["elo"] is None else summary["elo"], low, high)


def main() -> None:
    lead, draw, other, parent_other = map(read_elo, sys.argv[1:])
    gains = lead.low > 0 or draw.low > 0
    loses = lead.high < 0 or draw.high < 0 or other.high < parent_other.value
    print(
        f"{'kept' if gains and not loses else 'rejected'}: against its parent {lead} under lead rules and {draw} under"
        f" draw rules; against another style {other}, where its parent has {parent_other}"
    )


if __name__ == "__main__":
    main()
