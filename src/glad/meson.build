# Generates the loader of GL's functions, with only the extensions that the library uses.
glad_extensions = [
  'GL_ANGLE_pack_reverse_row_order',
  'GL_EXT_buffer_storage',
  'GL_EXT_clip_cull_distance',
  'GL_EXT_color_buffer_float',
  'GL_EXT_color_buffer_half_float',
  'GL_EXT_draw_buffers_indexed',
  'GL_EXT_fragment_shading_rate',
  'GL_EXT_robustness',
  'GL_EXT_shader_pixel_local_storage',
  'GL_EXT_texture_norm16',
  'GL_EXT_texture_sRGB_decode',
  'GL_EXT_window_rectangles',
  'GL_KHR_debug',
  'GL_KHR_parallel_shader_compile',
  'GL_KHR_robustness',
  'GL_NV_image_formats',
  'GL_NV_polygon_mode',
  'GL_NV_shading_rate_image',
  'GL_OES_EGL_image',
  'GL_OES_EGL_image_external',
  'GL_OES_EGL_image_external_essl3',
  'GL_OES_draw_buffers_indexed',
  'GL_OES_viewport_array',
  'GL_QCOM_alpha_test',
  'GL_QCOM_shading_rate',
]

glad_files = custom_target(
  output: ['gles2.h', 'gles2.c'],
  command: [
    find_program('generate.py'), find_program('glad', native: true), '@OUTPUT@',
    '--quiet', '--reproducible', '--api', 'gles2=3.2', '--extensions', ','.join(glad_extensions),
    'c', '--mx',
  ],
)

# Under their own names, a static build would silently bind to the app's copy of GLAD.
glad_renames = []
foreach symbol : ['GladGLES2Context', 'gladLoadGLES2Context', 'gladLoadGLES2ContextUserPtr']
  glad_renames += '-D@0@=fragpool_@0@'.format(symbol)
endforeach

glad = declare_dependency(sources: glad_files[0], compile_args: glad_renames)
glad_source = glad_files[1]
