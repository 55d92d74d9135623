subdir('glad')

# The first three layers lead from options to GLSL, and need no GL.
planning_sources = []
device_sources = []
foreach folder : [
  'core', 'core/tensor', 'core/request', 'core/problem',
  'plan', 'plan/rewrite', 'plan/reduce', 'plan/operators',
  'shader', 'shader/access', 'shader/reduce', 'shader/kernels',
  'gl/context', 'gl/textures', 'gl/programs', 'gl',
  'ops/backend', 'ops/tensors', 'ops/jobs', 'ops/pipelines', 'ops/calls',
  'c',
]
  subdir(folder)
endforeach

private_include = [public_include, glsl_include, include_directories('.')]
private_dependencies = [glad, header_libraries]
if not for_browsers
  private_dependencies += [egl, threads, dependency('dl')]
endif
small_code = ['-ffunction-sections', '-fdata-sections']

# The fuzzers steer by it. Tracing comparisons too would slow the tests that share the library.
coverage = get_option('fuzzers') ? ['-fsanitize-coverage=inline-8bit-counters,pc-table'] : []

# A parent project may build with an older standard.
library_options = ['cpp_std=c++20'] + as_one_file
# The library's time is spent in the driver, so optimising it means making it small.
if get_option('optimization') in ['2', '3']
  library_options += 'optimization=s'
endif

version_parts = meson.project_version().split('.')
# Option structs grow from one minor release to the next, so each has an ABI of its own.
soversion = '@0@.@1@'.format(version_parts[0], version_parts[1])
c_soversion = '2'

library_arguments = {
  'include_directories': private_include,
  'dependencies': private_dependencies,
  'c_args': small_code,
  # Whatever a parent project chooses, the C layer has to catch.
  'cpp_args': project_warnings + small_code + coverage + '-fexceptions',
  'gnu_symbol_visibility': 'inlineshidden',
  'override_options': library_options,
}
if for_browsers
  subdir('web')
  subdir_done()
endif

objects = static_library(
  'fragpool_objects', planning_sources, device_sources, glad_source, glsl_table,
  kwargs: library_arguments,
)

c_objects = static_library('fragpool_c_objects', c_sources, c_spelling, kwargs: library_arguments)

# Each is free, where the linker has it.
small_file = cpp.get_supported_link_arguments('-Wl,-z,noseparate-code', '-Wl,--icf=all')

libraries = {}
foreach name, own : {
  'fragpool': {'link_whole': objects, 'version': meson.project_version(), 'soversion': soversion},
  'fragpool-c': {
    'link_whole': [objects, c_objects],
    'version': c_soversion + '.0.0',
    'soversion': c_soversion,
  },
}
  exports = 'package' / name + '.map'
  libraries += {
    name: library(
      name,
      kwargs: library_arguments + own,
      link_args: small_file + [
        '-Wl,--version-script=' + meson.current_source_dir() / exports,
        '-Wl,-z,max-page-size=16384',
        '-Wl,--gc-sections',
      ],
      link_depends: exports,
      install: not meson.is_subproject() or get_option('default_library') != 'static',
    ),
  }
  meson.override_dependency(
    name, declare_dependency(include_directories: public_include, link_with: libraries[name]),
  )
endforeach
fragpool_dep = declare_dependency(
  include_directories: public_include,
  link_with: libraries['fragpool'],
)

if not meson.is_subproject()
  # The tests reach inside, and the demo should run from wherever it is copied to.
  fragpool_static = declare_dependency(include_directories: public_include, link_with: objects)
  subdir('package')
endif
