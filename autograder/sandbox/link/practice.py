"""One made-up conversation over the link, which fills the caches that each fork would fill anew."""

import socket
import threading
from collections.abc import Callable
from typing import Any

from autograder.sandbox.link.briefing import Habits
from autograder.sandbox.link.host import Host
from autograder.sandbox.link.remote import Remote
from autograder.sandbox.messages import Failure

_NAMES = """
import numpy as np
start = np.ones(2)
def halve(x): return np.divide(x, 2)
def apply(function, x, steps): return [function(x), steps]
"""


def practise(describe: Callable[[BaseException], Failure], rounds: int) -> None:
    names: dict[str, Any] = {"__name__": "__main__"}
    exec(_NAMES, names)
    ours, theirs = socket.socketpair()
    host = threading.Thread(target=Host(names, describe).serve, args=[theirs])
    host.start()
    remote = Remote(names.__getitem__, lambda: None)
    with ours:
        remote.connect(ours, Habits(), None)
        for _ in range(rounds):
            apply, start = (remote.ask("look up", name, name) for name in ("apply", "start"))
            apply(names["halve"], start, steps=[1.5])
    host.join()
    theirs.close()
