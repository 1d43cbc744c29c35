"""Pictures of a simulation's worlds, which the package's own viewer draws."""

import ctypes
import tempfile
from ctypes import c_bool, c_char, c_char_p, c_int, c_size_t
from ctypes import c_uint32 as c_u32
from ctypes import c_void_p as pointer
from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import NDArray

from shoal import _commands
from shoal._commands import Flag
from shoal._errors import ShoalError
from shoal._native import FOLDER, LIBRARY, call, declare, decode, encode
from shoal._values import FilePath, as_setting
from shoal._worlds import RunningWorlds

_PNG_IMAGE_VERSION, _PNG_FORMAT_RGB = 1, 2

declare(
    {
        "trajectory_of_world": (pointer, pointer, c_u32, c_char_p, c_int),
        "trajectory_record": (c_bool, pointer),
        "trajectory_close": (c_bool, pointer),
    }
)


class _PngImage(ctypes.Structure):
    """libpng's png_image."""

    _fields_ = [
        ("opaque", pointer),
        *((name, c_u32) for name in ("version", "width", "height", "format", "flags")),
        *((name, c_u32) for name in ("colormap_entries", "warning_or_error")),
        ("message", c_char * 64),
    ]


def pixels_of(png: bytes) -> NDArray[np.uint8]:
    """By way of the libpng that the library links, so that the package needs only NumPy."""
    image = _PngImage(version=_PNG_IMAGE_VERSION)
    if LIBRARY.png_image_begin_read_from_memory(ctypes.byref(image), png, c_size_t(len(png))):
        image.format = _PNG_FORMAT_RGB
        pixels = np.empty((image.height, image.width, 3), np.uint8)
        rows = pointer(pixels.ctypes.data)
        if LIBRARY.png_image_finish_read(ctypes.byref(image), None, rows, 0, None):
            return pixels
    raise ShoalError(f"the viewer's picture cannot be read: {decode(image.message)}")


class PictureCalls(RunningWorlds):
    @overload
    def render(
        self, path: None = None, world: int = 0, *, force: bool = False, **flags: Flag
    ) -> NDArray[np.uint8]: ...

    @overload
    def render(
        self, path: FilePath, world: int = 0, *, force: bool = False, **flags: Flag
    ) -> None: ...

    def render(
        self, path: FilePath | None = None, world: int = 0, *, force: bool = False, **flags: Flag
    ) -> NDArray[np.uint8] | None:
        """One world as it is now, by row, column and colour, or saved as a PNG at `path`.

        It needs no display. `flags` are those of `shoal view`, such as resolution="640x480" or
        camera=(30, 20).
        """
        if path is None:
            return pixels_of(self._png(world, flags))
        self._draw(path, world, {"force": force, **flags})
        return None

    def _repr_png_(self) -> bytes | None:
        """A notebook shows the first world that is sound, or text where there is no picture."""
        if not self._free.alive or not (FOLDER / "shoal-view").exists() or self.failed.all():
            return None
        return self._png(int(self.failed.argmin()), {"resolution": "640x400"})

    def _png(self, world: int, flags: dict[str, Flag]) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "picture.png")
            self._draw(path, world, flags)
            return path.read_bytes()

    def _draw(self, path: FilePath, world: int, flags: dict[str, Flag]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            frame = Path(folder, "frame.gsd")
            film = self._call("trajectory_of_world", self._world(world), encode(frame), 0)
            try:
                call("trajectory_record", film)
            finally:
                call("trajectory_close", film)
            # The legend would give the name and the time of this file, not of the simulation.
            hidden = f"legend,{as_setting(flags.get('hide') or '')}"
            own: dict[str, Flag] = {"screenshot": path, "device": self._device}
            _commands.run("view", frame, {**own, **flags, "hide": hidden})
