#pragma once

// A new texture is zeros on most drivers, which would hide a texel that is read before it is
// written.

namespace test {

// These stand in for `glTexStorage2D` and `glTexStorage3D`.
void allocate_junk_2d(unsigned target, int levels, unsigned format, int width, int height);
void allocate_junk_3d(unsigned target, int levels, unsigned format, int width, int height,
                      int layers);

/// Stands in for `glInvalidateFramebuffer`, and really loses the texels, as a tiler does.
void invalidate_with_junk(unsigned target, int count, const unsigned* attachments);

} // namespace test
