# Recorded calls, and the pipelines that they are joined into.
device_sources += files('pipeline.cpp', 'recorder.cpp', 'recording.cpp')
