"""The permission to load OpenCL C."""

from ctypes import c_bool

from shoal._native import call, declare

declare({"allow_opencl": (None, c_bool)}, fallible=False)

inherited_flags: dict[str, bool] = {}  # By the commands that this process starts.


def allow_opencl(allows: bool = True) -> None:
    """Lets this process load strategies, forces and rules in OpenCL C, which is not sandboxed."""
    call("allow_opencl", allows)
    inherited_flags["allow_opencl"] = bool(allows)
