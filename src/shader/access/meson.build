# The GLSL that reads and writes tensors, with the maps that are fused there.
planning_sources += files(
  'accessors.cpp',
  'buffers.cpp',
  'conversion.cpp',
  'entry.cpp',
  'filtering.cpp',
  'maps.cpp',
  'readers.cpp',
  'sampler.cpp',
  'texels.cpp',
)
