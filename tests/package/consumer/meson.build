project('consumer', 'c', 'cpp', default_options: ['cpp_std=c++20', 'cpp_eh=none', 'cpp_rtti=false'])

executable(
  'consumer', 'main.cpp', 'own_glad.c',
  include_directories: 'glad/include',
  dependencies: [dependency('fragpool'), dependency('egl'), dependency('glesv2')],
)
