# Textures, ours and the app's, the app's buffers and dma-bufs, and the ways into and out of them.
device_sources += files(
  'app_buffer.cpp',
  'app_texture.cpp',
  'dma_buf.cpp',
  'framebuffer.cpp',
  'manager.cpp',
  'parameters.cpp',
  'texture.cpp',
  'transfer.cpp',
)
