"""Synthesizes the game's music: a slow waltz for a plucked zither, a soft bell and a low pad.

It is in C major, like the chimes and fanfares that play over it. Notes and reverb that run past the end wrap around to
the start, so that it loops seamlessly.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from maxiyatzy.desktop.scene.music import MUSIC_PATH
from tools.art.mesh import Array, Rng

_SAMPLE_RATE = 32000
_BEAT_S = 0.8
_BEATS_PER_BAR = 3
_PEAK_AMPLITUDE = 0.5
_SEMITONES_FROM_A = {"c": -9, "d": -7, "e": -5, "f": -4, "g": -2, "a": 0, "b": 2}
# Each chord is a bass note followed by the three notes of the zither's arpeggio.
_CHORDS = {
    "C": "c3 g3 d4 e4",
    "Dm": "d3 a3 c4 f4",
    "Em": "e3 b3 d4 g4",
    "F": "f2 a3 c4 e4",
    "G": "g2 g3 b3 d4",
    "Gsus": "g2 g3 c4 d4",
    "Am": "a2 g3 c4 e4",
}


@dataclass(frozen=True)
class _Verse:
    """Eight bars of music. In `melody` and `arpeggio`, a bar has six half beats, and a dot means no note onset."""

    chords: str
    arpeggio: str  # indices into the chord's notes, from the bass up
    melody: str = ""  # bars are separated by |


# Two of the six verses have no melody, and no melody repeats exactly, to limit listening fatigue.
_VERSES = (
    _Verse("C Am F C Am F Dm Gsus", "0 . 2 . 3 ."),
    _Verse(
        "C Em F C Am F Gsus G",
        "0 . 1 . 2 .",
        "e5 . . . g5 . | d5 . . . . . | c5 . . d5 e5 . | g4 . . . . . | a4 . c5 . e5 . | a5 . . g5 e5 . | d5 | .",
    ),
    _Verse(
        "C Em F Am Dm F G C",
        "0 1 2 . 3 .",
        "e5 . . . g5 . | b5 . . a5 g5 . | a5 . . . e5 . | c5 . . . . . | d5 . f5 . e5 . | c5 . . . a4 . | d5 | c5",
    ),
    _Verse("Am Em F C Dm Am F Gsus", "0 . 1 2 3 ."),
    _Verse(
        "F G Em Am F C Dm G",
        "0 1 3 . 2 .",
        "a5 . . . c6 . | g5 | . . e5 . g5 a5 | e5 | . . c5 . a5 . | g5 . . e5 c5 . | d5 . . . e5 . | d5",
    ),
    _Verse("C Am F C F Dm Gsus G", "0 . 3 . 1 .", "e5 . . . g5 . | . | c5 . . d5 e5 . | . | a4 . . . c5 . | . | d5"),
)
_BARS_PER_VERSE = 8
_BAR_S = _BEATS_PER_BAR * _BEAT_S
_SAMPLE_COUNT = round(len(_VERSES) * _BARS_PER_VERSE * _BAR_S * _SAMPLE_RATE)


def generate_music(models_directory: Path) -> None:
    rng = np.random.default_rng(12)
    dry_signal = np.zeros((_SAMPLE_COUNT, 2))
    for start_s, pan, samples in _iter_notes(rng):
        sample_indices = (round(start_s * _SAMPLE_RATE) + np.arange(len(samples))) % _SAMPLE_COUNT
        dry_signal[sample_indices] += np.outer(samples, np.sqrt([1 - pan, pan]))
    mixed_signal = dry_signal + 0.55 * _compute_reverb(dry_signal, rng)
    mixed_signal *= _PEAK_AMPLITUDE / np.abs(mixed_signal).max()
    _write_audio(models_directory / MUSIC_PATH, mixed_signal, "VORBIS", compression_level=0.6)
    web_directory = models_directory.parent / "web" / "edition"
    web_directory.mkdir(parents=True, exist_ok=True)
    # Safari decodes Ogg only from version 18.4.
    _write_audio(web_directory / "music.mp3", mixed_signal, "MPEG_LAYER_III", compression_level=0.7)


def _write_audio(path: Path, signal: Array, subtype: str, compression_level: float) -> None:
    with soundfile.SoundFile(path, "w", _SAMPLE_RATE, 2, subtype, compression_level=compression_level) as audio_file:
        for sample_block in np.array_split(signal, 100):  # libsndfile overflows its stack on a single long write
            audio_file.write(sample_block)


def _iter_notes(rng: Rng) -> Iterator[tuple[float, float, Array]]:
    """Yield each note's start time in seconds, stereo pan (0 is left, 1 is right) and samples."""
    for verse_index, verse in enumerate(_VERSES):
        melody_bars = verse.melody.split("|")
        for bar_index, chord_name in enumerate(verse.chords.split()):
            bar_start_s = (verse_index * _BARS_PER_VERSE + bar_index) * _BAR_S
            chord_frequencies = [_convert_note_to_frequency(note) for note in _CHORDS[chord_name].split()]
            for pan, frequency in ((0.35, chord_frequencies[1]), (0.65, chord_frequencies[3])):
                yield bar_start_s - 0.5, pan, 0.055 * _synthesize_pad(frequency, rng)
            for start_s, symbol in _iter_onsets(verse.arpeggio, bar_start_s, rng):
                string_index = int(symbol)
                gain = (0.3 if string_index else 0.42) * rng.uniform(0.8, 1.1)
                yield start_s, 0.5 - 0.08 * string_index, gain * _synthesize_pluck(chord_frequencies[string_index])
            for start_s, note in _iter_onsets(
                melody_bars[bar_index] if bar_index < len(melody_bars) else "", bar_start_s, rng
            ):
                yield start_s, 0.62, 0.36 * rng.uniform(0.85, 1.1) * _synthesize_bell(_convert_note_to_frequency(note))


