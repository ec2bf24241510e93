"""Build the standalone packages and their checksums, or the browser edition: `python -m tools.build [TARGET ...]`."""

import argparse
import hashlib
import importlib.util
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from maxiyatzy.common.assets import ROOT_DIRECTORY
from tools.build import linux, macos, web, windows
from tools.build.freezer import FrozenBuild, freeze_app
from tools.build.product import EXECUTABLE_NAME, VERSION

_MAX_PACKAGE_BYTES = 80_000_000
# Maps each target to its wheel platform and to a function that builds its artifacts from an output path stem.
_TARGETS: dict[str, tuple[str, Callable[[FrozenBuild, Path], list[Path]]]] = {
    "linux": ("manylinux2014_x86_64", linux.build_package),
    "windows": ("win_amd64", windows.build_package),
    "macos-intel": ("macosx_10_13_x86_64", macos.build_package),
    "macos-apple-silicon": ("macosx_11_0_arm64", macos.build_package),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.build", description="Make the downloads.")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(_TARGETS)} (default: these), web")
    parser.add_argument("--serve", nargs="?", const=8000, type=int, metavar="PORT", help="then serve web on localhost")
    parser.add_argument(
        "--address", type=_parse_public_url, default="", help="of the browser edition, for challenges' links"
    )
    parser.add_argument("--into", type=Path, default=ROOT_DIRECTORY / "dist", metavar="DIR", help="default: dist")
    parser.add_argument(
        "--work", type=Path, default=ROOT_DIRECTORY / "build" / "frozen", metavar="DIR", help="default: build/frozen"
    )
    options = parser.parse_args()
    targets = options.targets or list(_TARGETS)
    output_directory = options.into.absolute()
    if unknown_targets := set(targets) - {*_TARGETS, "web"}:
        parser.error(f"no such target: {', '.join(sorted(unknown_targets))}")
    if "web" in targets and not shutil.which("npm"):
        parser.error("the browser edition is built with Node and npm")
    if options.serve is not None and "web" not in targets:
        parser.error("only the target web can be served")
    if desktop_targets := [target for target in targets if target != "web"]:
        _check_prerequisites(parser, desktop_targets)
        _build_packages(desktop_targets, output_directory, options.work.absolute(), options.address)
    if "web" in targets:
        web.build_site(output_directory / "web", options.work.absolute() / "web")
        print(output_directory / "web", flush=True)
    if options.serve is not None:
        with suppress(KeyboardInterrupt):
            web.serve_site(output_directory / "web", options.serve)


def _parse_public_url(url_text: str) -> str:
    split_url = urlsplit(url_text.strip())
    if url_text and (
        split_url.scheme not in ("http", "https")
        or not split_url.hostname
        or "#" in url_text
        or len(url_text.split()) > 1
    ):
        raise argparse.ArgumentTypeError("it must start with https:// or http://, and have no # or space")
    return url_text.strip()


def _check_prerequisites(parser: argparse.ArgumentParser, targets: list[str]) -> None:
    if sys.platform != "linux" or sys.version_info[:2] not in ((3, 11), (3, 12)):
        parser.error("the downloads are made on Linux, with Python 3.11 or 3.12")
    if not importlib.util.find_spec("ziglang"):
        parser.error("the stubs for Cg need ziglang, from the build group: run this with `uv run --group build`")
    if "windows" in targets and not shutil.which("makensis"):
        parser.error("the Windows installer needs makensis, from the package nsis")


def _build_packages(targets: list[str], output_directory: Path, work_directory: Path, public_url: str) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    for target in targets:
        platform, build_package = _TARGETS[target]
        frozen_build = freeze_app(platform, work_directory / platform, public_url)
        for artifact in build_package(frozen_build, output_directory / f"{EXECUTABLE_NAME}-{VERSION}-{target}"):
            size_bytes = artifact.stat().st_size
            print(f"{size_bytes / 1e6:5.1f} MB  {artifact}", flush=True)
            if size_bytes > _MAX_PACKAGE_BYTES:
                sys.exit(f"{artifact.name} is over the limit of {_MAX_PACKAGE_BYTES / 1e6:.0f} MB.")
    _write_checksums(output_directory)


def _write_checksums(output_directory: Path) -> None:
    artifacts = sorted(
        file for target in _TARGETS for file in output_directory.glob(f"{EXECUTABLE_NAME}-{VERSION}-{target}*")
    )
    checksum_lines = (f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in artifacts)
    (output_directory / "SHA256SUMS").write_text("".join(checksum_lines), encoding="utf-8")


if __name__ == "__main__":
    main()
