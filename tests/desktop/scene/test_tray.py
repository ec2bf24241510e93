import math

import pytest

from maxiyatzy.game.commands import ToggleKeep


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280)])
def test_kept_and_unkept_dice_are_centred_in_sockets(start_app, size):
    harness = start_app(size=size)
    harness.roll_dice()
    harness.screen.dispatch_command(ToggleKeep(0))
    harness.screen.dispatch_command(ToggleKeep(3))
    harness.wait_until_settled()
    layers = harness.world.layers
    socket_nodes = [node for layer in (layers.static, layers.dynamic) for node in layer.find_all_matches("**/felt")]
    socket_centres = [
        harness.world.view.project_point(node.get_pos(node.get_top())) for node in socket_nodes if not node.is_hidden()
    ]
    for die in harness.dice_controller.dice:
        assert (
            min(math.dist(harness.world.view.project_point(die.pose.position), centre) for centre in socket_centres) < 1
        )


def test_locks_stay_hidden_until_dice_are_displayed_again(start_app):
    harness = start_app()
    harness.roll_dice()
    harness.screen.dispatch_command(ToggleKeep(2))
    lock_nodes = harness.dice_controller.tray.node.find_all_matches("padlock")

    def count_visible_locks():
        harness.wait_until_settled()
        return sum(lock.get_sx() > 0.01 for lock in lock_nodes)

    assert count_visible_locks() == 6
    harness.dice_controller.hide_controls()
    assert count_visible_locks() == 0
    assert harness.get_top_faces(harness.dice_controller.tray.node) == harness.game.state.dice
    harness.dice_controller.show_dice(harness.game.state.dice, harness.game.current_snapshot.kept, can_throw=True)
    assert count_visible_locks() == 6
