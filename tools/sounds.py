"""Synthesizes every sound effect. Files named `name-N.wav` are variants of one sound."""

import wave
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from tools.art.mesh import Array, Rng

SAMPLE_RATE = 32000
_PENTATONIC_HZ = {"c": 523.25, "d": 587.33, "e": 659.26, "g": 783.99, "a": 880.0}


def _make_time_axis(duration_s: float) -> Array:
    return np.arange(round(duration_s * SAMPLE_RATE)) / SAMPLE_RATE


def _synthesize_modes(duration_s: float, modes: Iterable[tuple[float, float, float]]) -> Array:
    """Synthesize `duration_s` seconds of damped sine waves, one for each of `modes`.

    Each mode is a (frequency, decay time, amplitude) tuple.
    """
    sample_times = _make_time_axis(duration_s)
    partials = [
        amplitude * np.sin(2 * np.pi * frequency * sample_times) * np.exp(-sample_times / decay_s)
        for frequency, decay_s, amplitude in modes
    ]
    return np.asarray(np.sum(partials, axis=0))


def _synthesize_band_noise(duration_s: float, centre_hz: float, bandwidth_octaves: float, rng: Rng) -> Array:
    """Synthesize `duration_s` seconds of noise in a band of `bandwidth_octaves` around `centre_hz`.

    It is filtered in the frequency domain, so it loops seamlessly.
    """
    sample_count = round(duration_s * SAMPLE_RATE)
    frequencies = np.maximum(np.fft.rfftfreq(sample_count, 1 / SAMPLE_RATE), 1)
    noise = np.fft.irfft(
        np.fft.rfft(rng.normal(size=sample_count))
        * np.exp(-((np.log2(frequencies / centre_hz) / bandwidth_octaves) ** 2)),
        sample_count,
    )
    return np.asarray(noise / noise.std())


def _synthesize_noise_burst(duration_s: float, centre_hz: float, decay_s: float, rng: Rng) -> Array:
    return np.asarray(
        _synthesize_band_noise(duration_s, centre_hz, 1.1, rng) * np.exp(-_make_time_axis(duration_s) / decay_s)
    )


def _synthesize_sweep(duration_s: float, start_hz: float, end_hz: float, decay_s: float) -> Array:
    sample_times = _make_time_axis(duration_s)
    frequency = end_hz + (start_hz - end_hz) * np.exp(-sample_times / decay_s)
    return np.asarray(np.sin(2 * np.pi * np.cumsum(frequency) / SAMPLE_RATE) * np.exp(-sample_times / decay_s))


def _mix_signals(*timed_signals: tuple[float, Array]) -> Array:
    """Return the sum of `timed_signals`, each a (start time in seconds, samples) pair."""
    mixed_signal = np.zeros(max(round(start_s * SAMPLE_RATE) + len(signal) for start_s, signal in timed_signals))
    for start_s, signal in timed_signals:
        mixed_signal[round(start_s * SAMPLE_RATE) :][: len(signal)] += signal
    return mixed_signal


def _synthesize_impact(rng: Rng, frequency: float, decay_s: float) -> Array:
    frequency_ratios = np.array([1, 1.47, 2.09, 2.83]) * rng.uniform(0.93, 1.07, 4)
    modes = [(frequency * ratio, decay_s / ratio**0.6, rng.uniform(0.5, 1) / ratio) for ratio in frequency_ratios]
    return np.asarray(
        _synthesize_modes(0.09, modes) + 0.4 * _synthesize_noise_burst(0.09, frequency * 1.6, 0.0015, rng)
    )


def _synthesize_die_impact(rng: Rng) -> Array:
    return _synthesize_impact(rng, rng.uniform(2100, 2900), 0.008)


def _synthesize_stone_impact(rng: Rng) -> Array:
    return np.asarray(
        _synthesize_impact(rng, rng.uniform(1150, 1500), 0.011)
        + 0.6 * _synthesize_modes(0.09, [(rng.uniform(380, 460), 0.012, 1)])
    )


