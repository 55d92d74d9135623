google_benchmark = dependency('benchmark', required: get_option('tests'), include_type: 'system')
if google_benchmark.found()
  executable(
    'bench',
    'cases.cpp',
    'libraries.cpp',
    'main.cpp',
    'muted_driver.cpp',
    'raw_pass.cpp',
    'shaders.cpp',
    'workload.cpp',
    dependencies: [reference, xnnpack, google_benchmark],
    override_options: as_one_file,
  )
endif
