catch2 = dependency('catch2-with-main', required: false, include_type: 'system')
catch2_v2 = dependency('catch2', version: '<3', required: false, include_type: 'system')
if not catch2.found() and catch2_v2.found()
  catch2 = declare_dependency(
    link_with: static_library(
      'catch_main', 'support/catch_main.cpp',
      dependencies: catch2_v2,
      override_options: ['optimization=0', 'b_sanitize=none'],
    ),
    dependencies: catch2_v2,
  )
elif not catch2.found() and get_option('tests').enabled()
  catch2 = subproject('catch2', default_options: 'tests=false').get_variable('catch2_with_main_dep')
elif not catch2.found()
  subdir_done()
endif
if not gles.found()
  assert(not get_option('tests').enabled(), 'the tests need the GLES headers (glesv2)')
  subdir_done()
endif

assert(get_option('b_ndebug') == 'false', 'the tests rely on the assertions in the library')

internals = declare_dependency(
  include_directories: [private_include, '.'],
  compile_args: project_warnings,
  dependencies: [fragpool_static, private_dependencies, app_context],
)
reference = declare_dependency(
  link_with: static_library(
    'reference',
    'reference/answers.cpp',
    'reference/geometry.cpp',
    'reference/lines.cpp',
    'reference/moves.cpp',
    'reference/operators.cpp',
    'reference/peaks.cpp',
    'reference/values.cpp',
    'reference/views.cpp',
    'reference/warp.cpp',
    'pairwise/covering.cpp',
    'support/glsl.cpp',
    'support/random.cpp',
    'support/shared_memory.cpp',
    dependencies: internals,
    override_options: as_one_file + 'optimization=2',
  ),
  dependencies: internals,
)

# Catch's macros are slow to optimise, and the tests' time is spent elsewhere.
quick_build = as_one_file + 'optimization=0'
# It reaches into the backend, whose GL header cannot share a unity build with the system's.
forcing = static_library(
  'forcing', 'support/forcing.cpp', 'support/rows.cpp', 'support/trials.cpp',
  dependencies: [reference, catch2],
  override_options: quick_build,
)
call_counter = static_library(
  'call_counter', 'support/call_counter.cpp',
  custom_target(
    input: glad_files[0],
    output: 'gl_functions.inc',
    command: ['sed', '-n', 's/^ *PFNGL[A-Z0-9_]* /GL_FUNCTION(/; s/^GL_FUNCTION.*[^;]/&)/p', '@INPUT@'],
    capture: true,
  ),
  dependencies: internals,
  override_options: ['optimization=0'],
)
support = declare_dependency(
  link_with: static_library(
    'support',
    'support/embedded.cpp',
    'support/faults.cpp',
    'support/gpu.cpp',
    'support/host.cpp',
    'support/host_state.cpp',
    'support/junk.cpp',
    'support/lent.cpp',
    'support/spy.cpp',
    'support/warps.cpp',
    link_with: [forcing, call_counter],
    dependencies: [reference, catch2],
    override_options: quick_build,
  ),
  dependencies: [reference, catch2, dependency('dl')],
)

xnnpack = cpp.find_library('XNNPACK', has_headers: 'xnnpack.h', required: false)
has_xnnpack = (
  xnnpack.found() and not cpp.has_header_symbol('xnnpack.h', 'xnn_reshape_max_pooling2d_nhwc_f32')
)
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

recipes = custom_target(
  input: '../docs/recipes.md',
  output: 'recipes.inc',
  command: code_in_pages,
  capture: true,
)

