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
      'failure.cpp',
      'files.cpp',
      'image.cpp',
      'info.cpp',
      'input_file.cpp',
      'inputs.cpp',
      'jpeg_check.cpp',
      'main.cpp',
      'print.cpp',
      'run_operator.cpp',
      'staged_file.cpp',
    ),
    link_with: demo_arguments,
    dependencies: [
      fragpool_static,
      glm,
      npy_reader,
      dependency('libjpeg', include_type: 'system'),
      dependency('vips-cpp', version: '>=8.12', include_type: 'system'),
    ],
  )
endif
