# One planner for each operator.
planning_sources += files(
  'answers.cpp',
  'backward.cpp',
  'detect.cpp',
  'host_order.cpp',
  'map.cpp',
  'peaks.cpp',
  'planner.cpp',
  'pool.cpp',
  'warp.cpp',
)
