"""Runs the command line as a subprocess with no display."""

import os
import subprocess
import sys

from tests.support.polling import LONG_TIMEOUT_S


def run_cli_process(*arguments, **environment):
    base_environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    command = [sys.executable, "-m", "maxiyatzy", *map(str, arguments)]
    return subprocess.run(
        command, env=base_environment | environment, capture_output=True, text=True, timeout=LONG_TIMEOUT_S, check=False
    )
