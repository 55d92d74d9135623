# What is installed beside the libraries, for pkg-config and CMake.

# A C compiler does not link the C++ runtime by itself.
cpp_runtime = cpp.get_define('_LIBCPP_VERSION', prefix: '#include <version>') != '' ? 'c++' : 'stdc++'
# The NDK has a shared and a static one, and the app's ANDROID_STL chooses.
cpp_runtimes = host_machine.system() == 'android' ? [] : ['-l' + cpp_runtime]
foreach name, built : libraries
  import('pkgconfig').generate(
    built,
    description: 'Tensor pooling on any OpenGL ES 3.0 GPU',
    libraries_private: [system_libraries, cpp_runtimes, '-lm'],
  )
endforeach

cmake_dir = get_option('libdir') / 'cmake/fragpool'
prefix_from_cmake_dir = '.'
foreach folder : cmake_dir.split('/')
  prefix_from_cmake_dir = prefix_from_cmake_dir / '..'
endforeach
versioned = host_machine.system() != 'android'
configure_file(
  input: 'fragpool-config.cmake.in',
  output: 'fragpool-config.cmake',
  format: 'cmake@',
  configuration: {
    'INCLUDE_FROM_HERE': prefix_from_cmake_dir / get_option('includedir'),
    'SHARED_FILE': 'libfragpool.so' + (versioned ? '.' + meson.project_version() : ''),
    'SONAME': 'libfragpool.so' + (versioned ? '.' + soversion : ''),
    'C_SHARED_FILE': 'libfragpool-c.so' + (versioned ? '.' + c_soversion + '.0.0' : ''),
    'C_SONAME': 'libfragpool-c.so' + (versioned ? '.' + c_soversion : ''),
    'CPP_RUNTIME': ' '.join(cpp_runtimes),
  },
  install_dir: cmake_dir,
)
configure_file(
  input: 'fragpool-config-version.cmake.in',
  output: 'fragpool-config-version.cmake',
  format: 'cmake@',
  configuration: {'VERSION': meson.project_version()},
  install_dir: cmake_dir,
)
