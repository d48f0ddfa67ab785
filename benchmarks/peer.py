"""RealtimeSTT's wait for each clip, on its defaults. Run by the peer's own Python: see docs/benchmarks.md.

python peer.py MODEL_FOLDER CLIPS.npz
"""

import json
import sys
import threading
import time
from typing import Any

import numpy as np

_RATE, _BLOCK = 16_000, 512


def _feed(recorder: Any, samples: Any, began: float) -> None:
    whole = (np.clip(samples, -1, 1) * 32_767).astype(np.int16)
    for at in range(0, len(whole), _BLOCK):
        time.sleep(max(0, began + (at + _BLOCK) / _RATE - time.perf_counter()))
        recorder.feed_audio(whole[at : at + _BLOCK].tobytes())


def main(model: str, path: str) -> None:
    from RealtimeSTT import AudioToTextRecorder  # type: ignore[import-not-found]

    recorder = AudioToTextRecorder(model=model, device="cpu", use_microphone=False, spinner=False, no_log_file=True)
    written: list[float] = []

    def listen() -> None:
        while not recorder.is_shut_down:
            if recorder.text():
                written.append(time.perf_counter())

    threading.Thread(target=listen, daemon=True).start()
    clips, waits = np.load(path), []
    for index, end in enumerate(clips["ends"]):
        began = time.perf_counter()
        _feed(recorder, clips[f"arr_{index}"], began)
        if later := [at for at in written if at > began + end]:
            waits.append(later[-1] - began - end)
    print("\n" + json.dumps(waits), flush=True)
    recorder.shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
