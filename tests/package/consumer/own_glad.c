// Generated for ES 2.0 only, so a library that bound to it would find no ES 3.0.
#include "glad/src/gles2.c"

#include <EGL/egl.h>

int own_glad_loads(void) {
    GladGLES2Context table;
    return gladLoadGLES2Context(&table, eglGetProcAddress);
}
