executable(
  'phone_jobs', 'jobs.cpp', 'main.cpp', models,
  dependencies: [fragpool_static, app_context],
  cpp_args: project_warnings,
  build_by_default: false,
  override_options: ['optimization=0'],
)
