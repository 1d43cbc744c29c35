"""Gymnasium environments, in which all worlds step in one call. They need the extra shoal[gym]."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('shoal.gym needs Gymnasium: pip install "shoal[gym]"') from error

from shoal.gym.locomotion import LocomotionEnv, LocomotionVectorEnv
from shoal.gym.valves import ValveEnv, ValveVectorEnv

gymnasium.register(
    "shoal/Locomotion-v0",
    entry_point="shoal.gym:LocomotionEnv",
    vector_entry_point="shoal.gym:LocomotionVectorEnv",
)
gymnasium.register(
    "shoal/Valves-v0",
    entry_point="shoal.gym:ValveEnv",
    vector_entry_point="shoal.gym:ValveVectorEnv",
)

__all__ = ["LocomotionEnv", "LocomotionVectorEnv", "ValveEnv", "ValveVectorEnv"]
