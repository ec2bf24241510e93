"""Runs the screenshot programs and loads their images."""

import subprocess
import sys

import numpy as np
from PIL import Image

from maxiyatzy.common.assets import ROOT_DIRECTORY
from tests.support.polling import LONG_TIMEOUT_S


def run_capture_program(mode, output_directory, environment, program="capture_screenshots"):
    command = [sys.executable, "-m", f"tests.support.programs.{program}", mode, output_directory]
    completed_process = subprocess.run(
        command,
        env=environment,
        cwd=ROOT_DIRECTORY,
        capture_output=True,
        text=True,
        timeout=LONG_TIMEOUT_S,
        check=False,
    )
    assert completed_process.returncode == 0, completed_process.stderr
    stderr_text = completed_process.stderr.partition("the broken shader comes next")[0]
    assert [line for line in stderr_text.splitlines() if "XFree86-DGA" not in line] == []


def load_pixels(screenshot_directory, screenshot_name, mode="RGB"):
    return np.asarray(Image.open(screenshot_directory / f"{screenshot_name}.png").convert(mode), dtype=float)
