project(
  'fragpool', 'c', 'cpp',
  version: '0.4.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: [
    'buildtype=release',
    'cpp_std=c++20',
    'default_library=both',
    'warning_level=3',
  ],
)

cpp = meson.get_compiler('cpp')
public_include = include_directories('include')
for_browsers = host_machine.system() == 'emscripten'
if not for_browsers
  egl = host_machine.system() == 'android' ? cpp.find_library('EGL') : dependency('egl')
  threads = dependency('threads')
endif
# Only their headers are used, and not every distribution gives those a pkg-config or CMake file.
header_libraries = [
  declare_dependency(
    compile_args: [
      '-DFMT_HEADER_ONLY',
      # It then has less code for what is never formatted.
      '-DFMT_STATIC_THOUSANDS_SEPARATOR=0', '-DFMT_USE_LONG_DOUBLE=0',
    ],
  ),
]
foreach name, header : {'fmt': 'fmt/format.h', 'glm': 'glm/vec4.hpp'}
  if not cpp.has_header(header)
    header_libraries += subproject(name).get_variable(name + '_dep').as_system()
  endif
endforeach

project_warnings = cpp.get_supported_arguments('-Wshadow', '-Wconversion', '-Wold-style-cast')

# Compiling a file is mostly reading the same headers again.
as_one_file = ['unity=on', 'unity_size=15']

subdir('glsl')
subdir('include')
subdir('src')

# As a subproject or for browsers, only the library is built.
if not meson.is_subproject() and not for_browsers
  subdir('src/cli')
  subdir('examples')
  if get_option('demo').allowed()
    # Declared here, so that it lands at the top of the build folder.
    demo = executable(
      'fragpool',
      dependencies: cli_parts,
      cpp_args: project_warnings,
      override_options: as_one_file + ['unity_size=32', 'optimization=1'],
      install: true,
    )
  endif
  # The tests, the benchmark and the phones' jobs all run the manual's own code.
  code_in_pages = ['sed', '-n', '/^```cpp/,/^```$/{/^```/!p}', '@INPUT@']
  models = custom_target(input: 'docs/models.md', output: 'models.inc', command: code_in_pages, capture: true)
  if gles.found()
    subdir('tests/phones')
  endif
  if get_option('fuzzers')
    subdir('tests/fuzz')
  endif
  if get_option('tests').allowed()
    subdir('tests')
  endif
endif
