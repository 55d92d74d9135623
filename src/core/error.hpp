#pragma once

#include "core/spelling.hpp"

#include <fragpool/result.hpp>

/// The value of a `Result`, or an early return of its error.
#define TRY(...)                                                                                   \
    __extension__({                                                                                \
        auto tried = (__VA_ARGS__);                                                                \
        if (!tried) {                                                                              \
            return tried.error();                                                                  \
        }                                                                                          \
        std::move(tried).value();                                                                  \
    })

// A message names an option through `spell`, and so as its caller writes it.

namespace fragpool {

template <class... Arguments>
Error fail(ErrorCode code, fmt::format_string<const Arguments&...> text,
           const Arguments&... arguments) {
    return {code, fmt::format(text, arguments...)};
}

template <class... Arguments>
Error invalid(fmt::format_string<const Arguments&...> text, const Arguments&... arguments) {
    return fail(ErrorCode::invalid_argument, text, arguments...);
}

} // namespace fragpool
