# The GLSL of the one kernel family, from the walk over its taps to its finish.
planning_sources += files(
  'answers.cpp',
  'blends.cpp',
  'finish.cpp',
  'reduce.cpp',
  'remaps.cpp',
  'sorting.cpp',
  'spans.cpp',
  'tap.cpp',
  'teams.cpp',
  'walk.cpp',
)
