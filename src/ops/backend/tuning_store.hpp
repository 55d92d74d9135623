// What tunings have found, in memory and in the app's program store.

#pragma once

#include <fragpool/backend_options.hpp>

#include <map>
#include <optional>
#include <string>

namespace fragpool::ops {

/// Which candidate won for each plan that was tuned, in this launch or in an earlier one.
class TuningStore {
public:
    /// `setting` names all else that the candidates and their times depend on.
    TuningStore(ProgramStore store, std::string setting)
        : store_(std::move(store)), setting_(std::move(setting)) {}

    bool may_know_any() const { return store_.load || !known_.empty(); }
    // `fingerprint` is that of the plan that runs untuned.
    std::optional<std::size_t> recall(std::string_view fingerprint, std::size_t candidates);
    void keep(std::string_view fingerprint, std::size_t choice);

private:
    ProgramStore store_;
    std::string setting_;
    std::map<std::string, std::size_t> known_;
};

} // namespace fragpool::ops
