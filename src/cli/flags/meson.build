# The executable's command line, which follows from the table of options.
cli_flags = static_library(
  'cli_flags', 'arguments.cpp', 'help.cpp', 'option_values.cpp', 'spelling.cpp',
  include_directories: private_include,
  dependencies: [dependency('CLI11', include_type: 'system'), header_libraries],
  cpp_args: project_warnings,
  # CLI11 takes twice as long to compile when it is optimised, for no gain.
  override_options: as_one_file + 'optimization=0',
)
