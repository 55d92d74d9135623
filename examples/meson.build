subdir('demo')

# An app's side of a shared context, for the examples and the tests.
gles = dependency('glesv2', required: false)
app_context = declare_dependency(include_directories: 'app', dependencies: [egl, gles])

examples = {}
foreach name : gles.found() ? ['exposure_meter', 'keypoints', 'render_loop_filter'] : []
  examples += {
    name: executable(
      name, name + '.cpp',
      dependencies: [fragpool_static, app_context],
      cpp_args: project_warnings,
    ),
  }
endforeach
