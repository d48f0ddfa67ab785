"""Text into speech, by Piper."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from companion.audio.sound import Samples
from companion.errors import CompanionError
from companion.speech.memory import give_back_memory, heavy_work

_MANNER = SynthesisConfig(length_scale=0.9, volume=0.7)  # a little brisker than the audiobooks that it learnt from


class Synthesizer:
    def __init__(self, model: Path) -> None:
        """Raises ``CompanionError`` if the voice does not load."""
        options = onnxruntime.SessionOptions()
        options.enable_cpu_mem_arena = False  # the arena would keep the memory of the longest sentence
        options.intra_op_num_threads = 1  # hearing needs the other cores
        try:
            config = PiperConfig.from_dict(json.loads(model.with_suffix(".onnx.json").read_text("utf-8")))
            self._voice = PiperVoice(onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"]), config)
        except Exception as error:  # ONNX Runtime's errors share no narrower class
            raise CompanionError(f"The voice in {model.parent} does not load. Delete that folder.") from error
        give_back_memory()
        self.rate = config.sample_rate

    def say(self, text: str) -> Samples:
        # Piper would read what stands in double brackets as phonemes.
        with heavy_work():
            chunks = list(self._voice.synthesize(text.replace("[", " "), _MANNER))
        return np.concatenate([np.zeros(0, np.float32), *(chunk.audio_float_array for chunk in chunks)])
