# What is done to a finished plan: cull, fuse, dispatch, encode, feedback, strips and place.
planning_sources += files(
  'cull.cpp',
  'dispatch.cpp',
  'encode.cpp',
  'feedback.cpp',
  'fuse.cpp',
  'place.cpp',
  'strips.cpp',
)
