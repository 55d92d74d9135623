npy_reader = declare_dependency(
  sources: files('npy.cpp', 'npy_header.cpp'),
  include_directories: '.',
)

if get_option('demo').allowed()
  # CLI11 takes twice as long to compile when it is optimised, for no gain.
  demo_arguments = static_library(
    'demo_arguments', 'arguments.cpp', 'option_values.cpp',
    include_directories: public_include,
    dependencies: dependency('CLI11', include_type: 'system'),
    cpp_args: [project_warnings, '-DFRAGPOOL_VERSION="@0@"'.format(meson.project_version())],
    override_options: ['optimization=0'],
  )
  demo_parts = declare_dependency(
    sources: files(
      'boxes.cpp',
      'colour.cpp',
      'failure.cpp',
      'files.cpp',
      'image.cpp',
      'info.cpp',
      'input_file.cpp',
      'inputs.cpp',
      'jpeg.cpp',
      'main.cpp',
      'png.cpp',
      'print.cpp',
      'run_operator.cpp',
      'staged_file.cpp',
    ),
    link_with: demo_arguments,
    dependencies: [
      fragpool_static,
      glm,
      npy_reader,
      dependency('lcms2', include_type: 'system'),
      dependency('libexif', include_type: 'system'),
      dependency('libjpeg', include_type: 'system'),
      dependency('libpng', include_type: 'system'),
    ],
  )
endif
