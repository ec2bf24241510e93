"""Records a subprocess's audio output with OpenAL's wave driver."""

import json
import os
import subprocess
import sys

import numpy as np

from maxiyatzy.common.assets import ROOT_DIRECTORY

SAMPLE_RATE = 44100


def record_audio(tmp_path, scenario, driver="wave", program="play_turn_sounds"):
    config_path, mix_path = tmp_path / "alsoft.conf", tmp_path / "mix.wav"
    config_path.write_text(
        f"[general]\ndrivers={driver}\nchannels=stereo\nsample-type=float32\nfrequency={SAMPLE_RATE}\n"
        f"output-limiter=false\n[wave]\nfile={mix_path}\n"
    )
    command = [sys.executable, "-m", f"tests.support.programs.{program}", scenario, tmp_path]
    completed_process = subprocess.run(
        command, env=os.environ | {"ALSOFT_CONF": str(config_path)}, cwd=ROOT_DIRECTORY, capture_output=True, check=True
    )
    wav_bytes = mix_path.read_bytes() if mix_path.exists() else b"data...."
    sample_bytes = wav_bytes[wav_bytes.index(b"data") + 8 :]
    return (
        np.frombuffer(sample_bytes[: len(sample_bytes) // 8 * 8], "<f4").reshape(-1, 2)[:, 0],
        json.loads(completed_process.stdout),
        completed_process.stderr,
    )
