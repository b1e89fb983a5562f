# SPDX-License-Identifier: GPL-2.0
"""Compression as perf does it: one frame, flushed after each piece and never ended."""
import ctypes

FLUSH = 1


class Buffer(ctypes.Structure):
    _fields_ = [("data", ctypes.c_char_p), ("size", ctypes.c_size_t), ("pos", ctypes.c_size_t)]


class ZstdStream:
    def __init__(self):
        self.zstd = ctypes.CDLL("libzstd.so.1")
        self.zstd.ZSTD_createCCtx.restype = ctypes.c_void_p
        self.context = ctypes.c_void_p(self.zstd.ZSTD_createCCtx())

    def __del__(self):
        self.zstd.ZSTD_freeCCtx(self.context)

    def compress(self, data):
        room = ctypes.create_string_buffer(2 * len(data) + 1024)
        output = Buffer(ctypes.cast(room, ctypes.c_char_p), len(room), 0)
        unflushed = self.zstd.ZSTD_compressStream2(
            self.context, ctypes.byref(output), ctypes.byref(Buffer(data, len(data), 0)), FLUSH)
        assert unflushed == 0
        return room[:output.pos]
