# A plan on its way to the GPU: textures for its slots, and a draw for each pass.
device_sources += files(
  'bindings.cpp',
  'copy_on_write.cpp',
  'dispatch.cpp',
  'draws.cpp',
  'explain.cpp',
  'fitting.cpp',
  'job.cpp',
  'mirrors.cpp',
  'places.cpp',
  'transfers.cpp',
  'tuning.cpp',
)
