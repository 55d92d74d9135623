#include "cli/files/failure.hpp"
#include "cli/files/npy.hpp"

#include <cstdlib>

// Any bytes are either refused, or read as an array that is whole.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    for (const auto holds : {demo::Holds::values, demo::Holds::extremes, demo::Holds::ranks,
                             demo::Holds::mask, demo::Holds::whole_values, demo::Holds::indices}) {
        try {
            const auto array =
                demo::read_npy({reinterpret_cast<const char*>(data), size}, {holds}).array;
            if (array.data.size() !=
                static_cast<std::size_t>(array.shape.elements()) * size_of(array.dtype)) {
                std::abort();
            }
        } catch (const demo::BadInput&) {
            continue;
        }
    }
    return 0;
}
