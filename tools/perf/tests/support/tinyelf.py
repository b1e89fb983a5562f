# SPDX-License-Identifier: GPL-2.0
"""The smallest ELF file that names functions. An address in it equals its offset in the file."""
import struct

TEXT_START = 0x1000
FUNCTION_SIZE = 0x40


def write_elf(path, names, build_id=b""):
    """Writes an x86-64 shared object with these functions, and returns each one's offset."""
    offsets = {name: TEXT_START + i * FUNCTION_SIZE for i, name in enumerate(names)}
    strings, symbols = bytearray(b"\0"), bytearray(24)
    for name, offset in offsets.items():
        symbols += struct.pack("<IBBHQQ", len(strings), 0x12, 0, 1, offset, FUNCTION_SIZE)
        strings += name.encode(errors="surrogateescape") + b"\0"
    text = b"\xc3" * (FUNCTION_SIZE * len(offsets))
    note = struct.pack("<III4s", 4, len(build_id), 3, b"GNU") + build_id if build_id else b""
    titles = b"\0.text\0.note.gnu.build-id\0.symtab\0.strtab\0.shstrtab\0"

    body, table = bytearray(), bytearray(64)
    for title, kind, flags, link, entry_size, data in [
            (b".text", 1, 6, 0, 0, text), (b".note.gnu.build-id", 7, 2, 0, 0, note),
            (b".symtab", 2, 0, 4, 24, symbols), (b".strtab", 3, 0, 0, 0, strings),
            (b".shstrtab", 3, 0, 0, 0, titles)]:
        at = TEXT_START + len(body)
        table += struct.pack("<IIQQQQIIQQ", titles.index(title), kind, flags, at if flags else 0,
                             at, len(data), link, bool(link), 8 if link else 4, entry_size)
        body += data + bytes(-len(data) % 8)

    end = TEXT_START + len(body)
    head = struct.pack("<16sHHIQQQIHHHHHH", b"\x7fELF\2\1\1", 3, 62, 1, 0, 64, end, 0,
                       64, 56, 2, 64, 6, 5)
    head += struct.pack("<IIQQQQQQ", 1, 5, 0, 0, 0, end, end, 0x1000)
    head += struct.pack("<IIQQQQQQ", 4, 4, *[TEXT_START + len(text)] * 3, len(note), len(note), 4)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(head.ljust(TEXT_START, b"\0") + body + table)
    return offsets
