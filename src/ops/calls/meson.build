# The public calls that draw or transfer.
device_sources += files(
  'borrow.cpp',
  'dma_buf.cpp',
  'download.cpp',
  'fences.cpp',
  'one_shot.cpp',
  'operator.cpp',
  'self_test.cpp',
  'show_texture.cpp',
  'upload.cpp',
)
