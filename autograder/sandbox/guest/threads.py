"""Whether this process can be forked: a library's threads would be missing in the copy."""

import os
import sys
import threading


def has_threads() -> bool:
    # The sandbox may not read that folder, but it may count its links.
    is_linux = sys.platform == "linux"
    count = os.stat("/proc/self/task").st_nlink - 2 if is_linux else threading.active_count()
    # A progress bar leaves one behind that nothing waits for.
    return count - sum(type(it).__name__ == "TMonitor" for it in threading.enumerate()) > 1
