#!/usr/bin/env python3
"""glx_test.py LIBRARY: a headless backend on a thread that has a GLX context. It needs a display."""

import sys
import unittest
from ctypes import CDLL, POINTER, byref, c_char_p, c_int, c_ulong, c_void_p

LIBRARY = CDLL(sys.argv.pop())
LIBRARY.fragpool_error_message.restype = c_char_p
X11, GLX = CDLL("libX11.so.6"), CDLL("libGLX.so.0")
X11.XOpenDisplay.restype = GLX.glXCreateNewContext.restype = c_void_p
GLX.glXChooseFBConfig.restype = POINTER(c_void_p)
GLX_RGBA_TYPE = 0x8014
WRONG_CONTEXT = 6


class Glx(unittest.TestCase):
    def test_the_context_is_named_as_the_cause(self):
        display = c_void_p(X11.XOpenDisplay(None))
        config = c_void_p(GLX.glXChooseFBConfig(display, 0, None, byref(c_int()))[0])
        context = c_void_p(GLX.glXCreateNewContext(display, config, GLX_RGBA_TYPE, None, 1))
        backend, none = c_void_p(), c_ulong(0)

        self.assertTrue(GLX.glXMakeContextCurrent(display, none, none, context))
        self.assertEqual(LIBRARY.fragpool_headless(None, byref(backend)), WRONG_CONTEXT)
        self.assertIn(b"GLX context", LIBRARY.fragpool_error_message())

        GLX.glXMakeContextCurrent(display, none, none, None)
        self.assertEqual(LIBRARY.fragpool_headless(None, byref(backend)), 0)
        LIBRARY.fragpool_backend_release(backend)


unittest.main()
