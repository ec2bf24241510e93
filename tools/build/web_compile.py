"""Precompiles Python code to bytecode at build time. `web_compile.mjs` runs this inside Pyodide.

Modules that the game imports are compiled, so that phones needn't compile them. The others stay as source, which is
smaller.
"""

import importlib
import importlib.util
import marshal
import sys
import zipfile
from collections.abc import Collection, Iterable
from pathlib import Path

_WORK_DIRECTORY = Path("/work")
_STDLIB_ARCHIVE = Path(f"/lib/python{sys.version_info.major}{sys.version_info.minor}.zip")
# Imported here so that they are compiled; the game imports some of them lazily.
_PRELOADED_MODULES = (
    "maxiyatzy.webapp.browser.browser_app",
    "babel.dates",
    "babel.numbers",
    "encodings.ascii",
    "encodings.cp437",
    "encodings.latin_1",
    "maxiyatzy.solver.solver",
)
# The largest parts of the standard library that neither the game nor numpy uses.
_EXCLUDED_STDLIB_PREFIXES = (
    *("_pydatetime", "_pyio", "_pyrepl/", "argparse", "bdb", "configparser", "doctest", "email/", "encodings/"),
    *("ftplib", "html/", "http/", "imaplib", "logging/config", "logging/handlers", "mailbox", "multiprocessing/"),
    *("optparse", "pdb", "pickletools", "pydoc", "smtplib", "tarfile", "unittest/", "urllib/re", "wsgiref/", "xml"),
)


def _write_archive(
    archive_path: Path, source_files: Iterable[tuple[str, bytes]], names_to_compile: Collection[str]
) -> None:
    with zipfile.ZipFile(archive_path, "w") as archive:
        for file_name, file_bytes in sorted(source_files):
            archive_entry = (
                (f"{file_name}c", _compile_bytecode(file_name, file_bytes))
                if file_name in names_to_compile
                else (file_name, file_bytes)
            )
            archive.writestr(zipfile.ZipInfo(archive_entry[0]), archive_entry[1], zipfile.ZIP_DEFLATED, 9)


def _compile_bytecode(file_name: str, source: bytes) -> bytes:
    code_object = compile(source, file_name, "exec", dont_inherit=True)
    unchecked_hash_flags = (1).to_bytes(4, "little")  # unchecked hash-based pyc (PEP 552), since no source is shipped
    return (
        importlib.util.MAGIC_NUMBER
        + unchecked_hash_flags
        + importlib.util.source_hash(source)
        + marshal.dumps(code_object)
    )


def _read_files(directory: Path) -> list[tuple[str, bytes]]:
    return [(str(file.relative_to(directory)), file.read_bytes()) for file in directory.rglob("*") if file.is_file()]


def _list_imported_files(root_path: Path) -> set[str]:
    module_paths = (Path(getattr(module, "__file__", None) or "") for module in list(sys.modules.values()))
    return {
        str(file.relative_to(root_path))
        for file in module_paths
        if file.is_relative_to(root_path) and file.suffix == ".py"
    }


def main() -> None:
    sys.dont_write_bytecode = True
    game_directory, numpy_directory, output_directory = (
        _WORK_DIRECTORY / "game",
        _WORK_DIRECTORY / "numpy",
        _WORK_DIRECTORY / "packed",
    )
    sys.path[:0] = [str(game_directory), str(numpy_directory)]
    for module_name in _PRELOADED_MODULES:
        importlib.import_module(module_name)
    for directory in (game_directory, numpy_directory):
        _write_archive(
            output_directory / f"{directory.name}.zip", _read_files(directory), _list_imported_files(directory)
        )
    with zipfile.ZipFile(_STDLIB_ARCHIVE) as stdlib_archive:
        imported_files = _list_imported_files(_STDLIB_ARCHIVE)
        included_names = (
            module_name
            for module_name in stdlib_archive.namelist()
            if module_name in imported_files or not module_name.startswith(_EXCLUDED_STDLIB_PREFIXES)
        )
        _write_archive(
            output_directory / "python_stdlib.zip",
            [(module_name, stdlib_archive.read(module_name)) for module_name in included_names],
            imported_files,
        )


if __name__ == "__main__":
    main()
