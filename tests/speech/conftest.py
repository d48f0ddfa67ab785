import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from companion.config.settings import load_settings
from companion.models.whisper import get_models
from tests.running import need


@pytest.fixture(scope="session")
def models():
    return get_models(load_settings(), print, insist=True)


class Pulse:
    """A real sound server with one device, whose monitor is the default microphone."""

    def __init__(self, folder):
        self.socket = folder / "pa"
        self.env = {
            "PULSE_SERVER": f"unix:{self.socket}",
            "PULSE_SOURCE": "table.monitor",
            "PULSE_RUNTIME_PATH": str(folder),
            "PULSE_STATE_PATH": str(folder),
        }

    def start(self):
        self.socket.unlink(missing_ok=True)
        modules = (
            f"module-native-protocol-unix socket={self.socket} auth-anonymous=1",
            "module-null-sink sink_name=table rate=48000",
        )
        command = [need("pulseaudio"), "-n", "--exit-idle-time=-1", "--use-pid-file=no", *(f"-L{m}" for m in modules)]
        self._server = subprocess.Popen(
            command, env=self.env | {"HOME": str(self.socket.parent)}, stderr=subprocess.DEVNULL
        )
        while not self.socket.exists():
            assert self._server.poll() is None, "PulseAudio did not start"
            time.sleep(0.05)

    def play(self, path):
        subprocess.run([need("paplay"), "-d", "table", path], env=self.env, check=True, timeout=300)

    @contextmanager
    def recording(self, path):
        command = [need("parecord"), "--rate=16000", "--channels=1", path]
        recorder = subprocess.Popen(command, env=self.env)
        try:
            yield
        finally:
            recorder.terminate()
            recorder.wait()

    def wait_for_a_sound_to_end(self):
        """Returns after a sound that is longer than a chime, and then two seconds of silence."""
        command = [need("parec"), "--rate=8000", "--channels=1", "--format=s16le", "--latency-msec=50"]
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE) as listener:
            loud = quiet = 0
            while (loud < 7 or quiet < 20) and quiet < 600:
                is_loud = np.abs(np.frombuffer(listener.stdout.read(1600), np.int16)).max() > 100
                loud, quiet = loud + is_loud, 0 if is_loud else quiet + 1
            listener.terminate()
        assert loud >= 7, "nothing was said"

    def stop(self):
        self._server.terminate()
        self._server.wait()


@pytest.fixture
def pulse():
    with tempfile.TemporaryDirectory() as folder:  # short, as a socket's path must be
        server = Pulse(Path(folder))
        server.start()
        yield server
        server.stop()
