// A tuning is stored beside the programs, as the number of the candidate that won.

#include "ops/backend/tuning_store.hpp"

#include "gl/programs/loader.hpp"

namespace fragpool::ops {
namespace {

/// A checksum of both, so nothing is parsed: a stale or damaged blob matches no choice.
std::vector<std::byte> blob_for(std::string_view key, std::size_t choice) {
    const auto text = gl::binary_key(key, std::to_string(choice));
    const auto bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

} // namespace

std::optional<std::size_t> TuningStore::recall(std::string_view fingerprint,
                                               std::size_t candidates) {
    const auto key = gl::binary_key(setting_, fingerprint);
    if (const auto known = known_.find(key); known != known_.end()) {
        return known->second;
    }
    const auto blob = store_.load ? store_.load(key) : std::vector<std::byte>();
    for (std::size_t choice = 0; choice < candidates; ++choice) {
        if (blob == blob_for(key, choice)) {
            return known_[key] = choice;
        }
    }
    return std::nullopt;
}

void TuningStore::keep(std::string_view fingerprint, std::size_t choice) {
    const auto key = gl::binary_key(setting_, fingerprint);
    known_[key] = choice;
    if (store_.store) {
        store_.store(key, blob_for(key, choice));
    }
}

} // namespace fragpool::ops
