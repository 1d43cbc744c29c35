"""A Python function as the strategy that the library wakes."""

import ctypes
import inspect
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import POINTER, c_bool
from ctypes import c_void_p as pointer
from pathlib import Path
from typing import Any, TypeAlias

from shoal._controller import Tank
from shoal._errors import BadInputError
from shoal._native import Error, call, declare

Strategy: TypeAlias = Callable[[Tank], object]
Callback = ctypes.CFUNCTYPE(c_bool, pointer, pointer, pointer, POINTER(Error))
_BAD_INPUT = 2
_PACKAGE = Path(__file__).parent
_MOST_OVERRUNS = 2  # After so many the step ends, or each tank would be waited for in turn.

declare({"panel_interrupt": (None, pointer)}, fallible=False)


class _Overrun(BaseException):
    """Not an Exception, so that the strategy does not catch it by the way."""


def _raise_in(thread: int, kind: type[BaseException] | None) -> None:
    """None takes back one that is yet to be raised."""
    pending = None if kind is None else ctypes.py_object(kind)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), pending)


class Waker:
    """No exception may pass through the library, so each becomes its tank's failure."""

    def __init__(
        self, strategy: Strategy, panel: int, tanks: Sequence[Tank], time_limit: float | None
    ) -> None:
        self._strategy, self._panel, self._time_limit = strategy, panel, time_limit
        self._tanks = {tank._handle: (run, tank) for run, tank in enumerate(tanks)}
        self._lock = threading.Lock()
        self._began: float | None = None
        self._overruns: list[BaseException] = []
        self.is_awake = False
        self.exceptions: dict[int, BaseException] = {}
        self.callback = Callback(self._wake)

    def _run(self, tank: Tank) -> None:
        if tank.woken_by("start"):
            tank.memory = {}
        try:
            self._began = time.monotonic()
            result = self._strategy(tank)
        finally:
            with self._lock:
                self._began = None
                _raise_in(threading.get_ident(), None)
        if inspect.isgenerator(result) or inspect.iscoroutine(result):
            result.close()
            raise TypeError("a strategy cannot yield or be async; keep its state in tank.memory")

    def _wake(self, handle: int, _memory: int, _context: int, error: Any) -> bool:
        run, tank = self._tanks[handle]
        self.is_awake = True
        try:
            self._run(tank)
        except BaseException as exception:
            if isinstance(exception, _Overrun):
                self._overruns.append(exception)
            if len(self._overruns) == _MOST_OVERRUNS:
                call("panel_interrupt", self._panel)
            self.exceptions[run] = exception
            error.contents.status = _BAD_INPUT
            error.contents.message = self._explain(exception).encode(errors="replace")[:1000]
            return False
        finally:
            self.is_awake = False
        return True

    def _explain(self, exception: BaseException) -> str:
        frames = traceback.extract_tb(exception.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent != _PACKAGE]
        cause = (
            f"stopped after {self._time_limit:g} s in one call; is there a loop that never ends?"
            if isinstance(exception, _Overrun)
            else f"{type(exception).__name__}: {exception}"
        )
        if own:
            return f"{own[-1].filename}:{own[-1].lineno}: {cause}"
        code = getattr(self._strategy, "__code__", None)
        return f"{code.co_filename}:{code.co_firstlineno}: {cause}" if code else cause

    def _watch(self, thread: int, limit: float, is_done: threading.Event) -> None:
        while not is_done.wait(limit / 10):
            with self._lock:
                if self._began is not None and time.monotonic() - self._began > limit:
                    self._began = None
                    _raise_in(thread, _Overrun)

    @contextmanager
    def stepping(self) -> Iterator[None]:
        """Times the calls, and keeps Ctrl-C for afterwards, so that it does not spoil a tank.

        A second Ctrl-C does, as there may be no other way out.
        """
        is_done, heard = threading.Event(), []
        usual = signal.getsignal(signal.SIGINT)
        defers = callable(usual) and threading.current_thread() is threading.main_thread()

        def hear(*_: object) -> None:
            heard.append(True)
            if len(heard) > 1:
                raise KeyboardInterrupt

        if self._time_limit:
            arguments = threading.get_ident(), self._time_limit, is_done
            threading.Thread(target=self._watch, args=arguments, daemon=True).start()
        if defers:
            signal.signal(signal.SIGINT, hear)
        try:
            yield
        finally:
            is_done.set()
            if defers:
                signal.signal(signal.SIGINT, usual)
            overruns = self._overruns
            if len(overruns) == _MOST_OVERRUNS:
                self._overruns = []
            if heard:
                signal.raise_signal(signal.SIGINT)
        if len(overruns) == _MOST_OVERRUNS:
            raise BadInputError(self._explain(overruns[-1]))