def _iter_onsets(pattern: str, bar_start_s: float, rng: Rng) -> Iterator[tuple[float, str]]:
    """Yield the time and symbol of each onset in `pattern`, with a small random delay that imitates a human player."""
    for half_beat_index, symbol in enumerate(pattern.split()):
        if symbol != ".":
            yield bar_start_s + half_beat_index * _BEAT_S / 2 + rng.uniform(0.01, 0.035), symbol


def _convert_note_to_frequency(note_name: str) -> float:
    return float(440 * 2 ** (_SEMITONES_FROM_A[note_name[0]] / 12 + int(note_name[1]) - 4))


def _synthesize_partials(partials: list[tuple[float, float, float]], attack_s: float) -> Array:
    """Return the sum of `partials` as decaying sine waves, with an attack time of `attack_s`.

    Each partial is a (frequency, decay time, amplitude) tuple.
    """
    sample_times = np.arange(5 * _SAMPLE_RATE) / _SAMPLE_RATE
    waveform = sum(
        amplitude * np.sin(2 * np.pi * frequency * sample_times) * np.exp(-sample_times / decay_s)
        for frequency, decay_s, amplitude in partials
    )
    return np.asarray(waveform * (1 - np.exp(-sample_times / attack_s)) * np.minimum(sample_times[::-1], 1))


def _synthesize_pluck(frequency: float) -> Array:
    """Synthesize a string tuned to `frequency` (Hz) and plucked at one fifth of its length."""
    partials = [
        (frequency * harmonic, 1.3 / harmonic**0.9, np.sin(harmonic * np.pi / 5) / harmonic**1.7)
        for harmonic in range(1, 10)
    ]
    return _synthesize_partials(partials, attack_s=0.004)


def _synthesize_bell(frequency: float) -> Array:
    partials = [
        (frequency, 1.1, 0.6),
        (frequency * 1.002, 1.4, 0.2),
        (frequency * 2, 0.45, 0.12),
        (frequency * 4.01, 0.1, 0.04),
    ]
    return _synthesize_partials(partials, attack_s=0.006)


def _synthesize_pad(frequency: float, rng: Rng) -> Array:
    """Synthesize a tone at `frequency` (Hz) that fades in and out over slightly more than one bar."""
    sample_times = np.arange(round((_BAR_S + 1.2) * _SAMPLE_RATE)) / _SAMPLE_RATE
    partials = ((0.9985, 1), (1.0015, 0.6), (2.001, 0.2), (3, 0.05))
    waveform = sum(
        amplitude * np.sin(2 * np.pi * (frequency * ratio * sample_times + rng.random()))
        for ratio, amplitude in partials
    )
    return np.asarray(waveform * np.hanning(len(sample_times)))


def _compute_reverb(dry_signal: Array, rng: Rng) -> Array:
    """Return the low-passed hall reverb of `dry_signal`.

    The convolution is circular, so the last bar's tail wraps around.
    """
    sample_times = np.arange(3 * _SAMPLE_RATE) / _SAMPLE_RATE
    impulse_response = (
        rng.normal(size=(len(sample_times), 2)) * (np.exp(-sample_times / 0.42) * (sample_times > 0.025))[:, None]
    )
    impulse_response /= np.sqrt((impulse_response**2).sum(axis=0))
    low_pass_gains = 1 / (1 + (np.fft.rfftfreq(_SAMPLE_COUNT, 1 / _SAMPLE_RATE) / 2200) ** 2)
    spectrum = (
        np.fft.rfft(dry_signal, axis=0) * np.fft.rfft(impulse_response, _SAMPLE_COUNT, axis=0) * low_pass_gains[:, None]
    )
    return np.fft.irfft(spectrum, _SAMPLE_COUNT, axis=0)
