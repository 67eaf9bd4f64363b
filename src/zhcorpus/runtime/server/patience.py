"""Repeating a request that found the database busy.

SQLite refuses a write at once if another has come between it and its first read, and Prefect then answers 503. The
request has changed nothing. Prefect's client repeats it, but the UI shows an error, so the server repeats it instead.
"""

import random

import anyio
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_TRIES = 30
_LONGEST_PAUSE = 0.2


def patient(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] == "GET":
            await app(scope, receive, send)
            return
        try:
            body = await Request(scope, receive).body()
        except ClientDisconnect:
            return
        for tries_left in reversed(range(_TRIES)):
            attempt = _Attempt(body, receive, send, is_last=not tries_left)
            try:
                await app(dict(scope), attempt.receive, attempt.send)
            except Exception:  # Starlette raises an error again after it has sent the answer to it.
                if not attempt.found_it_busy:
                    raise
            if not attempt.found_it_busy:
                return
            await anyio.sleep(random.uniform(0, _LONGEST_PAUSE))

    return serve


class _Attempt:
    """Gives the application the request's body once more, and holds its answer back if that is 503."""

    def __init__(self, body: bytes, receive: Receive, send: Send, is_last: bool) -> None:
        self._unread = [{"type": "http.request", "body": body}]
        self._receive, self._send, self._is_last = receive, send, is_last
        self.found_it_busy = False

    async def receive(self) -> Message:
        return self._unread.pop() if self._unread else await self._receive()

    async def send(self, message: Message) -> None:
        if message.get("status") == 503 and not self._is_last:
            self.found_it_busy = True
        if not self.found_it_busy:
            await self._send(message)
