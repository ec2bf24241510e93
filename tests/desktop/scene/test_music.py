"""The music file as decoded by Panda3D, and its playback in the OpenAL mix."""

import numpy as np
import pytest
from panda3d.core import Datagram, MovieAudio

from maxiyatzy.desktop.render import models
from maxiyatzy.desktop.scene.music import MUSIC_PATH
from tests.support.audio_capture import SAMPLE_RATE, record_audio


@pytest.fixture(scope="module")
def decoded_music():
    """Return the music's left-channel samples and its sample rate in Hz."""
    audio_cursor = MovieAudio.get(models.get_asset_path(MUSIC_PATH)).open()
    sample_datagram = Datagram()
    audio_cursor.read_samples(round(audio_cursor.length() * audio_cursor.audio_rate()), sample_datagram)
    return np.frombuffer(bytes(sample_datagram), "<i2")[::2] / 32768, audio_cursor.audio_rate()


def test_music_is_long_with_even_loudness_and_little_treble(decoded_music):
    samples, sample_rate = decoded_music
    assert len(samples) > 90 * sample_rate
    assert 0.3 < np.abs(samples).max() < 0.6
    loudness_per_window = (
        samples[: len(samples) // (5 * sample_rate) * 5 * sample_rate].reshape(-1, 5 * sample_rate).std(axis=1)
    )
    assert loudness_per_window.max() < 2 * loudness_per_window.min()
    power_spectrum = np.abs(np.fft.rfft(samples)) ** 2
    assert power_spectrum[np.fft.rfftfreq(len(samples), 1 / sample_rate) > 2000].sum() < 0.01 * power_spectrum.sum()


def test_loop_point_has_no_click_or_gap(decoded_music):
    samples, sample_rate = decoded_music
    window_length = sample_rate // 10
    sample_deltas = np.abs(np.diff(np.concatenate([samples[-window_length:], samples[:window_length]])))
    assert sample_deltas[window_length - 1] <= np.delete(sample_deltas, window_length - 1).max()
    assert 0.5 < samples[: window_length // 10].std() / samples[-window_length // 10 :].std() < 2


@pytest.mark.parametrize("interruption", ["rest", "reopening"])
def test_music_plays_without_effects_resumes_at_position_and_loops(tmp_path, interruption):
    mix_samples, playback_report, _ = record_audio(tmp_path, interruption, program="play_music")
    assert playback_report["stopped"]
    assert playback_report["after"] >= playback_report["before"] > 2
    assert np.abs(mix_samples[-SAMPLE_RATE // 2 :]).max() > 0.005
