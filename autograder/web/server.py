"""Runs the web server and the graders, in one command."""

import contextlib
import gc
import ipaddress
import signal
import socket
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from waitress.server import create_server

from autograder.errors import InputError
from autograder.gradebook import database
from autograder.judge.standby import Staffing
from autograder.web.settings import web_settings

_THREADS = 4
_CONNECTIONS = 900


def serve(
    course: Path,
    address: tuple[str, int],
    url: str | None,
    staffing: Staffing,
    say: Callable[[str], None],
) -> None:
    listener = _listen(*address)
    host, port = listener.getsockname()[:2]
    is_loopback = ipaddress.ip_address(host).is_loopback
    database.connect(course, create=True, **web_settings(url, is_loopback=is_loopback))
    from django.core.handlers.wsgi import WSGIHandler

    from autograder.gradebook.dispatcher import Dispatcher
    from autograder.gradebook.models import Posting
    from autograder.web import guards, links
    from autograder.web.lti.scores import keep_in_step
    from autograder.web.site import Site

    named = socket.gethostname() if ipaddress.ip_address(host).is_unspecified else host
    base = (url or f"http://{f'[{named}]' if ':' in named else named}:{port}").rstrip("/")
    dispatcher = Dispatcher(course, staffing)
    settings.SITE = Site(course, base, dispatcher)
    server = create_server(
        WSGIHandler(),
        sockets=[listener],
        threads=_THREADS,
        url_scheme=base.partition(":")[0],
        connection_limit=_CONNECTIONS,
        asyncore_use_poll=True,
        max_request_body_size=guards.STAFF_MB * 2**20,
        ident="autograder",
    )
    links.remember_address(base)
    for posting in Posting.objects.filter(is_published=True, is_released=False).order_by("-id")[:2]:
        dispatcher.expect(posting.name)
    # A page makes thousands of small objects, and each collection would walk all of Django.
    gc.freeze()
    grading = threading.Thread(target=dispatcher.run)
    grading.start()
    stopped = threading.Event()
    threading.Thread(target=keep_in_step, args=[stopped], daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        say(f"Serving {course.name} at {base}/")
        if not is_loopback and not base.startswith("https:"):
            say("Passwords cross the network unencrypted; docs/deployment.md shows a TLS proxy.")
        if link := links.for_first_instructor(base):
            say(f"Sign in as the first instructor, once, at:\n{link}")
        server.run()
    finally:
        stopped.set()
        dispatcher.stop()
        with contextlib.suppress(KeyboardInterrupt):
            grading.join()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port} ({error.strerror}); choose another --port or --host."
        ) from None
