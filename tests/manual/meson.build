pages = ['../../README.md']
foreach name : [
  'tutorial', 'platforms', 'operators', 'windows', 'regions', 'reductions', 'views', 'warp', 'answers', 'peaks',
  'runtimes', 'moves',
]
  pages += '../../docs' / name + '.md'
endforeach
manual_code = [
  custom_target(input: pages, output: 'manual.inc', command: code_in_pages, capture: true),
  custom_target(
    input: pages,
    output: 'manual_results.inc',
    command: [
      'sed', '-n', '/^.. Gives [-0-9]/{s/^.. Gives /{"/; s/[.]$/",/; N; s/Result<Tensor>//; s/(.*/},/p}',
      '@INPUT@',
    ],
    capture: true,
  ),
]
test(
  'manual',
  executable(
    'manual_test', 'manual_test.cpp', manual_code,
    dependencies: support,
    override_options: quick_build,
  ),
  suite: 'gpu',
  timeout: 600,
)

# The pictures are the same under any driver, so once is enough.
if get_option('demo').allowed() and python.found() and get_option('b_sanitize') == 'none'
  run_recipes = executable(
    'run_recipes', 'run_recipes.cpp', recipes,
    dependencies: [fragpool_static, app_context],
    include_directories: '..',
    kwargs: as_example,
  )
  test('pages', python, args: [files('pages_test.py'), demo, run_recipes], suite: 'demo', timeout: 600)
endif
