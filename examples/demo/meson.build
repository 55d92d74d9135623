npy_reader = declare_dependency(
  sources: files('npy.cpp', 'npy_header.cpp'),
  include_directories: '.',
)

if get_option('demo').allowed()
  demo_dependencies = [
    fragpool_static,
    glm,
    dependency('CLI11', include_type: 'system'),
    dependency('vips-cpp', version: '>=8.12', include_type: 'system'),
  ]
  demo_main = files('main.cpp')
  demo_parts = declare_dependency(
    link_with: static_library(
      'demo',
      'arguments.cpp',
      'files.cpp',
      'image.cpp',
      'info.cpp',
      'option_values.cpp',
      'print.cpp',
      'run_operator.cpp',
      'staged_file.cpp',
      dependencies: [demo_dependencies, npy_reader],
      cpp_args: [project_warnings, '-DFRAGPOOL_VERSION="@0@"'.format(meson.project_version())],
    ),
    include_directories: '.',
    dependencies: demo_dependencies,
  )
endif
