# The executable's commands.
subdir('files')

if get_option('demo').allowed()
  subdir('flags')
  cli_parts = declare_dependency(
    sources: [
      cli_files,
      files(
        'boxes.cpp',
        'info.cpp',
        'inputs.cpp',
        'main.cpp',
        'mask.cpp',
        'recorded.cpp',
        'run_operator.cpp',
        'views.cpp',
        'yuv_output.cpp',
      ),
    ],
    link_with: cli_flags,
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
