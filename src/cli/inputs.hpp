#pragma once

#include "cli/files/colour.hpp"
#include "cli/flags/arguments.hpp"

#include <fragpool/backend.hpp>

namespace cli {

struct Inputs {
    fragpool::Bindings bindings{};
    // Of the first input.
    bool is_transparent = false;
    bool is_bool = false;
    bool is_indices = false;
    Colour colour{};
};

/// Reads the files that the arguments name, except the boxes, uploads them and takes their views.
Inputs upload_inputs(fragpool::Backend& backend, const Arguments& arguments);

} // namespace cli
