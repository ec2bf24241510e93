"""Edits Mach-O files, the executables and libraries of macOS, so that they can be signed."""

import io
from pathlib import Path
from typing import Any

from macholib import mach_o
from macholib.MachO import MachO

_PAGE_SIZE = 0x4000


class MachOImage:
    """A single-architecture Mach-O file whose load commands can be edited to make space for a signature."""

    def __init__(self, path: Path) -> None:
        (self._header,) = MachO(path).headers
        self.is_executable: bool = self._header.header.filetype == mach_o.MH_EXECUTE
        self.text_segment = self._find_segment(b"__TEXT")
        self._link_edit_segment = self._find_segment(b"__LINKEDIT")
        self.signature = self._find_command(mach_o.LC_CODE_SIGNATURE)
        self._file_bytes = path.read_bytes()

    def serialize_code(self) -> bytes:
        """Return the bytes that precede the signature, with the updated load commands."""
        stream = io.BytesIO(self._file_bytes[: self.signature.dataoff].ljust(self.signature.dataoff, b"\0"))
        self._header.header.to_fileobj(stream)
        for command_header, command, command_payload in self._header.commands:
            command_header.to_fileobj(stream)
            command.to_fileobj(stream)
            for payload_chunk in [command_payload] if isinstance(command_payload, bytes) else command_payload:
                stream.write(payload_chunk if isinstance(payload_chunk, bytes) else payload_chunk.to_str())
        return stream.getvalue()

    def position_signature_at_end(self) -> None:
        """Position the signature at the end of the file.

        The string table is extended to it, as Apple's tools allow no gap.
        """
        if self.signature is None:
            self._add_signature_command()
        self.signature.dataoff = _round_up(len(self._file_bytes), 16)
        self.signature.datasize = 0
        symbol_table_command = self._find_command(mach_o.LC_SYMTAB)
        symbol_table_command.strsize = self.signature.dataoff - symbol_table_command.stroff

    def reserve_signature_space(self, size_bytes: int) -> None:
        if size_bytes > self.signature.datasize:
            self.signature.datasize = _round_up(size_bytes, 16)
            self._link_edit_segment.filesize = (
                self.signature.dataoff + self.signature.datasize - self._link_edit_segment.fileoff
            )
            self._link_edit_segment.vmsize = _round_up(self._link_edit_segment.filesize, _PAGE_SIZE)

    def _add_signature_command(self) -> None:
        command_size_bytes = 16
        if self._header.total_size + command_size_bytes > self._header.low_offset:
            raise ValueError(
                f"{self._header.parent.filename} lacks {command_size_bytes} free header bytes for LC_CODE_SIGNATURE"
            )
        self.signature = mach_o.linkedit_data_command(_endian_="<")
        command_header = mach_o.load_command(mach_o.LC_CODE_SIGNATURE, command_size_bytes, _endian_="<")
        self._header.commands.append((command_header, self.signature, b""))
        self._header.header.ncmds += 1
        self._header.header.sizeofcmds += command_size_bytes

    def _find_command(self, command_type: int) -> Any:
        return next(
            (command for command_header, command, _ in self._header.commands if command_header.cmd == command_type),
            None,
        )

    def _find_segment(self, segment_name: bytes) -> Any:
        segments = (
            command
            for command_header, command, _ in self._header.commands
            if command_header.cmd == mach_o.LC_SEGMENT_64
        )
        return next(segment for segment in segments if segment.segname.rstrip(b"\0") == segment_name)


def extract_architecture(path: Path, architecture: str) -> bytes:
    """Return the `architecture` slice of the Mach-O file at `path`, or empty bytes if it has none."""
    for header in MachO(path).headers:
        if mach_o.CPU_TYPE_NAMES[header.header.cputype].lower() == architecture:
            return path.read_bytes()[header.offset : header.offset + header.size]
    return b""


def extend_segment_over_appended_data(executable_path: Path, architecture: str) -> None:
    """Extend the last segment of `executable_path` over the Python code that the freezer appends.

    The signature then covers that code. The executable reads it from a fixed offset in its own file, so the data must
    not move.
    """
    appended_data_offset = max(header.offset + header.size for header in MachO(executable_path).headers)
    executable_path.write_bytes(
        extract_architecture(executable_path, architecture).ljust(appended_data_offset, b"\0")
        + executable_path.read_bytes()[appended_data_offset:]
    )
    image = MachOImage(executable_path)
    image.position_signature_at_end()
    executable_path.write_bytes(image.serialize_code())


def _round_up(number: int, alignment: int) -> int:
    return -(-number // alignment) * alignment
