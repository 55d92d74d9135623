subdir('glad')

# From options to GLSL. These need no GL, and the fuzzers link them without it.
planning_sources = files(
  'core/axes.cpp',
  'core/checks.cpp',
  'core/combinations.cpp',
  'core/conversion.cpp',
  'core/dtype.cpp',
  'core/problem.cpp',
  'core/reduction.cpp',
  'core/region.cpp',
  'core/shape.cpp',
  'core/storage.cpp',
  'core/texel.cpp',
  'core/text.cpp',
  'core/user_program.cpp',
  'core/window.cpp',
  'plan/accumulator.cpp',
  'plan/backward.cpp',
  'plan/bands.cpp',
  'plan/bins.cpp',
  'plan/carrier.cpp',
  'plan/chain.cpp',
  'plan/cost_model.cpp',
  'plan/disk.cpp',
  'plan/factoring.cpp',
  'plan/host_order.cpp',
  'plan/kernel.cpp',
  'plan/peaks.cpp',
  'plan/placement.cpp',
  'plan/plan.cpp',
  'plan/planner.cpp',
  'plan/pool.cpp',
  'plan/windows.cpp',
  'shader/accessors.cpp',
  'shader/builder.cpp',
  'shader/finish.cpp',
  'shader/generator.cpp',
  'shader/key.cpp',
  'shader/reduce.cpp',
  'shader/spans.cpp',
  'shader/tap.cpp',
  'shader/user_kernel.cpp',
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
  'gl/egl.cpp',
  'gl/format.cpp',
  'gl/framebuffer.cpp',
  'gl/headless.cpp',
  'gl/host_state.cpp',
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
  'ops/download.cpp',
  'ops/explain.cpp',
  'ops/job.cpp',
  'ops/one_shot.cpp',
  'ops/operator.cpp',
  'ops/program_cache.cpp',
  'ops/scratch.cpp',
  'ops/self_test.cpp',
  'ops/step.cpp',
  'ops/tensor.cpp',
  'ops/upload.cpp',
)

private_include = [public_include, glsl_include, include_directories('.')]
private_dependencies = [egl, glad, glm, threads, dependency('dl')]
exports = files('package/exports.map')

# A parent project may build with an older standard.
library_options = ['cpp_std=c++20']
# The library's time is spent in the driver, so optimising it means making it small.
if get_option('optimization') in ['2', '3']
  library_options += 'optimization=s'
endif

version_parts = meson.project_version().split('.')
# Option structs grow from one minor release to the next, so each has an ABI of its own.
soversion = '@0@.@1@'.format(version_parts[0], version_parts[1])
libfragpool = library(
  'fragpool', planning_sources, device_sources, glad_source, glsl_table,
  include_directories: private_include,
  dependencies: private_dependencies,
  cpp_args: project_warnings,
  gnu_symbol_visibility: 'inlineshidden',
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'package/exports.map',
    '-Wl,-z,max-page-size=16384',
  ],
  link_depends: exports,
  override_options: library_options,
  version: meson.project_version(),
  soversion: soversion,
  install: not meson.is_subproject() or get_option('default_library') != 'static',
)

fragpool_dep = declare_dependency(include_directories: public_include, link_with: libfragpool)
meson.override_dependency('fragpool', fragpool_dep)

if not meson.is_subproject()
  # The tests reach inside, and the demo should run from wherever it is copied to.
  fragpool_static = declare_dependency(
    include_directories: public_include,
    link_with: get_option('default_library') == 'both' ? libfragpool.get_static_lib() : libfragpool,
  )
  subdir('package')
endif
