"""Lets C call Python. No exception can pass through C, and ctypes would print it and carry on."""

from __future__ import annotations

import functools
import signal
import threading
from typing import Any, Callable

Callback = Callable[..., object]

_thread = threading.local()  # its `callbacks` are those of the C call that it is in


class Callbacks:
    """The `context` of one C call. It keeps the first exception, in `failure`, and then cancels.

    A signal's handler runs wherever Python happens to be, which may be just outside any `try` in a
    callback. So inside `with`, each handler is wrapped, and what it raises is kept in the same way.
    """

    def __init__(self, report: Callback | None, is_cancelled: Callback | None) -> None:
        self.failure: BaseException | None = None
        self._report = report
        self._is_cancelled = is_cancelled
        self._wrappers: dict[int, Any] = {}
        self._active = False

    @staticmethod
    def of_this_thread() -> Any:
        """Those of the C call in progress, or None. A site's reader outlives any one call."""
        return getattr(_thread, "callbacks", None)

    def report(self, *news: object) -> None:
        if self._report:
            self.run(self._report, *news)

    def is_cancelled(self) -> bool:
        return self.failure is not None or self.run(self._ask) is not False

    def _ask(self) -> bool:
        return bool(self._is_cancelled and self._is_cancelled())

    def run(self, callback: Callback, *arguments: object) -> object:
        outer, _thread.callbacks = self.of_this_thread(), None  # it may make calls of its own
        try:
            return callback(*arguments)
        except BaseException as failure:
            if self.failure is None:
                self.failure = failure
            return None
        finally:
            _thread.callbacks = outer

    def _on_signal(self, handler: Callback, *arguments: Any) -> object:
        return self.run(handler, *arguments) if self._active else handler(*arguments)

    def _wrap_handlers(self) -> None:
        for number in signal.valid_signals():
            handler = signal.getsignal(number)
            if callable(handler):
                self._wrappers[number] = functools.partial(self._on_signal, handler)
                signal.signal(number, self._wrappers[number])

    def __enter__(self) -> None:
        try:
            self._active = True
            _thread.callbacks = self
            if threading.current_thread() is threading.main_thread():  # handlers run nowhere else
                self._wrap_handlers()
        except BaseException:  # from a handler that is not wrapped yet
            self.__exit__()
            raise

    def __exit__(self, *exception: object) -> None:
        try:
            for number, wrapper in self._wrappers.items():
                if signal.getsignal(number) is wrapper:
                    signal.signal(number, wrapper.args[0])
        finally:
            _thread.callbacks = None
            self._active = False
            self._wrappers.clear()
