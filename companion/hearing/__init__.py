"""From a microphone or a file to words. It knows a vocabulary, and nothing of the game."""

import os

# Both libraries report to their makers unless told not to, and read this when they are first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
