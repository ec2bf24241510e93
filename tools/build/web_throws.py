"""Records the browser edition's throw animations from the game's Bullet simulation."""

import json
import math
import random
from array import array
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from panda3d.core import LVector3f as Vec3

from maxiyatzy.benchmark.throws import simulate_throw
from maxiyatzy.desktop.render import view
from maxiyatzy.desktop.scene import bubble, bubble_dice
from maxiyatzy.desktop.scene.physics import lawn, rotation
from maxiyatzy.desktop.scene.physics.bodies import CORNER_RADIUS
from maxiyatzy.desktop.scene.physics.launch import HARD_THROW_SPEED
from maxiyatzy.desktop.scene.sound import FULL_VOLUME_IMPULSE
from maxiyatzy.rules.catalog import DEFAULT_RULES

_THROW_SPEEDS = (8.0, 16.0, HARD_THROW_SPEED)
_DIRECTION_COUNT = 8
_DROP_COUNT = 3
_FRAMES_PER_SECOND = 30
_QUANTIZATION_SCALE = 500  # fixed-point steps per die width, and per unit of a quaternion component


def serialize_geometry() -> dict[str, object]:
    """Return the camera, bubble and dice constants that the web page must share with the desktop."""
    return {
        "pitch": view.CAMERA_PITCH,
        "distance": view.CAMERA_DISTANCE,
        "home": list(bubble.REST_POSITION),
        "radius": bubble.RADIUS,
        "float_offsets": [list(position) for position in bubble_dice.FLOAT_OFFSETS],
        "normals": [list(rotation.FACE_NORMALS[face]) for face in range(1, 7)],
        "cornerRadius": CORNER_RADIUS,
        "wall": [{**asdict(block), "thickness": lawn.WALL_THICKNESS} for block in lawn.build_wall_blocks()],
    }


def write_recorded_throws(output_directory: Path) -> None:
    """Simulate throws, and write `throws.bin` and its index `throws.json` to `output_directory`.

    `throws.bin` holds each frame's poses as int16 x, y, z and quaternion components.
    """
    rng = random.Random(1)
    quantized_poses = array("h")
    throw_entries = []
    for dice_count in range(1, DEFAULT_RULES.dice_count + 1):
        for throw_velocity in _iter_throw_velocities():
            flight = simulate_throw(throw_velocity, rng, dice_count)
            frame_count = math.ceil(flight.duration * _FRAMES_PER_SECOND) + 1
            impacts = [
                [
                    round(impact.time, 2),
                    impact.surface.value,
                    round(min(impact.impulse / FULL_VOLUME_IMPULSE[impact.surface], 1), 2),
                ]
                for impact in flight.get_impacts(0, flight.duration)
            ]
            # Screen coordinates: x is right and y is down.
            screen_velocity = [round(throw_velocity.x, 1), round(-throw_velocity.y, 1)]
            throw_entries.append(
                {
                    "dice": dice_count,
                    "velocity": screen_velocity,
                    "start": len(quantized_poses),
                    "frames": frame_count,
                    "impacts": impacts,
                }
            )
            for frame_index in range(frame_count):
                for position, (quaternion_real, *quaternion_imaginary) in flight.sample_poses(
                    frame_index / _FRAMES_PER_SECOND
                ):
                    quantized_poses.extend(
                        round(component * _QUANTIZATION_SCALE)
                        for component in (*position, *quaternion_imaginary, quaternion_real)
                    )
    throw_index_json = {"framesASecond": _FRAMES_PER_SECOND, "stepsAUnit": _QUANTIZATION_SCALE, "throws": throw_entries}
    (output_directory / "throws.json").write_text(json.dumps(throw_index_json, separators=(",", ":")), encoding="utf-8")
    (output_directory / "throws.bin").write_bytes(quantized_poses.tobytes())


def _iter_throw_velocities() -> Iterator[Vec3]:
    yield from [Vec3(0)] * _DROP_COUNT
    for speed in _THROW_SPEEDS:
        for direction_index in range(_DIRECTION_COUNT):
            angle = math.tau * direction_index / _DIRECTION_COUNT
            yield Vec3(math.cos(angle), math.sin(angle), 0) * speed
