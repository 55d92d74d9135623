test(
  'c',
  executable(
    'c_test', 'boundary_test.cpp', '../support/own_heap.cpp',
    link_with: objects[1],
    dependencies: [reference, catch2],
    override_options: quick_build,
  ),
  suite: 'gpu',
  timeout: 1800,
)
test('c_headers', find_program('headers_test.py'), suite: 'unit')
# A foreign caller has neither a sanitizer's runtime nor another processor.
is_plain = get_option('b_sanitize') == 'none' and not meson.is_cross_build()
if is_plain and get_option('default_library') != 'static'
  test(
    'ctypes', find_program('ctypes_test.py'),
    args: libraries['fragpool-c'],
    suite: 'demo',
    timeout: 300,
  )
  xvfb = find_program('xvfb-run', required: get_option('tests'))
  if xvfb.found()
    test('glx', xvfb, args: ['-a', files('glx_test.py'), libraries['fragpool-c']], suite: 'demo')
  endif
endif
