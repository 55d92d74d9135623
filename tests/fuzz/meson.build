fuzzing = declare_dependency(
  include_directories: private_include,
  compile_args: [project_warnings, '-fsanitize=fuzzer'],
  link_args: '-fsanitize=fuzzer',
  dependencies: [fragpool_static, header_libraries],
)
fuzzers = {
  'c': {
    'sources': '../support/shared_memory.cpp',
    'include_directories': '..',
    'link_with': objects[1],
    'dependencies': fuzzing,
  },
  'npy': {'dependencies': [fuzzing, npy_reader]},
  'plan': {'sources': ['plan_checks.cpp', 'requests.cpp'], 'dependencies': fuzzing},
}
# Meson would take libFuzzer's own status for a failure, 77, for a skip.
briefly = ['-error_exitcode=1', '-seed=1', '-max_len=400', '-len_control=0', '-verbosity=0']
own_arguments = {
  'c': ['-runs=10000'],
  'npy': ['-runs=30000', '-dict=' + meson.current_source_dir() / 'npy.dict'],
  'plan': ['-runs=500'],
}
foreach name, needs : fuzzers
  test(
    name + '_fuzzer',
    executable(name + '_fuzzer', name + '_fuzzer.cpp', kwargs: needs),
    args: briefly + own_arguments[name],
    suite: 'fuzz',
    timeout: 300,
  )
endforeach
