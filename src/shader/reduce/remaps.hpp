// Borders and bands, as functions around a reader.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// A GLSL function of `(ivec4 at, int g)` that gives a texel.
struct Reader {
    std::string function;
    std::string_view type;
};

/// Gives every lane the first channel.
Reader broadcast(Builder& builder, const Reader& reader);

/// Gives every lane the channel `own_channel`.
Reader own_channel_of(Builder& builder, const Reader& reader);

/// The remaps of one source, which all its inputs are read through.
class SourceRemaps {
public:
    /// Their GLSL names begin with `stem`.
    SourceRemaps(Builder& builder, const ReduceForm& reduce, std::size_t source, std::string stem);

    Reader around(Reader reader) const;

    /// A function of `(ivec4 at)` that says which lanes hold an element. Empty if all always do.
    const std::string& inside() const { return inside_; }

private:
    std::string name_of(std::size_t remap) const;
    void add(const Padded& form, const std::string& name, const auto& find);
    void add(const Banded& form, const std::string& name, const auto& find);

    Builder& builder_;
    const Remaps& remaps_;
    std::string stem_;
    std::string inside_;
};

} // namespace fragpool::shader
