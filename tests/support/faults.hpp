#pragma once

#include "support/spy.hpp"

// The faults of other drivers, played on this one. Each is for the backends that are made after it.

namespace test::faults {

/// A boolean `mix` is `a + (b - a) * t`.
void interpolate_mix(Spy& spy);
/// A program that does not call `isnan` is compiled as if there were no NaN.
void use_fast_math(Spy& spy);
/// A fragment takes `expression`, of `vec2 at`, for its `gl_FragCoord.xy`.
void bend_frag_coord(Spy& spy, const std::string& expression);
/// What a fragment stores is `expression`, of `vec4 y`.
void bend_float_stores(Spy& spy, const std::string& expression);

/// Nothing is drawn past so many columns and rows.
void crop_draws(Spy& spy, int columns, int rows);

/// After a link, every `int` uniform is 1.
void dirty_uniforms(Spy& spy);
void lose_draws_after_invalidate(Spy& spy);
void lose_draws_over_256_bits(Spy& spy);
void lose_target_at_status_check(Spy& spy);
void ignore_row_length(Spy& spy);
/// From the moment that a base level is set to `level` or above, nothing is drawn.
void break_at_base_level(Spy& spy, int level);
/// A stored program loads, and draws nothing.
void break_at_program_binary(Spy& spy);
void hide_external_essl3(Spy& spy);

} // namespace test::faults
