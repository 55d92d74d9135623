glsl_table = custom_target(
  output: 'glsl_files.inc',
  depfile: 'glsl_files.d',
  command: [find_program('embed.py'), '@OUTPUT@', '@DEPFILE@'],
)
glsl_include = include_directories('.')
