"""Creates ad hoc code signatures, equivalent to `codesign --sign -` on macOS.

Apple silicon runs no unsigned code, and macOS reports a downloaded app as damaged unless its signature seals the
bundle.
"""

import hashlib
import plistlib
import struct
from pathlib import Path

from tools.build.macho import MachOImage

_PAGE_BITS = 12
_SIGNATURE_MAGIC = 0xFADE0CC0
_CODE_DIRECTORY_MAGIC = 0xFADE0C02
_REQUIREMENTS_MAGIC = 0xFADE0C01
_CERTIFICATES_MAGIC = 0xFADE0B01
_DIRECTORY_SLOT = 0
_REQUIREMENTS_SLOT = 2
_CERTIFICATES_SLOT = 0x10000
_DIRECTORY_HEADER = struct.Struct(">7I4B4I4Q")
_DIRECTORY_VERSION = 0x20400
_AD_HOC_FLAG = 2
_SHA256_HASH_TYPE = 2
_HASH_SIZE = 32
_EMPTY_REQUIREMENTS = struct.pack(">3I", _REQUIREMENTS_MAGIC, 12, 0)
_SEAL_RULES = {
    "^(.*/)?\\.DS_Store$": {"omit": True, "weight": 2000.0},
    "^(Frameworks|MacOS)/": {"nested": True, "weight": 10.0},
    "^.*": True,
    "^Info\\.plist$": {"omit": True, "weight": 20.0},
    "^Resources/": {"weight": 20.0},
}


def sign_app(app_directory: Path) -> None:
    contents_directory = app_directory / "Contents"
    info_plist = (contents_directory / "Info.plist").read_bytes()
    resource_seal = _build_resource_seal(
        contents_directory,
        {
            library_path: sign_binary(library_path, library_path.stem)
            for library_path in (contents_directory / "Frameworks").iterdir()
        },
    )
    (contents_directory / "_CodeSignature").mkdir()
    (contents_directory / "_CodeSignature" / "CodeResources").write_bytes(resource_seal)
    bundle_info = plistlib.loads(info_plist)
    sign_binary(
        contents_directory / "MacOS" / bundle_info["CFBundleExecutable"],
        bundle_info["CFBundleIdentifier"],
        info_plist,
        resource_seal,
    )


def sign_binary(path: Path, identifier: str, info_plist: bytes = b"", resource_seal: bytes = b"") -> bytes:
    """Sign the Mach-O file at `path` in place, and return its cdhash for the bundle's resource seal."""
    image = MachOImage(path)
    if image.signature is None:
        image.position_signature_at_end()
    special_slot_data = (
        [resource_seal, _EMPTY_REQUIREMENTS, info_plist] if resource_seal else [_EMPTY_REQUIREMENTS, info_plist]
    )
    # The directory is built twice: the header holds the signature's size, and the signature holds the header's hash.
    image.reserve_signature_space(len(_build_signature(_build_code_directory(image, identifier, special_slot_data))))
    code_directory = _build_code_directory(image, identifier, special_slot_data)
    path.write_bytes(image.serialize_code() + _build_signature(code_directory).ljust(image.signature.datasize, b"\0"))
    return _compute_sha256(code_directory)[:20]


def _build_resource_seal(contents_directory: Path, library_hashes: dict[Path, bytes]) -> bytes:
    def get_relative_path(path: Path) -> str:
        return path.relative_to(contents_directory).as_posix()

    resource_bytes_by_path = {
        get_relative_path(path): path.read_bytes()
        for path in (contents_directory / "Resources").rglob("*")
        if path.is_file()
    }
    nested_code_entries = {
        get_relative_path(path): {"cdhash": code_hash, "requirement": f'cdhash H"{code_hash.hex()}"'}
        for path, code_hash in library_hashes.items()
    }
    return plistlib.dumps(
        {
            "files": {path: hashlib.sha1(file_bytes).digest() for path, file_bytes in resource_bytes_by_path.items()},
            "files2": {
                path: {"hash2": _compute_sha256(file_bytes)} for path, file_bytes in resource_bytes_by_path.items()
            }
            | nested_code_entries,
            "rules": {"^Resources/": True},
            "rules2": _SEAL_RULES,
        }
    )


def _build_code_directory(image: MachOImage, identifier: str, special_slot_data: list[bytes]) -> bytes:
    """Build the code directory: the hashes of `special_slot_data`, followed by the hash of each code page."""
    code_bytes = image.serialize_code()
    identifier_bytes = identifier.encode() + b"\0"
    page_size = 1 << _PAGE_BITS
    special_hashes = b"".join(
        _compute_sha256(slot_bytes) if slot_bytes else bytes(_HASH_SIZE) for slot_bytes in special_slot_data
    )
    page_hashes = [
        _compute_sha256(code_bytes[page_offset : page_offset + page_size])
        for page_offset in range(0, len(code_bytes), page_size)
    ]
    name_offset = 8 + _DIRECTORY_HEADER.size
    header = _DIRECTORY_HEADER.pack(
        *(_DIRECTORY_VERSION, _AD_HOC_FLAG, name_offset + len(identifier_bytes) + len(special_hashes), name_offset),
        *(len(special_slot_data), len(page_hashes), len(code_bytes), _HASH_SIZE, _SHA256_HASH_TYPE, 0, _PAGE_BITS),
        *(0, 0, 0, 0, 0),  # no scatter table, team or 64-bit limit
        *(image.text_segment.fileoff, image.text_segment.filesize, image.is_executable),
    )
    return _pack_blob(_CODE_DIRECTORY_MAGIC, header + identifier_bytes + special_hashes + b"".join(page_hashes))


def _build_signature(code_directory: bytes) -> bytes:
    blobs_by_slot = {
        _DIRECTORY_SLOT: code_directory,
        _REQUIREMENTS_SLOT: _EMPTY_REQUIREMENTS,
        _CERTIFICATES_SLOT: _pack_blob(_CERTIFICATES_MAGIC, b""),
    }
    blob_index_bytes = struct.pack(">I", len(blobs_by_slot))
    blob_offset = 12 + 8 * len(blobs_by_slot)
    for slot, blob in blobs_by_slot.items():
        blob_index_bytes += struct.pack(">2I", slot, blob_offset)
        blob_offset += len(blob)
    return _pack_blob(_SIGNATURE_MAGIC, blob_index_bytes + b"".join(blobs_by_slot.values()))


def _pack_blob(magic: int, body: bytes) -> bytes:
    return struct.pack(">2I", magic, 8 + len(body)) + body


def _compute_sha256(input_bytes: bytes) -> bytes:
    return hashlib.sha256(input_bytes).digest()
