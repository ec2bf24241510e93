"""Builds the browser edition as a directory of static files.

Each version's files are in a subdirectory named after their content hash. Only the page, its manifest and the service
worker are outside it, so a browser can never mix two versions.
"""

import hashlib
import json
import re
import shutil
import subprocess
from collections import Counter
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from maxiyatzy.common import i18n, seasons
from maxiyatzy.common.assets import MODELS_DIRECTORY, ROOT_DIRECTORY, WEB_DIRECTORY
from maxiyatzy.repository.settings import SPEED_FACTORS
from maxiyatzy.webapp.browser import ui_strings
from tools.build import web_python, web_throws
from tools.build.licences import copy_python_licence, copy_wheel_licences
from tools.build.product import EXECUTABLE_NAME, PRODUCT_NAME, SUMMARY, TEMPLATES_DIRECTORY

_EDITION_DIRECTORY = WEB_DIRECTORY / "edition"
_NODE_MODULES = ROOT_DIRECTORY / "node_modules"
_FRAGMENT_MARKER_PATTERN = re.compile(r"(<!-- edition: \w+ -->)")
_ICON_SIZES = (64, 256, 512)
_MASKABLE_ICON_NAME = "maskable-512.png"
_UNUSED_SOUNDS = ("wind",)
_THEME_COLOUR = "#a9c4ee"
_CONTENT_SECURITY_POLICY = (
    "default-src 'self' blob:; script-src 'self' 'wasm-unsafe-eval'; form-action 'none'; base-uri 'none'"
)
_LICENCE_NOTICES = ("MPL-2.0", "MIT", "Unicode-3.0", "bzip2", "expat", "libffi", "zlib")


def build_site(output_directory: Path, work_directory: Path) -> None:
    subprocess.run([shutil.which("npm") or "npm", "ci", "--ignore-scripts", "--silent"], cwd=ROOT_DIRECTORY, check=True)
    numpy_wheel = web_python.download_numpy_wheel(work_directory / "wheels")
    staging_directory = work_directory / "files"
    for stale_directory in (staging_directory, work_directory / "python"):
        shutil.rmtree(stale_directory, ignore_errors=True)
    staging_directory.mkdir()
    web_python.add_python_runtime(staging_directory, work_directory / "python", numpy_wheel)
    web_throws.write_recorded_throws(staging_directory)
    _copy_assets(staging_directory)
    _bundle_scripts(staging_directory)
    _add_licences(staging_directory / "licences", numpy_wheel)
    publish_version(staging_directory, output_directory)


def publish_version(staging_directory: Path, output_directory: Path) -> None:
    """Replace the contents of `output_directory` with a versioned site built from `staging_directory`."""
    relative_paths = sorted(
        file.relative_to(staging_directory).as_posix() for file in staging_directory.rglob("*") if file.is_file()
    )
    service_worker_source = (_EDITION_DIRECTORY / "service_worker.js").read_text(encoding="utf-8")
    hash_inputs = [
        (_render_index_html("") + service_worker_source + str(relative_paths)).encode(),
        *((staging_directory / file_name).read_bytes() for file_name in relative_paths),
    ]
    version = "v" + hashlib.sha256(b"".join(hash_inputs)).hexdigest()[:12]
    shutil.rmtree(output_directory, ignore_errors=True)
    shutil.copytree(staging_directory, output_directory / version)
    (output_directory / version / "licences").rename(output_directory / "licences")
    cached_files = [
        "manifest.json",
        *(f"{version}/{file_name}" for file_name in relative_paths if not file_name.startswith("licences/")),
    ]
    generated_files = {
        "index.html": _render_index_html(version),
        "manifest.json": json.dumps(_build_manifest(version), indent=2),
        "service_worker.js": (
            f"self.BUILD = {json.dumps({'version': version, 'files': cached_files})};\n{service_worker_source}"
        ),
    }
    for file_name, file_content in generated_files.items():
        (output_directory / file_name).write_text(file_content, encoding="utf-8")


def serve_site(directory: Path, port: int) -> None:
    """Serve `directory` on the loopback interface until interrupted."""
    with ThreadingHTTPServer(("127.0.0.1", port), partial(SimpleHTTPRequestHandler, directory=directory)) as server:
        print(f"Open http://localhost:{server.server_port}/ and press Ctrl+C when you are done.", flush=True)
        server.serve_forever()


def _copy_assets(output_directory: Path) -> None:
    shutil.copytree(
        _EDITION_DIRECTORY / "pictures", output_directory / "pictures", ignore=shutil.ignore_patterns("*.json")
    )
    shutil.copytree(
        MODELS_DIRECTORY / "audio",
        output_directory / "audio",
        ignore=shutil.ignore_patterns("*.ogg", *(f"{name}-*" for name in _UNUSED_SOUNDS)),
    )
    shutil.copy(_EDITION_DIRECTORY / "music.mp3", output_directory / "audio")
    shutil.copytree(MODELS_DIRECTORY / "dice", output_directory / "dice")
    shutil.copytree(MODELS_DIRECTORY / "pictures", output_directory / "pictures", dirs_exist_ok=True)
    icon_paths = (MODELS_DIRECTORY / "icons" / f"{EXECUTABLE_NAME}-{size}.png" for size in _ICON_SIZES)
    image_paths = (WEB_DIRECTORY / name for name in ("check.svg", "figures.svg", "island.webp"))
    for source_path in (
        *WEB_DIRECTORY.glob("*.woff2"),
        *icon_paths,
        *image_paths,
        _EDITION_DIRECTORY / "start.js",
        _EDITION_DIRECTORY / _MASKABLE_ICON_NAME,
    ):
        shutil.copy(source_path, output_directory)


