"""The computer's microphone."""

from companion.audio.device import Device


class Microphone(Device):
    kind, module = "microphone", "companion.audio.capture"
