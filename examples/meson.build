subdir('demo')

# An app's side of a shared context, for the examples and the tests.
gles = dependency('glesv2', required: false)
app_context = declare_dependency(include_directories: 'app', dependencies: [egl, gles])
