"""Converts a page's nodes into fixed header blocks, scrolling body blocks and fixed footer blocks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from maxiyatzy.desktop.ui.kit import (
    blocks,
    buttons,
    calendar,
    charts,
    illustrations,
    list_items,
    picture_tiles,
    podium,
    sheet_blocks,
)
from maxiyatzy.desktop.ui.kit.blocks import Block, BlockContext, sum_block_heights
from maxiyatzy.pages.core import nodes
from maxiyatzy.pages.core.nodes import Page

_MAX_FIXED_FRACTION = 0.45  # of the page height; a larger header and footer scroll with the body
_BLOCK_BUILDERS: dict[type, Callable[[BlockContext, Any], list[Block]]] = {
    nodes.Text: blocks.build_text_blocks,
    nodes.Spacer: lambda context, spacer: [Block(context.font_size * spacer.height_ems)],
    nodes.StatTiles: blocks.build_tile_blocks,
    nodes.LargeNumber: blocks.build_large_number_blocks,
    nodes.ButtonGroup: buttons.build_group_blocks,
    nodes.TextField: buttons.build_text_field_blocks,
    nodes.ListItem: list_items.build_item_blocks,
    nodes.Podium: podium.build_podium_blocks,
    nodes.Gallery: picture_tiles.build_gallery_blocks,
    nodes.LineChart: charts.build_line_chart_blocks,
    nodes.BarChart: charts.build_bar_chart_blocks,
    nodes.Gauge: charts.build_gauge_blocks,
    nodes.Calendar: calendar.build_month_blocks,
    nodes.DiceExampleTable: illustrations.build_example_blocks,
    nodes.RerollDiagram: illustrations.build_reroll_blocks,
    nodes.InputBinding: illustrations.build_binding_blocks,
    nodes.QrCode: illustrations.build_qr_code_blocks,
    # The position's dice and scorecard are displayed in the 3D scene.
    nodes.PositionView: lambda context, node: _flatten_blocks(
        [blocks.build_text_blocks(context, paragraph) for paragraph in node.commentary]
    ),
    nodes.ScoreSheet: lambda context, sheet: [],  # built last, in the remaining height
}


class PageBlocks(NamedTuple):
    """A page's blocks, grouped by region."""

    header: list[Block]
    body: list[Block]
    footer: list[Block]


def get_preferred_width_ems(page: Page) -> float:
    score_sheets = (node for node in page.body if isinstance(node, nodes.ScoreSheet))
    return max([page.width_ems, *map(sheet_blocks.get_preferred_width_ems, score_sheets)])


def build_page_blocks(page: Page, context: BlockContext) -> PageBlocks:
    blocks_by_node = [
        _assign_node_index(node_index, _BLOCK_BUILDERS[type(node)](context, node))
        for node_index, node in enumerate(page.nodes)
    ]
    body_start_index, footer_start_index = len(page.header), len(page.header) + len(page.body)
    header_blocks = _flatten_blocks(blocks_by_node[:body_start_index])
    footer_blocks = _flatten_blocks(blocks_by_node[footer_start_index:])
    overflow_blocks: list[Block] = []
    max_fixed_height = context.height * _MAX_FIXED_FRACTION
    match page.footer:
        case (*_, nodes.ButtonGroup((*secondary_buttons, primary_button))) if (
            len(secondary_buttons) > 1
            and primary_button.variant == "main"
            and sum_block_heights(blocks_by_node[-1]) > max_fixed_height
        ):  # only the primary button stays fixed
            secondary_blocks = buttons.build_row_blocks(context, secondary_buttons)
            overflow_blocks = _assign_node_index(len(blocks_by_node) - 1, secondary_blocks)
            footer_blocks = _flatten_blocks(blocks_by_node[footer_start_index:-1])
            footer_blocks += buttons.build_row_blocks(context, [primary_button])
    for node_index, node in enumerate(page.nodes):
        if isinstance(node, nodes.ScoreSheet):
            sheet_height = context.height - sum_block_heights(_flatten_blocks(blocks_by_node)) - context.font_size * 0.7
            sheet_builder = sheet_blocks.SheetBlockBuilder(context, node, sheet_height)
            blocks_by_node[node_index] = _assign_node_index(node_index, sheet_builder.build_body())
            header_blocks += sheet_builder.build_header()
            footer_blocks = sheet_builder.build_footer() + footer_blocks
    body_blocks = _flatten_blocks(blocks_by_node[body_start_index:footer_start_index]) + overflow_blocks
    if sum_block_heights(header_blocks + footer_blocks) > max_fixed_height:
        header_blocks, body_blocks = [], header_blocks + body_blocks
    if sum_block_heights(footer_blocks) > max_fixed_height:
        body_blocks, footer_blocks = body_blocks + footer_blocks, []
    return PageBlocks(header_blocks, body_blocks, footer_blocks)


def _assign_node_index(node_index: int, node_blocks: Sequence[Block]) -> list[Block]:
    return [replace(block, node_index=node_index) for block in node_blocks]


def _flatten_blocks(block_lists: Sequence[list[Block]]) -> list[Block]:
    return [block for block_list in block_lists for block in block_list]
