subdir('glad')

# From options to GLSL. These need no GL.
planning_sources = files(
  'core/answers.cpp',
  'core/axes.cpp',
  'core/checks.cpp',
  'core/conversion.cpp',
  'core/dtype.cpp',
  'core/fields.cpp',
  'core/given.cpp',
  'core/problem.cpp',
  'core/reduction.cpp',
  'core/region.cpp',
  'core/request.cpp',
  'core/shape.cpp',
  'core/spelling.cpp',
  'core/storage.cpp',
  'core/taps.cpp',
  'core/tensor_view.cpp',
  'core/texel.cpp',
  'core/text.cpp',
  'core/user_glsl.cpp',
  'core/user_program.cpp',
  'core/warp.cpp',
  'core/window.cpp',
  'plan/accumulator.cpp',
  'plan/answers.cpp',
  'plan/backward.cpp',
  'plan/bands.cpp',
  'plan/bins.cpp',
  'plan/chain.cpp',
  'plan/cost_model.cpp',
  'plan/cull.cpp',
  'plan/detect.cpp',
  'plan/disk.cpp',
  'plan/dispatch.cpp',
  'plan/factoring.cpp',
  'plan/fusion.cpp',
  'plan/host_order.cpp',
  'plan/kernel.cpp',
  'plan/map.cpp',
  'plan/members.cpp',
  'plan/peaks.cpp',
  'plan/placement.cpp',
  'plan/plan.cpp',
  'plan/planner.cpp',
  'plan/pool.cpp',
  'plan/ranks.cpp',
  'plan/sampler.cpp',
  'plan/strips.cpp',
  'plan/top_k.cpp',
  'plan/windows.cpp',
  'shader/accessors.cpp',
  'shader/answers.cpp',
  'shader/builder.cpp',
  'shader/finish.cpp',
  'shader/generator.cpp',
  'shader/key.cpp',
  'shader/maps.cpp',
  'shader/readers.cpp',
  'shader/reduce.cpp',
  'shader/sampler.cpp',
  'shader/sorting.cpp',
  'shader/spans.cpp',
  'shader/tap.cpp',
  'shader/user_kernel.cpp',
  'shader/views.cpp',
  'shader/walk.cpp',
)
device_sources = files(
  'gl/api.cpp',
  'gl/app_texture.cpp',
  'gl/capabilities.cpp',
  'gl/compiler.cpp',
  'gl/context.cpp',
  'gl/device.cpp',
  'gl/draw.cpp',
  'gl/format.cpp',
  'gl/framebuffer.cpp',
  'gl/host_state.cpp',
  'gl/loop_watch.cpp',
  'gl/object.cpp',
  'gl/platform.cpp',
  'gl/program.cpp',
  'gl/program_binary.cpp',
  'gl/program_loader.cpp',
  'gl/quirks.cpp',
  'gl/raster_state.cpp',
  'gl/texture.cpp',
  'gl/texture_manager.cpp',
  'gl/texture_parameters.cpp',
  'gl/transfer.cpp',
  'ops/backend.cpp',
  'ops/bindings.cpp',
  'ops/borrow.cpp',
  'ops/contents.cpp',
  'ops/download.cpp',
  'ops/explain.cpp',
  'ops/fitting.cpp',
  'ops/footprint.cpp',
  'ops/job.cpp',
  'ops/one_shot.cpp',
  'ops/operator.cpp',
  'ops/pipeline.cpp',
  'ops/program_cache.cpp',
  'ops/recorder.cpp',
  'ops/recording.cpp',
  'ops/single_operator.cpp',
  'ops/scratch.cpp',
  'ops/self_test.cpp',
  'ops/steps.cpp',
  'ops/tensor.cpp',
  'ops/tuning.cpp',
  'ops/tunings.cpp',
  'ops/upload.cpp',
  'ops/upload_yuv.cpp',
  'ops/views.cpp',
)

c_sources = files(
  'c/backends.cpp',
  'c/boundary.cpp',
  'c/operators.cpp',
  'c/tensors.cpp',
  'c/twins.cpp',
)

private_include = [public_include, glsl_include, include_directories('.')]
private_dependencies = [glad, header_libraries]
if for_browsers
  device_sources += files('gl/webgl.cpp')
else
  device_sources += files('gl/egl.cpp', 'gl/headless.cpp')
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

c_objects = static_library('fragpool_c_objects', c_sources, kwargs: library_arguments)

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