def _synthesize_grass_impact(rng: Rng) -> Array:
    frequency = rng.uniform(150, 205)
    impact_signal = _synthesize_modes(0.16, [(frequency * 2.9, 0.012, 0.55), (frequency * 5.3, 0.006, 0.3)])
    return np.asarray(
        _synthesize_sweep(0.16, frequency * 1.7, frequency, 0.024)
        + impact_signal
        + 0.07 * _synthesize_noise_burst(0.16, 3800, 0.028, rng)
    )


def _synthesize_bubble_impact(rng: Rng) -> Array:
    frequency = rng.uniform(260, 380)
    return np.asarray(
        _synthesize_sweep(0.16, frequency * 0.8, frequency * 1.25, 0.03)
        + 0.35 * _synthesize_modes(0.16, [(frequency * 3.2, 0.008, 1)])
    )


def _synthesize_bubble_pop(rng: Rng) -> Array:
    droplet_signals = [
        (rng.uniform(0.03, 0.2), 0.09 * _synthesize_sweep(0.04, frequency, frequency * 1.5, 0.007))
        for frequency in rng.uniform(1800, 4200, 9)
    ]
    return _mix_signals(
        (0, _synthesize_sweep(0.12, rng.uniform(330, 400), 1500, 0.017)),
        (0, 0.3 * _synthesize_noise_burst(0.05, 2600, 0.003, rng)),
        *droplet_signals,
    )


def _synthesize_grab_sound(rng: Rng) -> Array:
    return np.asarray(
        _synthesize_sweep(0.25, 210, rng.uniform(480, 540), 0.06) * np.minimum(_make_time_axis(0.25) / 0.02, 1)
    )


def _synthesize_latch_click(rng: Rng, first_hz: float, second_hz: float) -> Array:
    resonance = _synthesize_modes(0.2, [(second_hz * 1.9, 0.03, 0.16), (second_hz * 0.31, 0.014, 0.6)])
    return _mix_signals(
        (0, 0.45 * _synthesize_impact(rng, first_hz, 0.004)),
        (0.05, _synthesize_impact(rng, second_hz, 0.007)),
        (0.05, resonance),
    )


def _synthesize_pen_strokes(rng: Rng) -> Array:
    timed_strokes = []
    for start_s in (0, 0.085, 0.16):
        duration_s = rng.uniform(0.06, 0.1)
        stroke_noise = _synthesize_band_noise(duration_s, rng.uniform(2600, 4600), 0.7, rng) * (
            1 + 0.4 * _synthesize_band_noise(duration_s, 120, 1, rng)
        )
        timed_strokes.append((start_s, stroke_noise * np.hanning(len(stroke_noise)) * rng.uniform(0.6, 1)))
    return _mix_signals(*timed_strokes)


def _synthesize_paper_rustle(rng: Rng) -> Array:
    return np.asarray(
        _synthesize_band_noise(0.2, 1700, 1.3, rng)
        * (1 + 0.5 * _synthesize_band_noise(0.2, 45, 1, rng))
        * np.hanning(len(_make_time_axis(0.2))) ** 2
    )


def _synthesize_chime(note: str, duration_s: float = 0.9) -> Array:
    """Synthesize a chime at the pitch of `note`, lasting `duration_s` seconds.

    An uppercase `note` is an octave lower, and each apostrophe raises it by an octave.
    """
    frequency = _PENTATONIC_HZ[note[0].lower()] * 2 ** (note.count("'") - note[0].isupper())
    modes = [
        (frequency, duration_s / 4.5, 1),
        (frequency * 2.003, duration_s / 7, 0.25),
        (frequency * 3.98, duration_s / 22, 0.2),
    ]
    return np.asarray(_synthesize_modes(duration_s, modes) * np.minimum(_make_time_axis(duration_s) / 0.002, 1))


