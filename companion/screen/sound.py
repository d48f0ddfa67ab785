"""Sound from a browser's microphone: frames of little-endian float32, mono."""

import numpy as np
from aiohttp import WSCloseCode, WSMsgType, web

from companion.screen.desk import Desk

LARGEST_FRAME = 256 * 1024
TAKEN_OVER = 4000  # the close code for a page whose place another has taken

_RATES = range(8_000, 384_001)


class Microphone:
    """One page at a time, since two streams of one room would be heard as noise. The latest to ask has it."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._socket: web.WebSocketResponse | None = None

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        named = request.query.get("rate", "")
        if not (named.isdecimal() and len(named) < 7 and int(named) in _RATES):
            raise web.HTTPBadRequest(text=f"Give the sound's rate, from {_RATES[0]} to {_RATES[-1]}.")
        socket = web.WebSocketResponse(heartbeat=20, max_msg_size=LARGEST_FRAME, compress=False, timeout=0.5)
        await socket.prepare(request)
        earlier, self._socket = self._socket, socket
        if earlier is not None:
            await earlier.close(code=TAKEN_OVER, drain=False)
        async for message in socket:
            if message.type is not WSMsgType.BINARY or len(message.data) % 4:
                await socket.close(code=WSCloseCode.UNSUPPORTED_DATA)
            elif self._socket is socket and message.data:
                samples = np.nan_to_num(np.frombuffer(message.data, "<f4")).clip(-1, 1)
                self._desk.sound(samples.astype(np.float32), int(named))
        return socket
