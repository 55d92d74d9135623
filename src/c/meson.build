# The C API: a translation of the C++ one, with no logic of its own.
c_sources = files('backends.cpp', 'boundary.cpp', 'operators.cpp', 'tensors.cpp', 'twins.cpp')
c_spelling = files('spelling.cpp')
