"""Cross-compiles a small shared library with Zig's C compiler."""

import subprocess
import sys
import tempfile
from pathlib import Path

_LINKER_OPTIONS = {
    ".so": ("-Wl,-soname,{name}",),
    ".dll": ("-Wl,--entry,start",),
    # Headerpad reserves space for the signature.
    ".dylib": ("-Wl,-install_name,@loader_path/{name}", "-Wl,-headerpad,0x100", "-lSystem"),
}
# Windows requires an entry point, which the C library would otherwise provide.
_PREAMBLE = """\
#ifdef _WIN32
#define EXPORT __declspec(dllexport)
int start(void) { return 1; }
#else
#define EXPORT
#endif
"""


def compile_library(source: str, output_path: Path, zig_target: str) -> None:
    """Compile C `source` to `output_path`, without the C library. Public functions must be marked with EXPORT."""
    compiler_command = [
        sys.executable,
        "-m",
        "ziglang",
        "cc",
        "-target",
        zig_target,
        "-shared",
        "-nostdlib",
        "-Os",
        "-s",
    ]
    linker_options = [option.format(name=output_path.name) for option in _LINKER_OPTIONS[output_path.suffix]]
    with tempfile.TemporaryDirectory() as work_directory:
        Path(work_directory, "source.c").write_text(_PREAMBLE + source, encoding="utf-8")
        subprocess.run(
            [*compiler_command, "source.c", *linker_options, "-o", output_path.name], cwd=work_directory, check=True
        )
        output_path.write_bytes(Path(work_directory, output_path.name).read_bytes())
