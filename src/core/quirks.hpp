#pragma once

namespace fragpool {

/// The workarounds that change a program's text.
struct ShaderQuirks {
    bool truncated_halves = false;
    bool broken_half_packing = false;
    bool no_infinite_halves = false;
    bool coarse_unorm = false;
    bool unwritten_outputs = false;
    bool unlisted_external_essl3 = false;
    bool interpolated_mix = false;
    bool fast_math = false;
    bool flipped_frag_coord = false;
    bool loop_budget = false;

    bool operator==(const ShaderQuirks&) const = default;
};

/// The workarounds in force. `gl/context/quirks.cpp` says what each is, and which drivers need it.
struct Quirks : ShaderQuirks {
    bool racing_contexts = false;
    bool harmful_invalidate = false;
    bool bad_program_binaries = false;
    bool base_level_crash = false;
    bool dirty_uniforms = false;
    bool r8_image_units = false;
    bool polled_resets = false;
    bool silent_resets = false;
    bool ignored_row_length = false;
    bool narrow_targets = false;
    bool stale_attachments = false;
    bool blocky_imports = false;
    bool aligned_imports = false;
    bool lost_import_stores = false;
    bool mapped_imports = false;
    bool coarse_blends = false;
    bool inexact_blends = false;
};

} // namespace fragpool
