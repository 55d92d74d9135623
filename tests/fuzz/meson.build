fuzzing = declare_dependency(
  include_directories: private_include,
  compile_args: [project_warnings, '-fsanitize=fuzzer'],
  link_args: '-fsanitize=fuzzer',
  dependencies: header_libraries,
)
# A copy of their own, so that only the fuzzers pay for the instrumentation.
planning = static_library(
  'fuzzed_planning', planning_sources, glsl_table,
  dependencies: fuzzing,
  override_options: ['optimization=1', 'unity_size=14'],
)
foreach name, needs : {'npy_fuzzer': npy_reader, 'plan_fuzzer': []}
  executable(name, name + '.cpp', link_with: planning, dependencies: [fuzzing, needs])
endforeach
executable(
  'c_fuzzer', 'c_fuzzer.cpp', '../../src/c/boundary.cpp', '../../src/c/twins.cpp',
  link_with: planning,
  dependencies: fuzzing,
)
