"""Replaces NVIDIA's Cg libraries with stubs.

Cg is proprietary, and its licence forbids the modifications that signing makes. The game's shaders are all GLSL, but
Panda3D links to Cg and calls cgGetProfile for any shader, so a library of that name must load and export those
functions.
"""

import re
from pathlib import Path

from tools.build.compiler import compile_library

_LIBRARY_NAME_PATTERN = re.compile(r"(lib)?cg(gl)?\.(so|dll|dylib)", re.IGNORECASE)
_FUNCTION_NAME_PATTERN = re.compile(rb"(cg[A-Z]\w+)\0")


def replace_cg_with_stubs(directory: Path, zig_target: str) -> None:
    engine_bytes = b"".join(library_path.read_bytes() for library_path in directory.glob("libpanda*"))
    function_names = sorted({name.decode() for name in _FUNCTION_NAME_PATTERN.findall(engine_bytes)})
    stub_source = "".join(map(_generate_stub, function_names))
    for library_path in directory.iterdir():
        if _LIBRARY_NAME_PATTERN.fullmatch(library_path.name):
            compile_library(stub_source, library_path, zig_target)


def _generate_stub(function_name: str) -> str:
    # Panda3D's debug log prints the results of the functions that return a string without a null check.
    return_value = '""' if function_name.endswith("String") else "0"
    return f"EXPORT const char *{function_name}(void) {{ return {return_value}; }}\n"
