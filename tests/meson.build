catch2 = dependency('catch2-with-main', required: false, include_type: 'system')
if not catch2.found()
  catch2_header = dependency('catch2', required: get_option('tests'), include_type: 'system')
  if not catch2_header.found()
    subdir_done()
  endif
  catch2 = declare_dependency(
    link_with: static_library(
      'catch_main', 'support/catch_main.cpp',
      dependencies: catch2_header,
      override_options: ['optimization=0'],
    ),
    dependencies: catch2_header,
  )
endif
if not gles.found()
  assert(not get_option('tests').enabled(), 'the tests need the GLES headers (glesv2)')
  subdir_done()
endif

internals = declare_dependency(
  include_directories: [private_include, '.'],
  compile_args: project_warnings,
  dependencies: [fragpool_static, private_dependencies, app_context],
)
reference = declare_dependency(
  link_with: static_library(
    'reference',
    'reference/geometry.cpp',
    'reference/operators.cpp',
    'reference/values.cpp',
    'support/random.cpp',
    dependencies: internals,
  ),
  dependencies: internals,
)

# Catch's macros are slow to optimise, and the tests' time is spent elsewhere.
quick_build = ['optimization=0']
support = declare_dependency(
  link_with: static_library(
    'support',
    'support/gpu.cpp',
    'support/host.cpp',
    'support/host_state.cpp',
    'support/spy.cpp',
    dependencies: [reference, catch2],
    override_options: quick_build,
  ),
  dependencies: [reference, catch2],
)

xnnpack = cpp.find_library('XNNPACK', has_headers: 'xnnpack.h', required: false)
has_xnnpack = xnnpack.found() and not cpp.has_header_symbol('xnnpack.h', 'xnn_reshape_max_pooling2d_nhwc_f32')
if has_xnnpack
  xnnpack = declare_dependency(
    link_with: static_library('xnnpack_peer', 'reference/xnnpack.cpp', dependencies: internals),
    dependencies: xnnpack,
    compile_args: '-DFRAGPOOL_HAS_XNNPACK',
  )
else
  warning('No XNNPACK with the 2022 API: the comparisons with it are left out')
  xnnpack = declare_dependency()
endif

suites = {
  'unit': files('unit/geometry_test.cpp', 'unit/planner_test.cpp'),
  'property': files('gpu/property_test.cpp'),
  'backend': files(
    'gpu/fault_test.cpp',
    'gpu/guest_test.cpp',
    'gpu/interop_test.cpp',
    'gpu/numbers_test.cpp',
    'gpu/operator_test.cpp',
  ),
  'heap': files('gpu/heap_test.cpp'),
}
if has_xnnpack
  suites += {'xnnpack': files('gpu/xnnpack_test.cpp')}
endif
foreach name, test_sources : suites
  test(
    name,
    executable(
      name + '_test', test_sources,
      dependencies: name == 'xnnpack' ? [support, xnnpack] : support,
      override_options: quick_build,
    ),
    suite: name == 'unit' ? 'unit' : 'gpu',
    priority: name == 'property' ? 1 : 0,
    timeout: 1800,
  )
endforeach

subdir('bench')
