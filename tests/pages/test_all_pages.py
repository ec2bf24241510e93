"""Checks applied to every page. After an intended change, `MAXIYATZY_UPDATE_GOLDEN=1` regenerates the golden files."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from maxiyatzy.common import i18n
from maxiyatzy.pages.core.controls import iter_controls
from maxiyatzy.pages.core.reading_order import ReadingOrder
from maxiyatzy.pages.route_registry import ROUTES
from maxiyatzy.webapp.phone.invitation import InvitationRoute
from maxiyatzy.webapp.protocol.serialization import encode_json
from tests.support.page_text import format_page
from tests.support.page_tour import visit_all_pages
from tests.support.route_classes import find_route_classes

GOLDEN_DIRECTORY = Path(__file__).parent / "golden"


def test_every_page_matches_golden_text(page_driver):
    texts_by_filename, visited_route_types = {}, set()
    save_path_text = repr(str(page_driver.session.repository.save_path))[1:-1]
    for name in visit_all_pages(page_driver):
        texts_by_filename[f"{name.replace(' ', '-')}.txt"] = format_page(page_driver.page).replace(
            save_path_text, "FILE"
        )
        visited_route_types.add(type(page_driver.route))
    if os.environ.get("MAXIYATZY_UPDATE_GOLDEN"):
        for name, text in texts_by_filename.items():
            (GOLDEN_DIRECTORY / name).write_text(text, encoding="utf-8")
    assert visited_route_types == find_route_classes()
    assert texts_by_filename == {file.name: file.read_text(encoding="utf-8") for file in GOLDEN_DIRECTORY.iterdir()}


def test_every_route_is_registered():
    registered_route_types = tuple(registration.route_type for registration in ROUTES)
    assert {
        route_type for route_type in find_route_classes() if not issubclass(route_type, registered_route_types)
    } == {InvitationRoute}


def test_building_page_is_pure_and_deterministic(page_driver):
    def capture_state():
        with closing(sqlite3.connect(page_driver.session.repository.save_path)) as connection:
            database_dump = list(connection.iterdump())
        return (
            database_dump,
            page_driver.game.current_snapshot,
            page_driver.session.preferences.current,
            page_driver.route,
        )

    for page_name in visit_all_pages(page_driver):
        assert page_driver.page
        state_before_build = capture_state()
        first_page, second_page = (
            page_driver.route.build_page(page_driver.navigator.top_page.context) for _ in range(2)
        )
        page_driver.session.update_frame(0, dice_at_rest=True, is_menu_open=True)
        assert (encode_json(first_page), capture_state()) == (encode_json(second_page), state_before_build), page_name


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_every_page_serializes_and_controls_are_labelled_and_readable(page_driver, language):
    i18n.set_language(language)
    for page_name in visit_all_pages(page_driver):
        page = page_driver.page
        assert json.loads(encode_json(page))["title"] == page.title != ""
        enabled_controls = [control for control in iter_controls(page) if control.action]
        control_ids = [control.id for control in enabled_controls]
        assert (len(set(control_ids)), all(control.label for control in enabled_controls)) == (
            len(control_ids),
            True,
        ), page_name
        readable_ids = {item.control_id for line in ReadingOrder(page).lines for item in line.items if item.action}
        assert {
            control_id
            for control_id in control_ids
            if control_id not in readable_ids and not control_id.startswith("point ")
        } == set(), page_name