def _bundle_scripts(output_directory: Path) -> None:
    entry_points = (
        _EDITION_DIRECTORY / name for name in ("main.js", "game_worker.js", "coach_worker.js", "edition.css")
    )
    esbuild_options = ["--bundle", "--minify", "--splitting", "--format=esm", "--target=es2022", "--log-level=warning"]
    esbuild_options += [f"--loader:.{extension}=text" for extension in ("vert", "frag")]
    esbuild_options += [f"--external:{pattern}" for pattern in ("node:*", "ws", "*.woff2", "*.svg", "*.webp")]
    esbuild_path = _NODE_MODULES / "esbuild" / "bin" / "esbuild"
    subprocess.run(
        ["node", esbuild_path, *entry_points, *esbuild_options, f"--outdir={output_directory}"],
        cwd=ROOT_DIRECTORY,
        check=True,
    )


def _add_licences(output_directory: Path, numpy_wheel: Path) -> None:
    output_directory.mkdir()
    shutil.copy(TEMPLATES_DIRECTORY / "web-licences.txt", output_directory / "README.txt")
    shutil.copy(ROOT_DIRECTORY / "LICENSE", output_directory / f"{EXECUTABLE_NAME}.txt")
    shutil.copy(MODELS_DIRECTORY / "fonts" / "OFL.txt", output_directory / "nunito.txt")
    shutil.copy(_NODE_MODULES / "three" / "LICENSE", output_directory / "three.txt")
    copy_python_licence(output_directory)
    (output_directory / "babel.txt").write_text(web_python.read_babel_licence(), encoding="utf-8")
    for licence_name in _LICENCE_NOTICES:
        shutil.copy(TEMPLATES_DIRECTORY / "notices" / f"{licence_name}.txt", output_directory)
    copy_wheel_licences(numpy_wheel, output_directory / "numpy")


def _render_index_html(version: str) -> str:
    """Return the HTML of the browser edition's index page, with asset URLs under `version`.

    It is the phone page with the browser edition's fragments, styles and scripts inserted.
    """
    _preamble, *markers_and_fragments = _FRAGMENT_MARKER_PATTERN.split(
        (_EDITION_DIRECTORY / "parts.html").read_text(encoding="utf-8")
    )
    fragments = dict(zip(markers_and_fragments[::2], markers_and_fragments[1::2], strict=True))
    page_html = _FRAGMENT_MARKER_PATTERN.sub(
        lambda marker: fragments[marker[1]].strip(), (WEB_DIRECTORY / "index.html").read_text(encoding="utf-8")
    )
    config_json = json.dumps(_build_page_config(), ensure_ascii=False).replace("<", "\\u003c")
    head_html = f"""<meta http-equiv="Content-Security-Policy" content="{_CONTENT_SECURITY_POLICY}">
<meta name="description" content="{SUMMARY}">
<link rel="manifest" href="manifest.json">
<link rel="icon" href="{version}/{EXECUTABLE_NAME}-64.png">
<link rel="apple-touch-icon" href="{version}/{_MASKABLE_ICON_NAME}">
<link rel="stylesheet" href="{version}/edition.css">
<script id="config" type="application/json">{config_json}</script>
<script defer src="{version}/start.js"></script>
<link id="page-script" rel="modulepreload" href="{version}/main.js">
"""
    return page_html[: page_html.index('<link rel="icon"')] + head_html + page_html[page_html.index("</head>") :]


def _build_page_config() -> dict[str, object]:
    """Return the static configuration embedded in the page. Its type is declared in `web/edition/globals.d.ts`."""
    variant_counts = Counter(file.stem.partition("-")[0] for file in (MODELS_DIRECTORY / "audio").glob("*.wav"))
    return {
        "ui_strings": ui_strings.build_strings_by_language(),
        "languages": {code: i18n.match_language(code) for code in (*i18n.LANGUAGES, *i18n.LANGUAGE_ALIASES)},
        "seasons": [seasons.get_season(date(2000, month, 1), None) for month in range(1, 13)],
        "reducedSpeed": SPEED_FACTORS["reduced"],
        "framing": json.loads((_EDITION_DIRECTORY / "pictures" / "framing.json").read_bytes()),
        "geometry": web_throws.serialize_geometry(),
        "sounds": {
            name: variant_count for name, variant_count in sorted(variant_counts.items()) if name not in _UNUSED_SOUNDS
        },
    }


def _build_manifest(version: str) -> dict[str, object]:
    icons = [
        {"src": f"{version}/{EXECUTABLE_NAME}-{size}.png", "sizes": f"{size}x{size}", "type": "image/png"}
        for size in _ICON_SIZES
    ]
    icons.append(
        {"src": f"{version}/{_MASKABLE_ICON_NAME}", "sizes": "512x512", "type": "image/png", "purpose": "maskable"}
    )
    colour_fields = {"background_color": _THEME_COLOUR, "theme_color": _THEME_COLOUR}
    launch_fields = {"start_url": "index.html", "display": "standalone"}
    return {"name": PRODUCT_NAME, "description": SUMMARY, "icons": icons, **launch_fields, **colour_fields}
