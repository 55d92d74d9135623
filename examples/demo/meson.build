npy_reader = declare_dependency(
  sources: files('npy.cpp', 'npy_header.cpp'),
  include_directories: '.',
)

if get_option('demo').allowed()
  # CLI11 takes twice as long to compile when it is optimised, for no gain.
  demo_arguments = static_library(
    'demo_arguments', 'arguments.cpp', 'option_values.cpp',
    include_directories: private_include,
    dependencies: [dependency('CLI11', include_type: 'system'), header_libraries],
    cpp_args: project_warnings,
    override_options: as_one_file + 'optimization=0',
  )
  demo_parts = declare_dependency(
    sources: files(
      'boxes.cpp',
      'colour.cpp',
      'files.cpp',
      'help.cpp',
      'image.cpp',
      'info.cpp',
      'input_file.cpp',
      'inputs.cpp',
      'jpeg.cpp',
      'main.cpp',
      'mask.cpp',
      'png.cpp',
      'print.cpp',
      'recorded.cpp',
      'run_operator.cpp',
      'staged_file.cpp',
      'views.cpp',
    ),
    include_directories: private_include,
    link_with: demo_arguments,
    dependencies: [
      fragpool_static,
      header_libraries,
      npy_reader,
      dependency('lcms2', include_type: 'system'),
      dependency('libexif', include_type: 'system'),
      dependency('libjpeg', include_type: 'system'),
      dependency('libpng', include_type: 'system'),
    ],
  )
endif
