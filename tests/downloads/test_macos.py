"""Static checks of the macOS bundles. tests/window/test_rendering.py compiles the shaders in a core profile."""

import hashlib
import plistlib
import struct
import subprocess
import zipfile

import pytest
from macholib import mach_o
from macholib.MachO import MachO
from PIL import Image

from maxiyatzy import __version__
from maxiyatzy.common.assets import MODELS_DIRECTORY
from tests.support.distribution_checks import assert_distribution_contents
from tools.build import signing

pytestmark = pytest.mark.slow

ARCHITECTURES = {"macos-intel": "x86_64", "macos-apple-silicon": "ARM64"}


@pytest.fixture(scope="module", params=ARCHITECTURES)
def target(request):
    return request.param


@pytest.fixture(scope="module")
def contents_directory(get_distribution, target, tmp_path_factory):
    directory = tmp_path_factory.mktemp(target)
    # Unzip preserves file modes.
    subprocess.run(["unzip", "-q", get_distribution(target, ".zip"), "-d", directory], check=True)
    return directory / "Maxi Yatzy.app" / "Contents"


@pytest.fixture(scope="module")
def info_plist(contents_directory):
    return plistlib.loads((contents_directory / "Info.plist").read_bytes())


def list_binaries(contents_directory):
    return [*contents_directory.glob("MacOS/*"), *contents_directory.glob("Frameworks/*")]


def find_load_commands(path, command_type):
    (header,) = MachO(path).headers
    return [command for load_command, command, _ in header.commands if load_command.cmd == command_type]


def read_symbols(path):
    """Return the exported names of the Mach-O file at `path`, and its imports as (library, name) pairs."""
    binary_bytes = path.read_bytes()
    (header,) = MachO(path).headers
    libraries = [library for _, _, library in header.walkRelocatables()]
    (symbol_table,) = find_load_commands(path, mach_o.LC_SYMTAB)
    exported_symbols = set()
    imported_symbols = set()
    for name_offset, symbol_type, _, description, _ in struct.iter_unpack(
        "<IBBHQ", binary_bytes[symbol_table.symoff :][: 16 * symbol_table.nsyms]
    ):
        name_start = symbol_table.stroff + name_offset
        symbol_name = binary_bytes[name_start : binary_bytes.index(b"\0", name_start)].decode()
        library_ordinal = description >> 8
        if symbol_type == mach_o.N_SECT | mach_o.N_EXT:
            exported_symbols.add(symbol_name)
        elif symbol_type == mach_o.N_UNDF | mach_o.N_EXT and 0 < library_ordinal <= len(libraries):
            imported_symbols.add((libraries[library_ordinal - 1], symbol_name))
    return exported_symbols, imported_symbols


def compute_sha256(data):
    return hashlib.sha256(data).digest()


