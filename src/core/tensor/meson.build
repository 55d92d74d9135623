# What a tensor is, and where its elements lie in a texture or a buffer.
planning_sources += files(
  'dtype.cpp',
  'packing.cpp',
  'shape.cpp',
  'storage.cpp',
  'texel.cpp',
  'view.cpp',
)
