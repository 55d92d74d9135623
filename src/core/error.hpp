#pragma once

#include "core/text.hpp"

#include <fragpool/result.hpp>

namespace fragpool {

template <class... Pieces>
Error fail(ErrorCode code, const Pieces&... pieces) {
    return {code, cat(pieces...)};
}

template <class... Pieces>
Error invalid(const Pieces&... pieces) {
    return fail(ErrorCode::invalid_argument, pieces...);
}

} // namespace fragpool
