#pragma once

#include <fragpool/backend.hpp>
#include <fragpool/backend_options.hpp>
#include <fragpool/diagnostics.hpp>
#include <fragpool/dtype.hpp>
#include <fragpool/interop.hpp>
#include <fragpool/operator.hpp>
#include <fragpool/options.hpp>
#include <fragpool/pipeline.hpp>
#include <fragpool/program.hpp>
#include <fragpool/readback.hpp>
#include <fragpool/result.hpp>
#include <fragpool/shape.hpp>
#include <fragpool/tensor.hpp>
#include <fragpool/warp.hpp>
#include <fragpool/whole.hpp>
#include <fragpool/yuv.hpp>
