# The options of a call: their table, their checks, and the numbers that may be set later.
planning_sources += files(
  'checks.cpp',
  'given.cpp',
  'request.cpp',
  'settable.cpp',
  'settings.cpp',
  'stations.cpp',
  'user_glsl.cpp',
  'user_program.cpp',
)
