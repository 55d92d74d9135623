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
        double busy = 1; ///< About the share of their entries that are not empty.
    };

    TopK(Plan& plan, const CostModel& model, const Lists& lists, std::int64_t top);

    /// The script writes the entry of `listed_number()`.
    void list(Script script, std::vector<SlotId> inputs);

    /// The script asks `entry_of_rank` for what it writes. Its last input is added here.
    void finish(Script script, std::vector<SlotId> inputs, std::vector<SlotId> outputs);

    /// Or gives the best entries themselves, as `[images, lists, 1, top]`.
    SlotId finish();

private:
    /// Each row of a tensor of entries is `fan_in` sorted runs, which one step merges.
    struct Step {
        std::int64_t rows;
        std::int64_t fan_in;
        std::int64_t run_length;

        int probes() const;
    };

    std::vector<Step> steps_of(int count) const;
    double cost_of(const std::vector<Step>& steps) const;
    SlotId add_entries(const Step& step);
    void add_pass(Script script, const Step& step, std::vector<SlotId> inputs,
                  std::vector<SlotId> outputs);

    Plan& plan_;
    const CostModel& model_;
    Lists lists_;
    std::int64_t top_;
    std::vector<Step> steps_;
    SlotId entries_ = 0;
};

} // namespace fragpool::plan
