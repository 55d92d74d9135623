# What a tensor is, and where its elements lie in a texture.
planning_sources += files(
  'axes.cpp',
  'dtype.cpp',
  'shape.cpp',
  'storage.cpp',
  'texel.cpp',
  'view.cpp',
)
