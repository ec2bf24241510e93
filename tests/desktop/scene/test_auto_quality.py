import pytest

from maxiyatzy.desktop.render.auto_quality import AutoQualitySelector

SMALL_WINDOW_SIZE = (640, 360)  # too small for a lower resolution


def compute_quality_level(frame_durations_s, refresh_rate=None):
    selector = AutoQualitySelector(False, lambda: refresh_rate, lambda: SMALL_WINDOW_SIZE)
    for duration_s in frame_durations_s:
        selector.record_frame_time(duration_s, has_focus=True)
    return selector.level


def record_slow_sample(selector):
    """Record just enough slow frames for one step down, and return the resulting level and resolution scale."""
    for _ in range(10):
        selector.record_frame_time(1.0, has_focus=True)
    return selector.level, selector.resolution_scale


def test_software_renderer_selects_low_quality():
    assert AutoQualitySelector(True, lambda: 60, lambda: SMALL_WINDOW_SIZE).level == "low"


@pytest.mark.parametrize(
    ("window_size", "expected_steps"),
    [
        ((3840, 2160), [("high", 0.75), ("high", 0.5), ("medium", 0.5), ("low", 1), ("low", 1)]),
        ((720, 1280), [("high", 0.75), ("medium", 0.75), ("low", 1)]),
        (SMALL_WINDOW_SIZE, [("medium", 1), ("low", 1)]),
    ],
)
def test_slow_frames_lower_resolution_before_level(window_size, expected_steps):
    selector = AutoQualitySelector(False, lambda: 60, lambda: window_size)
    assert [record_slow_sample(selector) for _ in expected_steps] == expected_steps


def test_resolution_scale_rises_when_window_shrinks():
    window_sizes = [(3840, 2160)]
    selector = AutoQualitySelector(False, lambda: 60, lambda: window_sizes[-1])
    record_slow_sample(selector)
    assert record_slow_sample(selector) == ("high", 0.5)
    window_sizes.append((1280, 720))
    assert selector.resolution_scale == 0.75
    assert record_slow_sample(selector) == ("medium", 0.75)


def test_occasional_slow_frames_keep_high_quality():
    assert compute_quality_level([1.0] * 3 + ([1 / 60] * 50 + [0.4]) * 20) == "high"


def test_sustained_slow_frames_lower_quality_one_level_at_a_time():
    assert compute_quality_level([1 / 25] * 45 + [1 / 60] * 600) == "medium"
    assert compute_quality_level([1 / 25] * 90 + [1 / 200] * 2000) == "low"


@pytest.mark.parametrize(
    ("refresh_rate", "fps", "expected_level"), [(30, 30, "high"), (30, 15, "low"), (60, 30, "low"), (144, 48, "high")]
)
def test_target_frame_rate_follows_refresh_rate_up_to_cap(refresh_rate, fps, expected_level):
    assert compute_quality_level([1 / fps] * 600, refresh_rate) == expected_level


def test_unfocused_frames_and_first_refocused_frames_are_ignored():
    selector = AutoQualitySelector(False, lambda: 60, lambda: SMALL_WINDOW_SIZE)
    for duration_s, has_focus in ([(1.0, False)] * 30 + [(1.0, True)] * 2 + [(1 / 60, True)] * 2) * 20:
        selector.record_frame_time(duration_s, has_focus)
    assert selector.level == "high"
