"""The system's Chromium, kept off the network."""

from tests.running import need

_FLAGS = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
]  # fmt: skip


def launch(playwright, *flags):
    return playwright.chromium.launch(executable_path=need("chromium"), args=[*_FLAGS, *flags])
