"""Tests that shared test code lives in `tests.support` or in fixtures."""

import ast

from maxiyatzy.common.assets import ROOT_DIRECTORY


def iter_imported_names(path):
    """Yield the dotted name of everything that the module at `path` imports."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module or ''}.{alias.name}" for alias in node.names)


def test_no_module_imports_test_module_or_conftest():
    module_paths = list((ROOT_DIRECTORY / "tests").rglob("*.py"))
    forbidden_names = {path.stem for path in module_paths if path.stem.startswith("test_")} | {"conftest"}
    forbidden_imports = [
        (path.relative_to(ROOT_DIRECTORY).as_posix(), imported_name)
        for path in module_paths
        for imported_name in iter_imported_names(path)
        if forbidden_names.intersection(imported_name.split("."))
    ]
    assert forbidden_imports == []
