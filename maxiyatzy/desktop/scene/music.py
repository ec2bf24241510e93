"""Looped playback of the background music."""

from panda3d.core import AudioManager, AudioSound

from maxiyatzy.desktop.render import models

MUSIC_PATH = "audio/music.ogg"
_MAX_GAIN = 0.5  # leaves headroom for a fanfare during a hard throw
_FADE_IN_S = 1.5


class MusicPlayer:
    """Streams the music while it is audible, and resumes at the same position after muting or a lost device."""

    def __init__(self) -> None:
        self._stream: AudioSound | None = None
        self._position_s = 0.0
        self._fade_in_progress = 0.0

    def update_playback(self, audio_manager: AudioManager, delta_seconds: float, volume: float) -> None:
        """Advance the fade-in by `delta_seconds`, and play the stream at `volume` in [0, 1].

        At a `volume` of 0, the stream is released and nothing is decoded.
        """
        if not volume:
            self.release_stream()
            return
        self._fade_in_progress = min(self._fade_in_progress + delta_seconds / _FADE_IN_S, 1)
        if self._stream is None:
            self._stream = audio_manager.get_sound(models.get_asset_path(MUSIC_PATH), False, AudioManager.SM_stream)
            self._stream.set_loop(True)
            self._stream.set_volume(0)
            self._stream.set_time(self._position_s)
            self._stream.play()
        self._stream.set_volume(_MAX_GAIN * volume * self._fade_in_progress**2)
        if self._stream.status() == AudioSound.PLAYING:
            self._position_s = self._stream.get_time() % self._stream.length()

    def release_stream(self) -> None:
        """Stop playback and release the stream."""
        if self._stream is not None:
            self._stream.stop()
            self._stream = None
            self._fade_in_progress = 0.0
