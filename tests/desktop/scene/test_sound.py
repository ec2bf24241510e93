"""The audio mix, captured with OpenAL's WAV file backend."""

import wave

import numpy as np
import pytest

from maxiyatzy.common.assets import MODELS_DIRECTORY
from tests.support.audio_capture import SAMPLE_RATE, record_audio


def test_sound_files_do_not_clip_or_end_with_click():
    wav_paths = list((MODELS_DIRECTORY / "audio").glob("*.wav"))
    assert len(wav_paths) > 40
    for path in wav_paths:
        with wave.open(str(path)) as wav_file:
            samples = np.frombuffer(wav_file.readframes(wav_file.getnframes()), "<i2") / 32768
        assert 0.1 < np.abs(samples).max() < 0.9, path.name
        assert abs(samples[-1] - (samples[0] if "wind" in path.name else 0)) < 0.05, path.name


def test_turn_at_full_volume_is_audible_without_clipping(tmp_path):
    mix_samples, playback_report, _ = record_audio(tmp_path, "heard")
    print(f"\npeak {np.abs(mix_samples).max():.2f}")
    assert 0.2 < np.abs(mix_samples).max() < 0.98
    assert {"grab", "bubble", "die", "pop", "grass", "fanfare", "lock", "pen", "flourish", "chime"} <= {
        name for _, name, _ in playback_report["sounds"]
    }


def test_muted_turn_produces_silent_mix(tmp_path):
    mix_samples, playback_report, _ = record_audio(tmp_path, "muted")
    assert len(mix_samples) > SAMPLE_RATE
    assert np.abs(mix_samples).max() == 0
    assert playback_report["card"] == {"maxi_yatzy": 100}


def test_missing_audio_device_causes_no_error_output(tmp_path):
    _, playback_report, stderr = record_audio(tmp_path, "unheard", driver="none")
    assert (playback_report["card"], stderr) == ({"maxi_yatzy": 100}, b"")


@pytest.mark.slow
def test_sound_onsets_are_synchronized_with_events(tmp_path):
    mix_samples, playback_report, _ = record_audio(tmp_path, "heard")
    # Peak per 10 ms window.
    peak_per_window = np.abs(mix_samples[: len(mix_samples) // 441 * 441]).reshape(-1, 441).max(axis=1)
    start_offset_in_windows = np.argmax(peak_per_window > 0.06) - playback_report["sounds"][0][0] * 100
    landing_time_s = next(
        event_time_s for event_time_s, sound_name, _ in playback_report["sounds"] if sound_name == "grass"
    )
    pop_time_s = next(event_time_s for event_time_s, sound_name, _ in playback_report["sounds"] if sound_name == "pop")
    for sound_name, event_time_s in (("pop", pop_time_s), ("first landing", landing_time_s)):
        expected_index = round(start_offset_in_windows + event_time_s * 100)
        lag_window_count = np.argmax(np.diff(peak_per_window[expected_index - 5 : expected_index + 6])) - 4
        print(f"\n{sound_name}: {lag_window_count * 10} ms of onset lag, relative to the turn's first sound")
        assert abs(lag_window_count) <= 4
        assert peak_per_window[expected_index + lag_window_count : expected_index + lag_window_count + 2].max() > 0.15
