"""Tries an installed wheel. scripts/check-release runs it in a new virtual environment, with nothing on the PATH."""

import importlib.metadata

import sumito

board = sumito.Board("belgian-daisy")
with sumito.Engine() as engine:
    while not board.is_game_over():
        is_black = board.turn == "black"
        limit = sumito.Limit(depth=6 if is_black else 1)
        board.push(engine.play(board, limit).move if is_black else board.search(limit, level=1, seed=1).best_move)
assert board.outcome() == sumito.Outcome("black", "ejections"), board.outcome()
assert all(script.load() for script in importlib.metadata.distribution("sumito").entry_points)
try:
    sumito._native.panic_on_purpose()
except BaseException as error:
    assert str(error) == "on purpose", error
print(f"The wheel's program beat its module in {board.ply()} plies, and the panic above was an exception.")
