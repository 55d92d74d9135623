# An app's side of a shared context, for the examples and the tests.
gles = dependency('glesv2', required: false)
app_context = declare_dependency(include_directories: ['app', 'frame'], dependencies: [egl, gles])

examples = {}
example_names = [
  'camera_ring',
  'exposure_meter',
  'frame/detector',
  'frame/statistics',
  'own_programs',
  'render_loop_filter',
  'runtime_layer',
]
as_example = {
  'cpp_args': project_warnings,
  'override_options': ['optimization=0'], # Their time is spent in the driver.
}
foreach path : gles.found() ? example_names : []
  name = path.split('/')[-1]
  examples += {
    name: executable(
      name, path + '.cpp',
      dependencies: [fragpool_static, app_context],
      kwargs: as_example,
    ),
  }
endforeach

# Not by its own pkg-config files, which ask for a libunwind that Debian's libc++ displaces.
is_tested = get_option('tests').enabled()
gobject = dependency('gobject-2.0', required: is_tested, disabler: true, include_type: 'system')
gstreamer = [gobject]
foreach name : ['gstreamer', 'gstapp', 'gstgl', 'gstvideo']
  gstreamer += cpp.find_library(name + '-1.0', required: is_tested, disabler: true)
endforeach
gstreamer += declare_dependency(
  compile_args: [
    '-isystem' + gobject.get_variable('includedir') / 'gstreamer-1.0',
    '-isystem' + gobject.get_variable('libdir') / 'gstreamer-1.0/include',
  ],
)
# Sanitizers would report what GLib never frees.
gstreamer_example = get_option('b_sanitize') != 'none' ? disabler() : executable(
  'gstreamer', 'frame/gstreamer.cpp',
  dependencies: [fragpool_static, gstreamer],
  kwargs: as_example,
)

examples += {
  'from_c': executable(
    'from_c', 'from_c.c',
    include_directories: public_include,
    link_with: libraries['fragpool-c'],
    c_args: '-pedantic-errors',
    override_options: 'c_std=c99',
  ),
}
