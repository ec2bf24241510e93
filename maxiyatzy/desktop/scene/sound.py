"""Audio playback: physics impacts, interface sounds, wind and music."""

import math
import random
from collections import deque

from panda3d.core import AudioManager, AudioSound

from maxiyatzy.common.assets import MODELS_DIRECTORY
from maxiyatzy.desktop.platform import sound_device
from maxiyatzy.desktop.render import models
from maxiyatzy.desktop.scene.music import MusicPlayer
from maxiyatzy.desktop.scene.physics.bodies import Impact, Surface

# The impulse that plays at full volume. Hard surfaces reach it at a lower impulse than grass and the bubble.
FULL_VOLUME_IMPULSE = {Surface.DIE: 16.0, Surface.STONE: 24.0, Surface.GRASS: 32.0, Surface.BUBBLE: 32.0}
_MIN_IMPACT_INTERVAL_S = 0.022  # between impacts on one surface, unless the second is much louder
_IMPACT_LEVEL_DECAY_S = 0.09
_WIND_GAIN = 0.16
_DEVICE_CHECK_INTERVAL_S = 2.0


class SoundPlayer:
    """Plays the game's audio. It is silent until `open_device` is called, and while there is no audio device."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._manager: AudioManager | None = None
        self._probe_sound: AudioSound | None = None
        self._next_device_check_time = math.inf
        self._samples_by_name: dict[str, deque[AudioSound]] = {}
        self._music = MusicPlayer()
        self._volume = 0.0
        self._music_volume = 0.0
        self._time = 0.0
        self._last_impacts: dict[str, tuple[float, float]] = {}  # (time, gain) by surface name
        self._recent_impact_level = 0.0  # decaying sum of the recent impacts' gains

    def open_device(self) -> None:
        self._next_device_check_time = self._time + _DEVICE_CHECK_INTERVAL_S
        if (audio_manager := sound_device.open_device()) is None:
            return
        self._manager = audio_manager
        self._probe_sound = audio_manager.get_sound(models.get_asset_path("audio/finale-1.wav"))
        for sample_path in sorted((MODELS_DIRECTORY / "audio").glob("*.wav")):
            sample = audio_manager.get_sound(models.get_asset_path(f"audio/{sample_path.name}"))
            self._samples_by_name.setdefault(sample_path.stem.partition("-")[0], deque()).append(sample)
        self._samples_by_name["wind"][0].set_loop(True)

    def set_volume(self, volume: float) -> None:
        """Set the effects volume from `volume` in [0, 1], squared for perceptually even steps."""
        self._volume = volume**2

    def set_music_volume(self, volume: float) -> None:
        """Set the music volume from `volume` in [0, 1], squared for perceptually even steps.

        It is independent of `set_volume`, so muting must set both to 0.
        """
        self._music_volume = volume**2

    def play_sound(self, sound_name: str, gain: float = 1.0, pitch: float = 1.0) -> None:
        samples = self._samples_by_name.get(sound_name)
        if not samples or not self._volume:
            return
        # Choose among the least recently played samples, to avoid immediate repeats.
        sample = samples[self._rng.randrange(max(len(samples) // 2, 1))]
        samples.remove(sample)
        samples.append(sample)
        sample.set_volume(gain * self._volume)
        sample.set_play_rate(pitch)
        sample.play()

    def play_impact(self, impact: Impact) -> None:
        sound_name = impact.surface.value
        relative_impulse = min(impact.impulse / FULL_VOLUME_IMPULSE[impact.surface], 1)
        gain = relative_impulse**0.65
        previous_time_s, previous_gain = self._last_impacts.get(sound_name, (-1.0, 0.0))
        if self._time - previous_time_s < _MIN_IMPACT_INTERVAL_S and gain < previous_gain * 1.5:
            return
        self._last_impacts[sound_name] = self._time, gain
        gain /= 1 + 0.6 * self._recent_impact_level  # compression, so that six simultaneous dice don't clip
        self._recent_impact_level += gain
        self.play_sound(sound_name, gain, pitch=0.88 + 0.22 * relative_impulse + self._rng.uniform(-0.06, 0.06))

    def update_frame(self, delta_seconds: float, activity_level: float) -> None:
        """Advance playback by `delta_seconds`, scaling the wind and music volumes by `activity_level`."""
        self._time += delta_seconds
        self._recent_impact_level *= math.exp(-delta_seconds / _IMPACT_LEVEL_DECAY_S)
        wind_volume = _WIND_GAIN * self._volume * activity_level
        music_volume = self._music_volume * activity_level
        # Skip device checks while silent.
        if (wind_volume or music_volume) and self._time >= self._next_device_check_time:
            self._reopen_device_if_lost()
        if self._manager is None:
            return
        wind_sound = self._samples_by_name["wind"][0]
        wind_sound.set_volume(wind_volume)
        if wind_volume and wind_sound.status() != AudioSound.PLAYING:
            wind_sound.play()
        elif not wind_volume:
            wind_sound.stop()
        self._music.update_playback(self._manager, delta_seconds, music_volume)
        self._manager.update()

    def close_device(self) -> None:
        self._next_device_check_time = math.inf
        if self._manager is not None:
            self._samples_by_name.clear()
            self._music.release_stream()
            self._probe_sound = None
            self._manager.shutdown()
            self._manager = None

    def _reopen_device_if_lost(self) -> None:
        """Reopen the device and all sounds if it is missing or lost, since OpenAL doesn't recover by itself."""
        self._next_device_check_time = self._time + _DEVICE_CHECK_INTERVAL_S
        manager, probe_sound = self._manager, self._probe_sound
        if manager is None or probe_sound is None or sound_device.is_device_lost(manager, probe_sound):
            self.close_device()
            self.open_device()
