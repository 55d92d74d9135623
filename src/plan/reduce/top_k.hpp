// The best entries of long lists, for peaks and detections.

#pragma once

#include "plan/cost_model.hpp"
#include "plan/plan.hpp"

namespace fragpool::plan {

/// Adds the passes that find the best entries of some lists, in order. `glsl/top_k.glsl` has
/// the functions for the first and the last of them, which are the caller's.
class TopK {
public:
    struct Lists {
        std::int64_t images;
        std::int64_t in_image;
        std::int64_t length;
        double busy = 1;     ///< About the share of their entries that are not empty.
        int most_merges = 6; ///< Of two passes each, unless the lists are too long for that.
    };

    /// The longest list that one merge can take.
    static constexpr std::int64_t longest_bundle = 1024;

    TopK(Plan& plan, const CostModel& model, const Lists& lists, std::int64_t top);

    /// The script writes the entry of `listed_number()`.
    void list(Script script, std::vector<SlotId> inputs);

    /// The script asks `best_entry` for what it writes. Its last input is added here.
    void finish(Script script, std::vector<SlotId> inputs, std::vector<SlotId> outputs);

    /// Or gives the best entries themselves, as `[images, lists, 1, top]`, perhaps with empty ones
    /// behind.
    SlotId finish();

private:
    /// Merges each bundle of `fan_in` sorted runs into one.
    struct Merge {
        std::int64_t bundles;
        std::int64_t fan_in;
        std::int64_t run_length;
        /// Each run has a row. At first a row is a bundle of lone entries instead.
        bool has_rows = false;

        int probes() const;
    };
    struct Schedule {
        std::vector<Merge> merges;
        double cost = 0;
    };

    /// It has no merges if so many are too few.
    Schedule cheapest_schedule(std::int64_t runs, std::int64_t run_length, int most_merges) const;
    SlotId add_entries(std::int64_t rows, std::int64_t columns);
    SlotId add_entries(const Merge& merge);
    /// One of the latest merge.
    void add_pass(Script script, std::vector<SlotId> inputs, std::vector<SlotId> outputs);
    void sort_in_teams();

    Plan& plan_;
    const CostModel& model_;
    Lists lists_;
    std::int64_t top_;
    bool has_teams_;
    Merge merge_{};
    SlotId entries_ = 0;
};

} // namespace fragpool::plan
