# A request resolved against its tensors, as windows and stations.
planning_sources += files(
  'answers.cpp',
  'problem.cpp',
  'region.cpp',
  'taps.cpp',
  'warp.cpp',
  'window.cpp',
)
