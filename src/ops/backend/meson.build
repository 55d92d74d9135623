# What a backend keeps: its device, its programs and its tunings.
device_sources += files('backend.cpp', 'program_cache.cpp', 'tuning_store.cpp')
