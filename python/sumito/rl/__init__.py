"""Abalone for PettingZoo and Gymnasium. It needs the extra `rl`, and registers `sumito/Abalone-v0`."""

try:
    import gymnasium

    from ._gymnasium import GymnasiumEnv
    from ._pettingzoo import PettingZooEnv, env
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}: install sumito with its extra, [rl]", name=error.name) from error

__all__ = ["GymnasiumEnv", "PettingZooEnv", "env"]

gymnasium.register("sumito/Abalone-v0", entry_point="sumito.rl:GymnasiumEnv")
