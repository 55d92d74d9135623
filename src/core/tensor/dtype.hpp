#pragma once

#include <fragpool/dtype.hpp>

namespace fragpool {

constexpr bool is_float(DType dtype) {
    return dtype == DType::f32 || dtype == DType::f16;
}

struct CodeRange {
    int lowest;
    int highest;
};

/// The codes of an integer dtype.
CodeRange codes_of(DType dtype);

/// Whether each value of `other` is one of `dtype` too. `f32` is taken to hold any.
bool holds_all_of(DType dtype, DType other);

/// Floats round to even and overflow. Integers round halves away from zero and saturate, and take
/// NaN as 0.
double nearest_in(DType dtype, double value);

} // namespace fragpool
