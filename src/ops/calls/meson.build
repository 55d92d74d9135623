# The public calls that draw or transfer.
device_sources += files(
  'download.cpp',
  'interop.cpp',
  'one_shot.cpp',
  'operator.cpp',
  'self_test.cpp',
  'upload.cpp',
)
