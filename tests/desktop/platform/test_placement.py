import pytest
from hypothesis import given
from hypothesis import strategies as st

from maxiyatzy.desktop.platform.placement import ScreenRect, choose_placement

PRIMARY_MONITOR = ScreenRect(0, 0, 1920, 1040)
LEFT_MONITOR = ScreenRect(-1366, 200, 1366, 728)


@given(
    st.tuples(st.integers(-4000, 4000), st.integers(-4000, 4000), st.integers(0, 5000), st.integers(0, 5000)),
    st.sampled_from([1, 1.5, 2]),
)
def test_any_stored_placement_fits_one_monitor_and_is_stable(stored_placement, dpi_scale):
    placement = choose_placement(" ".join(map(str, stored_placement)), None, [PRIMARY_MONITOR, LEFT_MONITOR], dpi_scale)
    outer_rect = placement.frame.expand_rect(placement.content)
    assert outer_rect in (PRIMARY_MONITOR.get_intersection(outer_rect), LEFT_MONITOR.get_intersection(outer_rect))
    assert choose_placement(str(placement), None, [PRIMARY_MONITOR, LEFT_MONITOR], dpi_scale) == placement


def test_window_is_restored_to_its_monitor_or_centred_on_primary():
    stored_placement = "-1000 300 800 600 0 20 0 0"
    assert choose_placement(stored_placement, None, [PRIMARY_MONITOR, LEFT_MONITOR], 1).content == (
        -1000,
        300,
        800,
        600,
    )
    assert choose_placement(stored_placement, None, [PRIMARY_MONITOR], 1).content == (560, 230, 800, 600)


@pytest.mark.parametrize("stored_placement", ["", "nonsense", "1 2 3", "1 2 3 4 5", "0 0 -5 -5"])
def test_invalid_stored_placement_gives_default_size(stored_placement):
    assert choose_placement(stored_placement, None, [PRIMARY_MONITOR], 1).content[2:] == (1280, 720)


def test_explicit_size_is_kept_with_title_bar_on_screen():
    placement = choose_placement("", (3840, 2160), [PRIMARY_MONITOR], 1)
    assert placement.content[2:] == (3840, 2160)
    assert placement.frame.expand_rect(placement.content)[:2] == (0, 0)
