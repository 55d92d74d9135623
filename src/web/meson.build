# The C API as WebAssembly. The TypeScript beside this file makes it a JavaScript module.
subdir('native')

web_runtime = ['GL', 'HEAPU8', 'UTF8ToString', 'stringToNewUTF8']
web_exports = ['_calloc', '_free']
foreach word : import('fs').read('../../include/fragpool/fragpool.h').split()
  is_for_linux = word.contains('dma_buf') or word.contains('_fence(') or word.contains('_wait_for(')
  if word.startswith('fragpool_') and word.contains('(') and not is_for_linux
    web_exports += '_' + word.split('(')[0]
  endif
endforeach

web_arguments = project_warnings + ['-Oz', '-flto']
# Only the C layer throws. The rest is smaller without the code that unwinds it. Exceptions go through
# JavaScript, since WebKitGTK 2.50 lets WebAssembly's own escape their handlers.
objects = static_library(
  'fragpool_objects', planning_sources, device_sources, glad_source, glsl_table,
  kwargs: library_arguments + {'cpp_args': web_arguments},
)

# Emscripten compiles its C and C++ libraries anew for each set of these.
web_link_arguments = ['-Oz', '-Wno-version-check', '-fexceptions', '-sMALLOC=emmalloc']

executable(
  'fragpool', c_sources, web_spelling,
  kwargs: library_arguments + {'cpp_args': web_arguments + '-fexceptions'},
  link_with: objects,
  link_args: web_link_arguments + [
    '--no-entry',
    '-sALLOW_MEMORY_GROWTH',
    '-sGL_TRACK_ERRORS=0',
    '-sENVIRONMENT=web,worker',
    '-sEXPORT_ES6',
    '-sEXPORTED_FUNCTIONS=' + ','.join(web_exports),
    '-sEXPORTED_RUNTIME_METHODS=' + ','.join(web_runtime),
    '-sFILESYSTEM=0',
    '-sGL_SUPPORT_AUTOMATIC_ENABLE_EXTENSIONS=0',
    '-sINCOMING_MODULE_JS_API=instantiateWasm',
    '-sMAX_WEBGL_VERSION=2',
    '-sMIN_WEBGL_VERSION=2',
    '-sSTACK_SIZE=512KB',
  ],
)

executable(
  'describe', web_describer, web_spelling,
  kwargs: library_arguments + {'cpp_args': project_warnings},
  link_with: objects,
  link_args: web_link_arguments + ['-sENVIRONMENT=node', '-sEXIT_RUNTIME'],
)

configure_file(
  input: 'package.json.in',
  output: 'package.json',
  configuration: {'VERSION': meson.project_version()},
)
