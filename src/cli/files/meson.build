# The arrays and pictures that the executable reads and writes.
npy_reader = declare_dependency(
  sources: files('npy.cpp', 'npy_header.cpp'),
  include_directories: private_include,
)
cli_files = files(
  'colour.cpp',
  'files.cpp',
  'image.cpp',
  'input_file.cpp',
  'jpeg.cpp',
  'png.cpp',
  'print.cpp',
  'staged_file.cpp',
)
