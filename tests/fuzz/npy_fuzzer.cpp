#include "cli/files/failure.hpp"
#include "cli/files/npy.hpp"

#include <cstdlib>

// Any bytes are either refused, or read as an array that is whole.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    for (const auto holds : {cli::Holds::values, cli::Holds::extremes, cli::Holds::ranks,
                             cli::Holds::mask, cli::Holds::whole_values, cli::Holds::indices}) {
        try {
            const auto array =
                cli::read_npy({reinterpret_cast<const char*>(data), size}, {holds}).array;
            if (array.data.size() !=
                static_cast<std::size_t>(array.shape.elements()) * size_of(array.dtype)) {
                std::abort();
            }
        } catch (const cli::BadInput&) {
            continue;
        }
    }
    return 0;
}
