google_benchmark = dependency('benchmark', required: false, include_type: 'system')
# Debian has a pkg-config file only for all of OpenCV at once.
opencv = [
  cpp.find_library('opencv_core', required: false),
  cpp.find_library('opencv_imgproc', required: false),
]
if google_benchmark.found() and opencv[1].found()
  executable(
    'bench',
    'apps.cpp',
    'by_hand.cpp',
    'calls.cpp',
    'cases.cpp',
    'cpu_peers.cpp',
    'dma_bufs.cpp',
    'hand_written.cpp',
    'main.cpp',
    'models.cpp',
    'muted_driver.cpp',
    'raw_pass.cpp',
    'releases.cpp',
    'runtime_layers.cpp',
    'shaders.cpp',
    'this_build.cpp',
    'workload.cpp',
    models,
    cpp_args: '-isystem/usr/include/opencv4',
    dependencies: [reference, xnnpack, google_benchmark, opencv],
    override_options: as_one_file + 'optimization=1',
    build_by_default: false,
  )
endif
