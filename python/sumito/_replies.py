"""The protocol's replies, as records."""

from __future__ import annotations

import re

from ._types import Analysis, Line, MoveInfo, Score, Wdl

_NO_MOVE = ("(none)", "0000")


def option_key(name: str) -> str:
    """The engine takes an option's name in any letter case, with or without spaces and underscores."""
    return "".join(name.replace("_", " ").lower().split())


def option_defaults(greeting: list[str]) -> dict[str, str]:
    """The first word of each option's default, by `option_key`."""
    options = (re.match(r"option name (.+?) type \w+ default (\S+)", line) for line in greeting)
    return {option_key(option[1]): option[2] for option in options if option}


def actions(lines: list[str]) -> dict[str, int]:
    numbered = next(line for line in lines if line.startswith("actions ")).split()[2:]
    return dict(zip(numbered[::2], map(int, numbered[1::2]), strict=True))


def move_infos(lines: list[str]) -> list[MoveInfo]:
    """The replies to `actions` and `enumerate`."""
    numbers = actions(lines)
    return [_move_info(line, numbers) for line in lines if line.startswith("move ")]


def analysis(lines: list[str]) -> Analysis:
    """The reply to `go`. Another engine may say little or nothing before its `bestmove`, which has the last word."""
    infos = [line.split() for line in lines if line.startswith("info ") and not line.startswith("info string")]
    latest = {_number(words, "multipv", 1): words for words in infos if "score" in words}
    best, *others = [_line(words) for words in latest.values()] or [Line(Score(), 0, ())]
    chosen = tuple(move for move in lines[-1].split()[1:2] if move not in _NO_MOVE)
    if best.pv[:1] != chosen:
        best = Line(best.score, best.depth, chosen, best.wdl)
    return Analysis((best, *others), _number(infos[-1], "nodes", 0) if infos else 0)


def _after(words: list[str], name: str) -> str:
    return words[words.index(name) + 1]


def _number(words: list[str], name: str, default: int) -> int:
    return int(_after(words, name)) if name in words else default


def _score(words: list[str]) -> Score:
    unit = _after(words, "score")
    return Score(**{unit: int(_after(words, unit))})


def _line(words: list[str]) -> Line:
    moves = words[words.index("pv") + 1 :] if "pv" in words else []
    wdl = Wdl(*map(int, words[words.index("wdl") + 1 :][:3])) if "wdl" in words else None
    return Line(_score(words), _number(words, "depth", 0), tuple(moves), wdl)


def _move_info(line: str, numbers: dict[str, int]) -> MoveInfo:
    described, fen = line.split(" fen ")
    words = described.split()

    def cells(name: str) -> tuple[str, ...]:
        return tuple(cell for cell in _after(words, name).split(",") if cell != "-")

    return MoveInfo(
        move=words[1],
        marbles=cells("marbles"),
        direction=_after(words, "direction"),
        kind=_after(words, "kind"),
        pushed=cells("pushed"),
        ejected=next(iter(cells("ejected")), None),
        score=_score(words),
        fen=fen,
        action=numbers[words[1]],
    )
