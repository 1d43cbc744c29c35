"""Gymnasium environments, in which all worlds step in one call. They need the extra shoal[gym]."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('shoal.gym needs Gymnasium: pip install "shoal[gym]"') from error

from shoal.gym.locomotion import LocomotionEnv, LocomotionVectorEnv

gymnasium.register(
    "shoal/Locomotion-v0",
    entry_point="shoal.gym:LocomotionEnv",
    vector_entry_point="shoal.gym:LocomotionVectorEnv",
)

__all__ = ["LocomotionEnv", "LocomotionVectorEnv"]
