"""Where the screen listens, and how people are told of it."""

import errno
import io
import socket
from contextlib import suppress
from ipaddress import IPv4Address
from itertools import zip_longest
from shutil import get_terminal_size

import psutil
import segno

from companion.errors import CompanionError

LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"

_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "tailscale", "zt")
_QR_BORDER = 2


def listen(port: int | None, usual_port: int, lan: bool) -> socket.socket:
    """With no port named, the game's usual one is tried first, so that open pages find it again."""
    host = EVERY_INTERFACE if lan else LOOPBACK
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, usual_port))
    elif not 0 <= port <= 65_535:
        raise CompanionError(f"There is no port {port}. Give --port a number from 1024 to 65535, or leave it out.")
    try:
        return socket.create_server((host, port or 0))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CompanionError(f"Port {port} is in use. Give another with --port, or leave --port out.") from None
        cause = errno.errorcode.get(error.errno or 0, "unknown error")
        cause = "permission denied" if isinstance(error, PermissionError) else cause
        raise CompanionError(f"Cannot serve the screen on port {port or 0}: {cause}. Give another --port.") from None


def lan_addresses() -> list[str]:
    """This computer's addresses, read from its interfaces, with the likeliest for a home network first."""
    found = []
    for adapter, addresses in psutil.net_if_addrs().items():
        name = adapter.lower()
        virtual = name.startswith(_VIRTUAL) or "virtual" in name or "vpn" in name
        for address in (IPv4Address(each.address) for each in addresses if each.family == socket.AF_INET):
            if not (address.is_loopback or address.is_link_local):
                found.append((virtual, not address.is_private, address.packed[0] != 192, str(address)))
    return [address for *_, address in sorted(found)]


def qr_codes(urls: dict[str, str]) -> str:
    """A captioned code for each address: side by side where the terminal is wide enough."""
    codes = []
    for caption, url in urls.items():
        drawn = io.StringIO()
        segno.make_qr(url, error="L").terminal(drawn, border=_QR_BORDER, compact=True)
        lines = drawn.getvalue().splitlines()
        codes.append([caption.ljust(len(lines[0])), *lines])
    gap = " " * 6  # so that a camera takes one code at a time
    if sum(len(code[0]) for code in codes) + len(gap) >= get_terminal_size().columns:
        return "\n\n".join("\n".join(code) for code in codes)
    rows = zip_longest(*codes, fillvalue=" " * len(codes[0][0]))
    return "\n".join(gap.join(row) for row in rows)
