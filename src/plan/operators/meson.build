# One planner for each operator.
planning_sources += files(
  'answers.cpp',
  'backward.cpp',
  'detect.cpp',
  'host_order.cpp',
  'map.cpp',
  'moves.cpp',
  'peaks.cpp',
  'planner.cpp',
  'pool.cpp',
  'resample.cpp',
  'warp.cpp',
)
