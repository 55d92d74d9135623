# The key of a program, and the linker that assembles its text.
planning_sources += files('builder.cpp', 'draw.cpp', 'key.cpp')
