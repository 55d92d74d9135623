# The device, which guards a context and draws in it. Nothing here knows of pooling.
device_sources += files('blend_probe.cpp', 'device.cpp', 'draw.cpp', 'guards.cpp')
