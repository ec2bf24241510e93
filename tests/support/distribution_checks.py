"""Assertions on the required and forbidden contents of every distribution."""

import subprocess

from maxiyatzy.common import i18n
from maxiyatzy.common.assets import ROOT_DIRECTORY

_EXPECTED_LICENCE_TEXTS = {
    "maxiyatzy.txt": "MIT License",
    "python.txt": "Python Software Foundation",
    "nunito.txt": "SIL Open Font License",
    "LGPL-2.0.txt": "LIBRARY GENERAL PUBLIC LICENSE",
    "panda3d/LICENSE.txt": "Carnegie Mellon",
    "prismatoid/licenses-LICENSE": "Mozilla Public License",
    "prismatoid/licenses-LICENSES-nvdaController-lgpl-2.1.txt": "LESSER GENERAL PUBLIC LICENSE",
    "prismatoid/licenses-LICENSES-simdutf-apache-2.0.txt": "Apache License",
    "copykitten/crates.txt": "arboard",
    "wakepy/LICENSE.txt": "MIT",
    "numpy/LICENSE.txt": "OpenBLAS",
    "babel/locale-data-LICENSE.unicode": "UNICODE",
}
_MAX_STUB_BYTES = 50_000  # the smallest real NVIDIA library is 439,104 bytes


def assert_no_cg_libraries(unpacked_directory):
    """Assert that `unpacked_directory` contains only stubs of NVIDIA's Cg libraries.

    NVIDIA's licence forbids modified copies, and the game doesn't use Cg.
    """
    file_paths = [path for path in unpacked_directory.rglob("*") if path.is_file()]
    cg_file_paths = [path for path in file_paths if path.name.lower().startswith(("cg", "libcg"))]
    assert [path.name for path in cg_file_paths if path.stat().st_size > _MAX_STUB_BYTES] == []
    assert [path.name for path in file_paths if b"NVIDIA Corporation" in path.read_bytes()] == []


def assert_distribution_contents(archive_path, unpacked_directory, resources_directory):
    checksum_result = subprocess.run(
        ["sha256sum", "-c", "SHA256SUMS"], cwd=archive_path.parent, capture_output=True, check=True
    )
    assert f"{archive_path.name}: OK" in checksum_result.stdout.decode()
    assert archive_path.stat().st_size <= 80e6

    file_names = [path.name.lower() for path in unpacked_directory.rglob("*")]
    assert any("openal_audio" in file_name for file_name in file_names)
    assert [
        file_name
        for file_name in file_names
        if any(library_name in file_name for library_name in ("fmod", "ffmpeg", "avcodec", "readline"))
    ] == []
    assert_no_cg_libraries(unpacked_directory)

    source_paths = [
        path for directory in ("models", "shaders", "locales") for path in (ROOT_DIRECTORY / directory).rglob("*.*")
    ]
    for source_path in (*source_paths, *(ROOT_DIRECTORY / "web").glob("*.*")):
        assert (resources_directory / source_path.relative_to(ROOT_DIRECTORY)).read_bytes() == source_path.read_bytes()
    assert list(resources_directory.glob("web/*/**/*.*")) == [], "the browser app has a separate build"
    assert {path.stem for path in resources_directory.glob("babel/**/*.dat")} == {
        "global",
        "root",
        "no",
        *i18n.LANGUAGES,
    }
    for file_name, expected_text in _EXPECTED_LICENCE_TEXTS.items():
        assert expected_text.encode() in (resources_directory / "licences" / file_name).read_bytes()
