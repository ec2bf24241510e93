"""Assembles the browser edition's Python runtime: Pyodide, the game's code, Babel, the catalogs and numpy."""

import json
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import babel

from maxiyatzy.common import i18n
from maxiyatzy.common.assets import LOCALES_DIRECTORY, ROOT_DIRECTORY, SOLVER_MODELS_DIRECTORY
from tools.build.product import BABEL_DATA_FILES

PYODIDE_DIRECTORY = ROOT_DIRECTORY / "node_modules" / "pyodide"
_NUMPY_REQUIREMENT = "numpy==2.6.0 --hash=sha256:25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
_NUMPY_TAGS = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
_DESKTOP_ONLY_NAMES = ("app", "benchmark", "cli", "desktop", "phone", "__main__.py")
_TRAMPOLINE_FUNCTION_HEADER = "function getPyEMTrampolinePtr(){"
# A worker has no `maxTouchPoints` to distinguish an iPad from a Mac, so this matches all of Apple's WebKit.
# Chromium's user agent also names AppleWebKit, but with "Chrome/", which no browser on iOS has.
_WEBKIT_GUARD = r'if(/^(?!.*Chrome\/).*AppleWebKit/.test(globalThis.navigator?.userAgent??""))return 0;'


def download_numpy_wheel(cache_directory: Path) -> Path:
    cache_directory.mkdir(parents=True, exist_ok=True)
    requirements_path = cache_directory / "requirements.txt"
    requirements_path.write_text(_NUMPY_REQUIREMENT, encoding="utf-8")
    pip_arguments = [
        "download",
        "-q",
        "--no-deps",
        "--only-binary",
        ":all:",
        *_NUMPY_TAGS,
        "-r",
        str(requirements_path),
    ]
    subprocess.run([sys.executable, "-m", "pip", *pip_arguments, "--dest", str(cache_directory)], check=True)
    return next(cache_directory.glob(_NUMPY_REQUIREMENT.split()[0].replace("==", "-") + "-*.whl"))


def read_babel_licence() -> str:
    return "\n".join(file.read_text() for file in metadata.files("babel") or () if "LICENSE" in file.name)


def add_python_runtime(output_directory: Path, work_directory: Path, numpy_wheel: Path) -> None:
    _stage_game_files(work_directory / "game")
    with zipfile.ZipFile(numpy_wheel) as wheel:
        wheel.extractall(work_directory / "numpy", [name for name in wheel.namelist() if _is_runtime_file(name)])
    (work_directory / "packed").mkdir()
    subprocess.run(["node", Path(__file__).with_name("web_compile.mjs"), work_directory], check=True)
    shutil.copytree(work_directory / "packed", output_directory, dirs_exist_ok=True)
    shutil.copytree(SOLVER_MODELS_DIRECTORY, output_directory / "coach", ignore=shutil.ignore_patterns("*.json"))
    shutil.copy(PYODIDE_DIRECTORY / "pyodide.asm.wasm", output_directory)
    # Some hosts don't serve .mjs with a JavaScript MIME type.
    module_source = (PYODIDE_DIRECTORY / "pyodide.asm.mjs").read_text(encoding="utf-8")
    (output_directory / "pyodide.asm.js").write_text(patch_trampoline(module_source), encoding="utf-8")
    lock_file_json = json.loads((PYODIDE_DIRECTORY / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    (output_directory / "pyodide-lock.json").write_text(json.dumps(lock_file_json), encoding="utf-8")


def patch_trampoline(module_source: str) -> str:
    """Return Pyodide's `module_source`, changed to use its JavaScript call trampoline on Apple's WebKit.

    The wasm-gc trampoline crashes iOS 18 (Pyodide issues 5428 and 5670).
    """
    if (match_count := module_source.count(_TRAMPOLINE_FUNCTION_HEADER)) != 1:
        raise ValueError(f"module_source contains {_TRAMPOLINE_FUNCTION_HEADER!r} {match_count} times, expected 1")
    return module_source.replace(_TRAMPOLINE_FUNCTION_HEADER, _TRAMPOLINE_FUNCTION_HEADER + _WEBKIT_GUARD)


def _is_runtime_file(member_name: str) -> bool:
    return (
        member_name.endswith((".py", ".so"))
        and "/tests/" not in member_name
        and "/f2py/" not in member_name
        and "_tests." not in member_name
    )


def _stage_game_files(directory: Path) -> None:
    ignore_filter = shutil.ignore_patterns("__pycache__", *_DESKTOP_ONLY_NAMES)
    shutil.copytree(ROOT_DIRECTORY / "maxiyatzy", directory / "maxiyatzy", ignore=ignore_filter)
    (directory / LOCALES_DIRECTORY.name).mkdir()
    for language in i18n.LANGUAGES[1:]:
        (directory / LOCALES_DIRECTORY.name / f"{language}.mo").write_bytes(i18n.compile_catalog(language))
    models_directory = directory / SOLVER_MODELS_DIRECTORY.relative_to(ROOT_DIRECTORY)
    shutil.copytree(SOLVER_MODELS_DIRECTORY, models_directory)
    # Placeholders: the game only lists them, and the coach worker fetches each on demand.
    for model_path in models_directory.glob("*.npz"):
        model_path.write_bytes(b"")
    babel_directory = Path(babel.__file__).parent
    shutil.copytree(
        babel_directory, directory / "babel", ignore=shutil.ignore_patterns("__pycache__", "locale-data", "messages")
    )
    (directory / "babel" / "locale-data").mkdir()
    for data_file_name in BABEL_DATA_FILES:
        shutil.copy(babel_directory / data_file_name, directory / "babel" / data_file_name)
