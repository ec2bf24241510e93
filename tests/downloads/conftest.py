import subprocess
import sys
from functools import cache

import pytest

from maxiyatzy import __version__
from maxiyatzy.common.assets import ROOT_DIRECTORY


@pytest.fixture(scope="session")
def build_directory(tmp_path_factory):
    """Return a separate build directory for each pytest worker, since two may build concurrently."""
    return tmp_path_factory.mktemp("frozen")


@pytest.fixture(scope="session")
def get_distribution(tmp_path_factory, build_directory):
    """Return a function that gives a target's distribution path, building it on first use.

    The distribution is built from the working tree.
    """
    output_directory = tmp_path_factory.mktemp("downloads")

    @cache
    def build_target(target):
        command = [sys.executable, "-m", "tools.build", target, "--into", output_directory, "--work", build_directory]
        subprocess.run(command, cwd=ROOT_DIRECTORY, check=True)

    def get_distribution_path(target, suffix):
        build_target(target)
        return output_directory / f"maxiyatzy-{__version__}-{target}{suffix}"

    return get_distribution_path
