# From a key to a whole program, for each kind of kernel.
planning_sources += files('generator.cpp')
