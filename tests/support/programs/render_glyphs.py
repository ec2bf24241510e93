"""Render every letter on white at several subpixel offsets and save the image: `render_glyphs DIRECTORY`."""

import string
import sys
from contextlib import closing
from pathlib import Path

from maxiyatzy.app.windowed import AppOptions
from maxiyatzy.common.geometry import Rect
from maxiyatzy.desktop.ui.kit import fonts, theme
from maxiyatzy.desktop.ui.kit.panel import Panel
from tools.capture_harness import CaptureHarness

LETTERS = string.ascii_letters + "åäöÅÄÖé" + "ÀÁÂÃÆÇÈÊËÐÑÒÔØÙÜÝÞßàáæçðñøüþ"
CELL_SIZE = 36
COLUMN_COUNT = 35
SUBPIXEL_OFFSET_COUNT = 7

if __name__ == "__main__":
    output_directory = Path(sys.argv[1])
    with closing(CaptureHarness(AppOptions(output_directory, "en", None, (1280, 720), "low"))) as harness:
        font = fonts.load_dynamic_font(bold=True)
        font.clear()
        font.set_page_size(64, 64)  # small, so that many glyphs touch a texture page's edge
        layout = harness.player.screen.layout
        panel = Panel(harness.player.world, sort_order=99)
        panel.set_centre(layout.window.centre)
        with panel.create_layer().open_canvas() as canvas:
            canvas.draw_rect(layout.window, theme.WHITE)
            for index, letter in enumerate(LETTERS * SUBPIXEL_OFFSET_COUNT):
                line, column = divmod(index, COLUMN_COUNT)
                offset = index // len(LETTERS) / SUBPIXEL_OFFSET_COUNT
                canvas.draw_text(
                    letter,
                    Rect(column * CELL_SIZE + offset, line * CELL_SIZE, CELL_SIZE, CELL_SIZE),
                    22,
                    theme.TEXT_ACCENT,
                    "centre",
                )
        harness.capture_screenshot().save(output_directory / "specimen.png")
