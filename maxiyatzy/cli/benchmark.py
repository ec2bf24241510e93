"""`maxiyatzy benchmark`: measure the game's speed."""

import argparse

from maxiyatzy.benchmark.report import BenchmarkError, run_benchmark
from maxiyatzy.cli import CommandError
from maxiyatzy.common import assets


def run_command(options: argparse.Namespace) -> None:
    if assets.IS_FROZEN:
        raise CommandError("the benchmark needs the game installed with Python, to start its baselines")
    try:
        print(run_benchmark(options.parts, options.json))
    except BenchmarkError as error:
        raise CommandError(str(error)) from None
