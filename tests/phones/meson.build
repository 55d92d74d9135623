executable(
  'phone_jobs', 'jobs.cpp', 'main.cpp', '../bench/by_hand.cpp', models,
  link_with: static_library(
    'phone_bytes', 'bytes.cpp',
    include_directories: private_include,
    dependencies: [fragpool_static, private_dependencies],
    cpp_args: project_warnings,
    build_by_default: false,
  ),
  dependencies: [fragpool_static, app_context],
  cpp_args: project_warnings,
  build_by_default: false,
  override_options: ['optimization=0'],
)
