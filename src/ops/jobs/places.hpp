// Where the slots of a job's plan lie: a port in a tensor, and scratch in a texture that other jobs
// may hold too, since a run leaves nothing in it.

#pragma once

#include "ops/tensors/tensor.hpp"
#include "plan/rewrite/place.hpp"
#include "shader/draw.hpp"

namespace fragpool::ops {

class Places {
public:
    /// For the plan in so many strips. Ports keep their tensors, and the rest gets the backend's
    /// own storage. Makes no GL call.
    Result<void> lay_out(const BackendState& backend, const plan::Plan& whole, Axis a,
                         std::int64_t strips);

    const plan::Plan& plan() const { return *plan_; }
    std::span<const Storage> storages() const { return storages_; }

    /// Empty for scratch, and for a port that has none yet.
    const Tensor& tensor(plan::SlotId slot) const { return places_[slot].tensor; }
    /// Whether that is an output which the caller did not bind.
    bool is_supplied(plan::SlotId slot) const { return places_[slot].is_supplied; }
    void assign(plan::SlotId slot, const Tensor& tensor, bool is_supplied);
    /// What the passes use: the port's tensor, unless another stands in for it.
    const Tensor& shown(plan::SlotId slot) const {
        return places_[slot].stand_in ? places_[slot].stand_in : tensor(slot);
    }
    void show(plan::SlotId slot, const Tensor& tensor);

    /// Makes each part follow its whole, and says whether each can.
    bool place_parts() { return plan::place_parts(*plan_, storages_); }
    /// In the copies of this object too.
    void move_crop(plan::SlotId slot, const Extent& origin);

    /// For the outputs that it lacks, and the scratch that it cannot share. It adopts the rest.
    std::size_t bytes_wanted(BackendState& backend);
    Result<void> reserve_scratch(BackendState& backend);
    bool has_scratch() const { return scratch_.has_value(); }
    void release_scratch();
    /// What would be freed with this object.
    std::size_t bytes_held_alone() const;

    /// Gives `bound` the inputs and outputs of a draw. Scratch that is not yet reserved is null.
    void find_textures(const shader::Draw& draw, gl::Draw& bound) const;

private:
    struct Place {
        Tensor tensor{};
        bool is_supplied = false;
        Tensor stand_in{};
        gl::Texture* scratch = nullptr;
    };

    /// Appends the slot's texture, or those of its planes.
    void add_textures(plan::SlotId slot, std::vector<gl::Texture*>& textures) const;
    /// Takes what fits from the backend's other jobs, and gives all that is wanted.
    std::vector<plan::SharedTexture> adopt_scratch(BackendState& backend);

    std::shared_ptr<plan::Plan> plan_;
    // By slot.
    std::vector<Storage> storages_;
    std::vector<Place> places_;
    std::optional<std::vector<Holding>> scratch_;
};

} // namespace fragpool::ops
