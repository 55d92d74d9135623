# What is behind a tensor's handle: its contents, its views and the app's textures.
device_sources += files('overlap.cpp', 'tensor.cpp', 'views.cpp')
