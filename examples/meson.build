subdir('demo')

# An app's side of a shared context, for the examples and the tests.
gles = dependency('glesv2', required: false)
app_context = declare_dependency(include_directories: 'app', dependencies: [egl, gles])

examples = {}
example_names = [
  'depth_pyramid',
  'exposure_meter',
  'keypoints',
  'laser_scan',
  'network_input',
  'object_distance',
  'own_programs',
  'render_loop_filter',
]
foreach name : gles.found() ? example_names : []
  examples += {
    name: executable(
      name, name + '.cpp',
      dependencies: [fragpool_static, app_context],
      cpp_args: project_warnings,
      override_options: ['optimization=0'], # Their time is spent in the driver.
    ),
  }
endforeach
examples += {
  'from_c': executable(
    'from_c', 'from_c.c',
    include_directories: public_include,
    link_with: libraries['fragpool-c'],
    c_args: '-pedantic-errors',
    override_options: 'c_std=c99',
  ),
}
