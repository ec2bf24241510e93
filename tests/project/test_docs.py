import doctest
import re

from maxiyatzy.common.assets import ROOT_DIRECTORY
from tools import draw_figures, update_manual

MARKDOWN_PATHS = [*ROOT_DIRECTORY.glob("*.md"), *(ROOT_DIRECTORY / "docs").glob("*.md")]


def test_reference_doctest_passes():
    doctest_results = doctest.testfile(
        str(ROOT_DIRECTORY / "docs" / "reference.md"), module_relative=False, encoding="utf-8"
    )
    assert (doctest_results.failed, doctest_results.attempted) == (0, 2)


def test_links_resolve_and_all_images_are_used_and_under_5_mb():
    link_target_paths = {
        (markdown_path.parent / link).resolve()
        for markdown_path in MARKDOWN_PATHS
        for link in re.findall(r'(?:\]\(|src=")([^)"#]+)', markdown_path.read_text(encoding="utf-8"))
    }
    image_paths = set((ROOT_DIRECTORY / "docs" / "pictures").resolve().iterdir())
    assert [link for link in link_target_paths if not link.exists()] == []
    assert image_paths <= link_target_paths
    assert sum(image_path.stat().st_size for image_path in image_paths) < 5e6


def test_link_anchors_match_headings():
    anchors = {
        f"{path.name}#" + re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
        for path in MARKDOWN_PATHS
        for heading in re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    }
    linked_anchors = {
        f"{file_name or path.name}#{anchor}"
        for path in MARKDOWN_PATHS
        for file_name, anchor in re.findall(r"\]\((?:[^)#]*/)?([^)#/]*)#([^)]*)\)", path.read_text("utf-8"))
    }
    assert linked_anchors - anchors == set()


def test_manual_key_tables_match_bindings():
    manual_text = update_manual.MANUAL_PATH.read_text("utf-8")
    assert manual_text == update_manual.update_binding_tables(manual_text), "run `python -m tools.update_manual`"


def test_web_icons_match_desktop_icons():
    assert draw_figures.OUTPUT_PATH.read_text("utf-8") == draw_figures.build_sprite_sheet(), (
        "run `python -m tools.draw_figures`"
    )
