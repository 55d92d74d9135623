# A context: its platform, its functions, its quirks, its objects and the app's state in it.
device_sources += files(
  'api.cpp',
  'context.cpp',
  'format.cpp',
  'host_state.cpp',
  'object.cpp',
  'platform.cpp',
  'quirks.cpp',
  'raster_state.cpp',
)
device_sources += for_browsers ? files('webgl.cpp') : files('egl.cpp', 'headless.cpp', 'sharing.cpp')
