"""Repeating a request that found the database busy.

SQLite refuses a write at once if another has come between it and its first read, and Prefect then answers 503. The
request has changed nothing. Prefect's client repeats it, but the UI shows an error, so the server repeats it instead.
"""

import asyncio
import random

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_TRIES, _LONGEST_PAUSE = 30, 0.2


def retry_on_503(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] == "GET":
            return await app(scope, receive, send)
        try:
            body = await Request(scope, receive).body()
        except ClientDisconnect:
            return None
        for _ in range(_TRIES):
            if await _is_answered(app, scope, body, receive, send):
                return None
            await asyncio.sleep(random.uniform(0, _LONGEST_PAUSE))
        return await Response(status_code=503)(scope, receive, send)

    return serve


async def _is_answered(app: ASGIApp, scope: Scope, body: bytes, receive: Receive, send: Send) -> bool:
    """Give the application the request once, and hold its answer back if that is 503."""
    unread, is_busy = [{"type": "http.request", "body": body}], False

    async def receive_again() -> Message:
        return unread.pop() if unread else await receive()

    async def send_unless_busy(message: Message) -> None:
        nonlocal is_busy
        is_busy = is_busy or message.get("status") == 503
        if not is_busy:
            await send(message)

    try:
        await app(dict(scope), receive_again, send_unless_busy)
    except Exception:  # Starlette raises an error again after it has sent the answer to it.
        if not is_busy:
            raise
    return not is_busy
