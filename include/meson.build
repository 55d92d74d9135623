public_headers = files(
  'fragpool/answers.hpp',
  'fragpool/backend.hpp',
  'fragpool/backend_options.hpp',
  'fragpool/diagnostics.hpp',
  'fragpool/dtype.hpp',
  'fragpool/export.hpp',
  'fragpool/fragpool.h',
  'fragpool/fragpool.hpp',
  'fragpool/interop.hpp',
  'fragpool/moves.hpp',
  'fragpool/operator.hpp',
  'fragpool/options.hpp',
  'fragpool/pipeline.hpp',
  'fragpool/program.hpp',
  'fragpool/readback.hpp',
  'fragpool/result.hpp',
  'fragpool/shape.hpp',
  'fragpool/tensor.hpp',
  'fragpool/version.h',
  'fragpool/warp.hpp',
  'fragpool/whole.hpp',
  'fragpool/yuv.hpp',
)
if not meson.is_subproject()
  install_headers(public_headers, subdir: 'fragpool')
endif
