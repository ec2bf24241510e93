"""Which of the benchmark's limits apply on which kind of renderer."""

import pytest

from maxiyatzy.benchmark.limits import format_report

MEASUREMENTS = {"frame_ratio": 1.9, "frame_ratio_high": 1.1, "frame_ms_high": 10.0, "longest_frame_ms": 30.0}


@pytest.mark.parametrize(
    ("is_software_renderer", "refresh_ms", "expected_verdicts"),
    [
        (True, 16.667, ["OVER 0.2", "within 1.2", "", ""]),
        (False, 16.667, ["", "", "within 16.7", "within 33.3"]),
        (False, 6.944, ["", "", "OVER 6.9", "OVER 13.9"]),
    ],
)
def test_frames_are_judged_by_baseline_on_software_and_by_refresh_on_hardware(
    is_software_renderer, refresh_ms, expected_verdicts
):
    renderer_metrics = {"renderer": "any", "software_renderer": is_software_renderer, "refresh_ms": refresh_ms}
    report_lines = format_report(renderer_metrics | MEASUREMENTS).splitlines()[len(renderer_metrics) :]
    assert [" ".join(line.split()[2:]) for line in report_lines] == expected_verdicts