def verify_code_directory(path):
    """Verify the page hashes of `path`. Return its code directory and its special-slot hashes by slot."""
    binary_bytes = path.read_bytes()
    (signature,) = find_load_commands(path, mach_o.LC_CODE_SIGNATURE)
    last_segment = find_load_commands(path, mach_o.LC_SEGMENT_64)[-1]
    signature_offset = signature.dataoff
    assert signature_offset + signature.datasize == last_segment.fileoff + last_segment.filesize == len(binary_bytes)
    magic, _, _, slot, directory_offset = struct.unpack_from(">5I", binary_bytes, signature_offset)
    directory_magic, directory_length, _, flags, hash_offset, _, special_slot_count, page_count, code_limit = (
        struct.unpack_from(">9I", binary_bytes, signature_offset + directory_offset)
    )
    assert (magic, slot, directory_magic, flags, code_limit) == (0xFADE0CC0, 0, 0xFADE0C02, 2, signature_offset)
    code_directory = binary_bytes[signature_offset + directory_offset :][:directory_length]
    # SHA-256, 4 KiB pages.
    assert (code_directory[36:40], page_count) == (bytes([32, 2, 0, 12]), -(-code_limit // 4096))
    assert code_directory[hash_offset:] == b"".join(
        compute_sha256(binary_bytes[page_offset : min(page_offset + 4096, code_limit)])
        for page_offset in range(0, code_limit, 4096)
    )
    return code_directory, {
        slot: code_directory[hash_offset - 32 * slot :][:32] for slot in range(1, special_slot_count + 1)
    }


def test_bundle_has_required_contents(get_distribution, target, contents_directory):
    assert_distribution_contents(get_distribution(target, ".zip"), contents_directory, contents_directory / "Resources")


def test_info_plist_declares_name_version_executable_and_icon(contents_directory, info_plist):
    assert (info_plist["CFBundleName"], info_plist["CFBundlePackageType"]) == ("Maxi Yatzy", "APPL")
    assert info_plist["CFBundleShortVersionString"] == info_plist["CFBundleVersion"] == __version__
    assert "." in info_plist["CFBundleIdentifier"]
    assert (contents_directory / "MacOS" / info_plist["CFBundleExecutable"]).stat().st_mode & 0o111 == 0o111
    icon = Image.open(contents_directory / "Resources" / info_plist["CFBundleIconFile"]).icns.getimage((512, 512, 1))
    assert icon.tobytes() == Image.open(MODELS_DIRECTORY / "icons" / "maxiyatzy-512.png").tobytes()


def test_binaries_match_architecture_and_os_version_and_resolve_libraries(contents_directory, info_plist, target):
    major_version, minor_version = map(int, info_plist["LSMinimumSystemVersion"].split("."))
    for path in list_binaries(contents_directory):
        (header,) = MachO(path).headers
        assert mach_o.CPU_TYPE_NAMES[header.header.cputype] == ARCHITECTURES[target]
        minimum_versions = [command.minos for command in find_load_commands(path, mach_o.LC_BUILD_VERSION)]
        minimum_versions += [command.version for command in find_load_commands(path, mach_o.LC_VERSION_MIN_MACOSX)]
        assert max(minimum_versions, default=0) <= major_version << 16 | minor_version << 8
        for _, _, library in header.walkRelocatables():
            if not library.startswith(("/usr/lib/", "/System/Library/")):
                library_path = library.replace("@loader_path", str(path.parent))
                assert (contents_directory / library_path.replace("@executable_path", "MacOS")).exists(), (
                    path.name,
                    library,
                )


def test_bundled_libraries_export_all_imported_symbols(contents_directory, target):
    symbol_tables = {path.name: read_symbols(path) for path in list_binaries(contents_directory)}
    exported_symbols = {(library, name) for library, (exports, _) in symbol_tables.items() for name in exports}
    imported_symbols = {
        (library.rpartition("/")[2], name)
        for _, imports in symbol_tables.values()
        for library, name in imports
        if library.startswith("@")
    }
    assert (("libCg.dylib", "_cgGetProfile") in imported_symbols) == (target == "macos-intel")
    assert imported_symbols - exported_symbols == set()


def test_frozen_modules_are_inside_signed_region(contents_directory):
    executable = contents_directory / "MacOS" / "maxiyatzy"
    executable_bytes = executable.read_bytes()
    (signature,) = find_load_commands(executable, mach_o.LC_CODE_SIGNATURE)
    # The freezer's header holds the code's offset and size, then the header version and pointer count.
    code_offset, code_size = struct.unpack_from(
        "<2Q", executable_bytes, executable_bytes.index(struct.pack("<2H", 1, 12) + bytes(2), 4096) - 16
    )
    assert code_offset + code_size == signature.dataoff
    module_names = []
    for name_offset, _, _ in struct.iter_unpack(
        "<3Q", executable_bytes[code_offset : code_offset + code_size // 24 * 24]
    ):
        if not name_offset:
            break
        module_names.append(
            executable_bytes[
                code_offset + name_offset : executable_bytes.index(b"\0", code_offset + name_offset)
            ].decode()
        )
    assert {"__main__", "maxiyatzy.app.windowed", "babel.dates", "_sysconfigdata__darwin_darwin"} <= set(module_names)


def test_signature_covers_every_file(contents_directory):
    code_resources = (contents_directory / "_CodeSignature" / "CodeResources").read_bytes()
    _, special_hashes = verify_code_directory(contents_directory / "MacOS" / "maxiyatzy")
    assert (special_hashes[1], special_hashes[3]) == (
        compute_sha256((contents_directory / "Info.plist").read_bytes()),
        compute_sha256(code_resources),
    )
    signed_hashes = {
        name: entry.get("cdhash") or entry["hash2"] for name, entry in plistlib.loads(code_resources)["files2"].items()
    }
    resource_hashes = {
        path: compute_sha256(path.read_bytes()) for path in contents_directory.glob("Resources/**/*") if path.is_file()
    }
    library_hashes = {
        path: compute_sha256(verify_code_directory(path)[0])[:20] for path in contents_directory.glob("Frameworks/*")
    }
    assert {
        contents_directory / name: digest for name, digest in signed_hashes.items()
    } == resource_hashes | library_hashes
    assert {path.name for path in contents_directory.iterdir()} == {
        "Info.plist",
        "MacOS",
        "Frameworks",
        "Resources",
        "_CodeSignature",
    }


def test_signing_reproduces_apple_codesign_signature(get_distribution, build_directory, tmp_path):
    get_distribution("macos-apple-silicon", ".zip")
    (wheel_path,) = build_directory.glob("macosx_*_arm64/__whl_cache__/*/numpy-*.whl")
    with zipfile.ZipFile(wheel_path) as archive:
        original_path = tmp_path / archive.extract("numpy/.dylibs/libquadmath.0.dylib", tmp_path)
    code_directory, _ = verify_code_directory(original_path)
    (signature,) = find_load_commands(original_path, mach_o.LC_CODE_SIGNATURE)
    resigned_path = tmp_path / "ours.dylib"
    resigned_path.write_bytes(original_path.read_bytes()[: signature.dataoff])
    signing.sign_binary(resigned_path, code_directory[88:].partition(b"\0")[0].decode())
    (signature_length,) = struct.unpack_from(">I", original_path.read_bytes(), signature.dataoff + 4)
    signature_end = signature.dataoff + signature_length  # the padding after it holds arbitrary bytes
    assert resigned_path.read_bytes()[:signature_end] == original_path.read_bytes()[:signature_end]
