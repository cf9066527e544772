"""The inside of a worker: it answers calls, and reports on code that does not return."""

import faulthandler
import gc
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from types import FrameType
from typing import IO, Any

from evoreel.errors import BadInput
from evoreel.figures import authored, cache

_TICK = 0.5
_NEEDED = ("evoreel.figures.snapshot", "evoreel.figures.pipeline")
_LIKELY = (
    *("evoreel.kinds.own.kind", "evoreel.render.files", "evoreel.render.films"),
    *("evoreel.render.scene_data", "imageio.v3", "imageio.plugins.pillow"),
)
_answers: IO[bytes] | None = None
_sending = threading.Lock()
_working = threading.Event()


def _send(word: str, content: Any) -> None:
    assert _answers
    message = pickle.dumps((word, content, authored.sources()))
    with _sending:
        pickle.dump(message, _answers)
        _answers.flush()


def progress(share: float) -> None:
    _send("progress", share)


def template(lean: bool) -> None:
    """Do once what every worker would, and go on to `main` in each copy."""
    from evoreel.figures import forks

    gc.disable()
    os.chdir(Path(__file__).parent)  # or matplotlib would take settings from the build's folder
    for name in _NEEDED if lean else (*_NEEDED, *_LIKELY):
        import_module(name)
    for parts in (("",), cache.RENDERER):
        cache.salt(parts)  # of the source as it was imported, whatever is edited later
    gc.freeze()  # none of this is garbage. The author's objects are collected as in any script.
    gc.enable()
    forks.serve()
    main()


def main() -> None:
    global _answers
    # The pipes become ours alone: an author's print goes to standard error, and input() ends.
    questions, _answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    faulthandler.enable(_answers)
    del sys.argv[1:]
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[questions, calls], daemon=True).start()
    threading.Thread(target=_watch, daemon=True).start()
    for name in _NEEDED:
        import_module(name)

    with ExitStack() as stack:
        while call := calls.get():
            try:
                _working.set()
                _send("working", (0.0, ""))
                folder, code, work, arguments = pickle.loads(call)
                stack.enter_context(authored.session(folder, code))
                with authored.their_faults():
                    result = work(*arguments)
                _send("done", result)
            except BadInput as error:
                _send("failed", BadInput(error.problem, error.key, error.file))
            except Exception:
                _send("failed", RuntimeError(f"In a worker:\n{traceback.format_exc()}"))
            _working.clear()


def _listen(questions: IO[bytes], calls: "queue.SimpleQueue[bytes]") -> None:
    """The pipe closes when the build is done with us, or when it ends, however it ends."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            calls.put(pickle.load(questions))
    calls.put(b"")
    time.sleep(2)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def _watch() -> None:
    """At each tick of a call, tell how long the author's outermost function has been running."""
    outermost: FrameType | None = None
    since, stepped, steps = 0.0, 0.0, None
    while _working.wait():
        time.sleep(_TICK)
        frame, own = (
            sys._current_frames().get(threading.main_thread().ident or 0),
            authored.sources(),
        )
        stack = [each for each in traceback.walk_stack(frame) if each[0].f_code.co_filename in own]
        lasted, lines = time.monotonic() - since, ""
        if stack and stack[-1][0] is outermost:
            lines = authored.lines(traceback.StackSummary.extract(reversed(stack))).rstrip()
        else:
            outermost, since, lasted = stack[-1][0] if stack else None, time.monotonic(), 0.0
        before, steps = steps, authored.steps()
        if steps != before or not lasted:
            stepped = time.monotonic()
        with suppress(OSError):  # the build is gone
            if lasted and steps is not None:
                _send("stalled", (time.monotonic() - stepped, lines))
            _send("working", (lasted, lines))
