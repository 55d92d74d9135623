#!/usr/bin/env python3
"""Drives the shared library as a foreign caller does, with its own copy of a few declarations."""

import sys
import unittest
from ctypes import CDLL, CFUNCTYPE, POINTER, Structure, byref, sizeof, string_at
from ctypes import c_char_p, c_float, c_int32, c_int64, c_size_t, c_void_p

LIBRARY = CDLL(sys.argv.pop())
LIBRARY.fragpool_error_message.restype = c_char_p
F32 = 1
LOAD = CFUNCTYPE(c_void_p, c_void_p, c_char_p, POINTER(c_size_t))
STORE = CFUNCTYPE(None, c_void_p, c_char_p, c_void_p, c_size_t)


class Sizes(Structure):
    _fields_ = [("count", c_int32), ("values", c_int64 * 5)]


class Shape(Structure):
    _fields_ = [("sizes", Sizes), ("layout", c_int32)]


class PeakOptions(Structure):
    _fields_ = [("struct_size", c_size_t), ("window", Sizes), ("top", c_int32)]
    _fields_ += [("has_threshold", c_int32), ("threshold", c_float), ("per_channel", c_int32)]
    _fields_ += [("plateau", c_int32), ("points", c_int32)]


class BackendOptions(Structure):
    _fields_ = [("struct_size", c_size_t), ("dispatch", c_int32), ("has_pool_budget", c_int32)]
    _fields_ += [("pool_budget", c_size_t), ("memory_limit", c_size_t)]
    _fields_ += [("max_texture_size", c_int32), ("skip_restore_state", c_int32)]
    _fields_ += [("quirks", c_void_p), ("quirk_count", c_size_t), ("user", c_void_p)]
    _fields_ += [("load", LOAD), ("store", STORE), ("loader", c_void_p), ("is_current", c_void_p)]
    _fields_ += [("compile_in_background", c_int32)]


def call(name, *arguments):
    if getattr(LIBRARY, f"fragpool_{name}")(*arguments) != 0:
        raise RuntimeError(LIBRARY.fragpool_error_message().decode())


class Foreign(unittest.TestCase):
    def test_peaks_with_a_program_store(self):
        asked = []
        load = LOAD(lambda user, key, size: asked.append((user, key)))
        store = STORE(lambda user, key, blob, size: string_at(blob, size))
        options = BackendOptions(sizeof(BackendOptions), user=42, load=load, store=store)
        backend, x, values, points = (c_void_p() for _ in range(4))
        call("headless", byref(options), byref(backend))

        row = (c_float * 6)(0, 1, 4, 3, 0, 2)
        shape = Shape(Sizes(2, (1, 6)))
        call("upload", backend, byref(shape), F32, row, c_size_t(24), c_size_t(0), byref(x))
        wanted = PeakOptions(sizeof(PeakOptions), Sizes(1, (3,)), top=2, points=1)
        call("peaks", backend, x, byref(wanted), byref(values), None, byref(points))
        found = (c_float * 4)()
        call("download", backend, points, found, c_size_t(16))
        self.assertEqual([round(number, 5) for number in found], [2.25, 0, 5, 0])
        self.assertTrue(all(user == 42 for user, _ in asked))

        with self.assertRaisesRegex(RuntimeError, "out has 4 bytes, but the tensor has 8"):
            call("download", backend, values, found, c_size_t(4))
        for tensor in x, values, points, None:
            LIBRARY.fragpool_tensor_release(tensor)
        LIBRARY.fragpool_backend_release(backend)


unittest.main()