# The longest first, so that they overlap the rest.
suites = {
  'pairwise': files('pairwise/calls.cpp', 'pairwise/factors.cpp', 'pairwise/pairwise_test.cpp'),
  'combinations': files('gpu/combination_test.cpp', 'gpu/join_test.cpp'),
  'interop': files(
    'gpu/app_format_test.cpp',
    'gpu/guest_test.cpp',
    'gpu/interop_test.cpp',
    'gpu/memory_test.cpp',
    'gpu/numbers_test.cpp',
    'gpu/ordering_test.cpp',
  ),
  'runtimes': files('gpu/packing_test.cpp', 'gpu/storage_buffer_test.cpp'),
  'lifetimes': files(
    'gpu/argument_test.cpp',
    'gpu/context_test.cpp',
    'gpu/fault_test.cpp',
    'gpu/headless_test.cpp',
    'gpu/lifetime_test.cpp',
    'gpu/operator_test.cpp',
    'gpu/value_test.cpp',
  ),
  'camera': files(
    'gpu/buffer_test.cpp',
    'gpu/filter_test.cpp',
    'gpu/strip_test.cpp',
    'gpu/view_test.cpp',
    'gpu/warp_test.cpp',
    'gpu/yuv_test.cpp',
  ),
  'answers': files('gpu/answer_test.cpp', 'gpu/limit_test.cpp', 'gpu/rare_path_test.cpp'),
  'moves': files('gpu/failure_test.cpp', 'gpu/move_test.cpp', 'gpu/resample_test.cpp'),
  'pipelines': files(
    'gpu/map_test.cpp',
    'gpu/pipeline_property_test.cpp',
    'gpu/pipeline_test.cpp',
    'gpu/rebinding_test.cpp',
  ),
  'imports': files('imports/dma_buf_test.cpp', 'imports/sharing_test.cpp'),
  'blends': files('gpu/blend_test.cpp'),
  'pools': files('gpu/pool_property_test.cpp'),
  'programs': files(
    'gpu/program_test.cpp',
    'gpu/quirk_test.cpp',
    'gpu/self_test_test.cpp',
    'gpu/set_test.cpp',
    'gpu/tuning_test.cpp',
    'gpu/user_test.cpp',
  ),
  'family': files('gpu/family_property_test.cpp', 'gpu/peaks_test.cpp', 'gpu/region_test.cpp'),
  'unit': files(
    'unit/combination_test.cpp',
    'unit/driver_test.cpp',
    'unit/geometry_test.cpp',
    'unit/option_test.cpp',
    'unit/planner_test.cpp',
    'unit/raster_state_test.cpp',
  ),
  'recipes': [files('gpu/model_test.cpp', 'gpu/recipe_test.cpp'), models, recipes],
  'heap': files('gpu/heap_test.cpp', 'support/own_heap.cpp'),
}
if has_xnnpack
  suites += {'xnnpack': files('gpu/xnnpack_test.cpp')}
endif
# Sanitizers and qemu run on softpipe, which interprets millions of fragments for minutes in these.
is_slow = get_option('b_sanitize') != 'none' or meson.is_cross_build()
selection = is_slow ? ['~[heavy]'] : []
foreach name, test_sources : suites
  test(
    name,
    executable(
      name + '_test', test_sources,
      dependencies: name == 'xnnpack' ? [support, xnnpack] : support,
      override_options: quick_build,
    ),
    args: selection + ['--warn', 'NoAssertions'],
    # Fusion must hold against all that a compiler does. With this flag, llvmpipe optimises, and its
    # blends have the lower grade.
    env: name in ['pipelines', 'blends'] ? ['GALLIVM_PERF=no_aos_sampling'] : [],
    suite: [name == 'unit' ? 'unit' : 'gpu'] + (name in ['unit', 'pairwise'] ? ['plan'] : []),
    timeout: 1800,
  )
endforeach

expected_output = {
  'camera_ring': 'right\n',
  'detector': 'right\n',
  'statistics': 'right\n',
  'exposure_meter': '21 40 59 77\n46 65 84 102\n71 90 109 128\n',
  'from_c': 'nearest 900 and 3500, alarms 1 and 0\n',
  'own_programs': 'luma and threshold: right\ngather at peaks: right\nlog-sum-exp: right\n',
  'render_loop_filter': '255 204 153 102 51 0\n',
  'runtime_layer': 'width 2 ends in -14\nwidth 4 ends in -2\n',
}
foreach name, example : examples
  test(
    name, find_program('prints.py'),
    args: [expected_output[name], example],
    # Emulated, softpipe takes up to 20 minutes over a whole 1080p frame, and llvmpipe one.
    env: meson.is_cross_build() ? ['GALLIUM_DRIVER=llvmpipe'] : [],
    suite: 'examples',
    timeout: 900,
  )
endforeach

test(
  'no_exceptions',
  find_program('sh'),
  args: [
    '-c', '$MESON_EXE_WRAPPER "$0" 2>&1 | grep "fragpool: .max_texture_size 1 is below 64"',
    executable(
      'no_exceptions', 'unit/no_exceptions.cpp',
      dependencies: fragpool_static,
      override_options: ['cpp_eh=none', 'optimization=0'],
    ),
  ],
  suite: 'demo',
)

test(
  'gstreamer', find_program('prints.py'),
  args: ['300 frames are right, and memory is flat\n', gstreamer_example],
  env: ['GST_GL_PLATFORM=egl', 'GST_GL_API=gles2', 'GST_GL_WINDOW=egl-device'],
  suite: 'gstreamer',
  timeout: 300,
)

if get_option('demo').allowed()
  # Meson's own interpreter, which has the distribution's packages.
  python = import('python').find_installation(
    modules: ['numpy', 'PIL'],
    required: get_option('tests'),
  )
  if python.found()
    test('demo', python, args: [files('demo/demo_test.py'), demo], suite: 'demo', timeout: 600)
  endif
endif

test('verdicts', find_program('verdicts/verdicts_test.py'), suite: 'unit')

subdir('c')
subdir('manual')
subdir('bench')