def _synthesize_jingle(beat_notation: str, beat_s: float) -> Array:
    """Synthesize `beat_notation` as chimes, at `beat_s` seconds per beat, sustaining the last chord.

    Spaces separate beats, + joins the notes of a chord, and a dot is a rest.
    """
    chords = beat_notation.split()
    dry_signal = _mix_signals(
        *(
            (index * beat_s, _synthesize_chime(note, 1.5 if index == len(chords) - 1 else 0.7))
            for index, chord in enumerate(chords)
            for note in chord.split("+")
            if note != "."
        )
    )
    return _mix_signals((0, dry_signal), (0.083, dry_signal * 0.2), (0.191, dry_signal * 0.1))


def _synthesize_wind(rng: Rng) -> Array:
    phase = _make_time_axis(9) / 9 * 2 * np.pi
    low_band, high_band = _synthesize_band_noise(9, 260, 1.0, rng), _synthesize_band_noise(9, 820, 0.6, rng)
    return np.asarray(
        low_band * (0.7 + 0.3 * np.sin(phase))
        + 0.3 * high_band * (1 + 0.6 * np.sin(2 * phase + 1) + 0.3 * np.sin(5 * phase))
    )


# name: (synthesis function, variant count, peak amplitude)
_SOUNDS: dict[str, tuple[Callable[[Rng], Array], int, float]] = {
    "die": (_synthesize_die_impact, 8, 0.8),
    "stone": (_synthesize_stone_impact, 5, 0.85),
    "grass": (_synthesize_grass_impact, 8, 0.85),
    "bubble": (_synthesize_bubble_impact, 6, 0.5),
    "pop": (_synthesize_bubble_pop, 3, 0.75),
    "grab": (_synthesize_grab_sound, 2, 0.3),
    "lock": (lambda rng: _synthesize_latch_click(rng, 2900, 2000), 3, 0.5),
    "unlock": (lambda rng: _synthesize_latch_click(rng, 1900, 3100), 3, 0.35),
    "pen": (_synthesize_pen_strokes, 3, 0.28),
    "paper": (_synthesize_paper_rustle, 2, 0.16),
    "tick": (lambda rng: _synthesize_impact(rng, rng.uniform(880, 940), 0.009), 3, 0.25),
    "refuse": (
        lambda _: _mix_signals(
            (0, _synthesize_sweep(0.12, 260, 200, 0.03)), (0.09, _synthesize_sweep(0.15, 210, 160, 0.04))
        ),
        1,
        0.35,
    ),
    "chime": (lambda _: _synthesize_chime("g", 0.5), 4, 0.22),
    "flourish": (lambda _: _synthesize_jingle("c e g c'+e", 0.075), 1, 0.45),
    "fanfare": (lambda _: _synthesize_jingle("G c e g . e g+C . a g a c'+e+G+C . e' g' c''+c'+g+C", 0.095), 1, 0.62),
    "finale": (lambda _: _synthesize_jingle("e g a . g c'+e+C", 0.13), 1, 0.45),
    "wind": (_synthesize_wind, 1, 0.5),
}


def generate_sounds(models_directory: Path) -> None:
    audio_directory = models_directory / "audio"
    audio_directory.mkdir(exist_ok=True)
    rng = np.random.default_rng(9)
    for sound_name, (synthesize_sound, variant_count, peak_amplitude) in _SOUNDS.items():
        for variant_number in range(1, variant_count + 1):
            samples = synthesize_sound(rng)
            if sound_name != "wind":  # fade out to avoid a click
                samples = samples * np.minimum(np.arange(len(samples))[::-1] / (0.01 * SAMPLE_RATE), 1)
            with wave.open(str(audio_directory / f"{sound_name}-{variant_number}.wav"), "wb") as wav_file:
                wav_file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
                wav_file.writeframes((samples / np.abs(samples).max() * peak_amplitude * 32767).astype("<i2").tobytes())
