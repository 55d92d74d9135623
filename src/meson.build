subdir('glad')

# The first three layers lead from options to GLSL, and need no GL.
planning_sources = []
device_sources = []
foreach folder : [
  'core', 'core/tensor', 'core/request', 'core/problem',
  'plan', 'plan/rewrite', 'plan/reduce', 'plan/operators',
  'shader', 'shader/access', 'shader/reduce', 'shader/kernels',
  'gl/context', 'gl/textures', 'gl/programs', 'gl',
  'ops', 'c',
]
  subdir(folder)
endforeach

private_include = [public_include, glsl_include, include_directories('.')]
system_libraries = for_browsers ? [] : [egl, threads, dependency('dl')]
private_dependencies = [glad, header_libraries, system_libraries]
small_code = ['-ffunction-sections', '-fdata-sections']

# The fuzzers steer by it. Tracing comparisons too would slow the tests that share the library.
coverage = get_option('fuzzers') ? ['-fsanitize-coverage=inline-8bit-counters,pc-table'] : []

# A parent project may build with an older standard.
library_options = ['cpp_std=c++20'] + as_one_file
# Meson 1.0 miscounts a library's objects when its last unit is full.
if (planning_sources + device_sources).length() % 15 == 0
  library_options += 'unity_size=16'
endif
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

sources = {
  'fragpool': [planning_sources, device_sources, glad_source, glsl_table],
  'fragpool-c': [c_sources, c_spelling],
}
versions = {
  'fragpool': {'version': meson.project_version(), 'soversion': soversion},
  'fragpool-c': {'version': c_soversion + '.0.0', 'soversion': c_soversion},
}

# Objects for link-time optimisation suit only the compiler that made them. So the shared libraries
# have their own, and the static ones stay usable by any.
lto = []
if get_option('lto') and get_option('optimization') not in ['plain', '0']
  lto = cpp.get_supported_link_arguments('-flto', '-flto-partition=one', '-fno-rtti')
endif
small_file = cpp.get_supported_link_arguments('-Wl,-z,noseparate-code', '-Wl,--icf=all')
gold = ['-fuse-ld=gold', '-Wl,--icf=all'] # GNU's default linker folds no identical code.
if lto != [] and '-Wl,--icf=all' not in small_file and cpp.has_multi_link_arguments(gold)
  small_file = gold
endif

objects = []
shared_objects = []
libraries = {}
foreach name, own : sources
  as_part = library_arguments + {'build_by_default': false}
  objects += static_library(name + '_objects', own, kwargs: as_part)
  shared_objects += lto == [] ? objects[-1] : static_library(
    name + '_lto', own,
    kwargs: as_part + {
      'cpp_args': as_part['cpp_args'] + lto + cpp.get_supported_arguments('-Oz', '-fno-semantic-interposition'),
      'override_options': library_options + 'unity_size=256',
    },
  )
  if get_option('default_library') != 'shared'
    built = static_library(
      name, kwargs: library_arguments, link_whole: objects, install: not meson.is_subproject(),
    )
  endif
  if get_option('default_library') != 'static'
    exports = 'package' / name + '.map'
    built = shared_library(
      name,
      kwargs: library_arguments + versions[name],
      link_whole: shared_objects,
      link_args: lto + small_code + small_file + [
        '-Wl,--version-script=' + meson.current_source_dir() / exports,
        '-Wl,-z,max-page-size=16384',
        '-Wl,--gc-sections',
      ],
      link_depends: exports,
      install: true,
    )
  endif
  libraries += {name: built}
  meson.override_dependency(
    name, declare_dependency(include_directories: public_include, link_with: built),
  )
endforeach
fragpool_dep = declare_dependency(
  include_directories: public_include,
  link_with: libraries['fragpool'],
)

if not meson.is_subproject()
  # The tests reach inside, and the demo should run from wherever it is copied to.
  fragpool_static = declare_dependency(include_directories: public_include, link_with: objects[0])
  subdir('package')
endif
