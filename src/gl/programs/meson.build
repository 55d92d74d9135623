# Compiling programs, storing their binaries, and giving them their uniforms.
device_sources += files('compiler.cpp', 'loader.cpp', 'loop_watch.cpp', 'program.cpp')
