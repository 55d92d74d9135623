fuzzing = declare_dependency(
  include_directories: private_include,
  compile_args: project_warnings,
  link_args: '-fsanitize=fuzzer',
  dependencies: [fragpool_static, glm],
)
executable('npy_fuzzer', 'npy_fuzzer.cpp', dependencies: [fuzzing, npy_reader])
executable('plan_fuzzer', 'plan_fuzzer.cpp', dependencies: fuzzing)
