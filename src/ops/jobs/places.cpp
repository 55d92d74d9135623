// A job's scratch is first adopted from other jobs, and only the rest is allocated.

#include "ops/jobs/places.hpp"

#include "core/error.hpp"
#include "plan/rewrite/rewrites.hpp"

namespace fragpool::ops {
namespace {

void add_textures_of(const Tensor& tensor, std::vector<gl::Texture*>& textures) {
    const auto planes = state_of(tensor).planes();
    if (planes.empty()) {
        textures.push_back(state_of(tensor).texture().get());
    }
    for (const auto& plane : planes) {
        add_textures_of(plane, textures);
    }
}

/// A much larger one is not taken, since a small job would keep it alive after its owner.
bool serves(const TextureSpec& held, const plan::SharedTexture& shared) {
    const auto& wanted = shared.spec;
    if (shared.is_exact) {
        return held == wanted;
    }
    return held.format == wanted.format && held.medium == wanted.medium &&
           held.size.width >= wanted.size.width && held.size.height >= wanted.size.height &&
           held.size.layers >= wanted.size.layers &&
           held.bytes() <= wanted.bytes() + wanted.bytes() / 2;
}

} // namespace

Result<void> Places::lay_out(const BackendState& backend, const plan::Plan& whole, Axis a,
                             std::int64_t strips) {
    auto plan = plan::in_strips(whole, a, strips);
    plan::cut_long_draws(plan, backend.cost_model);
    assert_sound(plan);
    storages_ = TRY(plan::choose_storages(plan, backend.device->capabilities()));
    places_.resize(plan.slots.size());
    for (plan::SlotId slot = 0; slot < places_.size(); ++slot) {
        if (shown(slot)) {
            storages_[slot] = state_of(shown(slot)).storage;
        }
    }
    plan_ = std::make_shared<plan::Plan>(std::move(plan));
    return {};
}

void Places::assign(plan::SlotId slot, const Tensor& tensor, bool is_supplied) {
    places_[slot] = {tensor, is_supplied};
    show(slot, tensor);
}

void Places::show(plan::SlotId slot, const Tensor& tensor) {
    storages_[slot] = state_of(tensor).storage;
    assert(storages_[slot].geometry.extent == extent_of(plan_->slots[slot].shape));
    places_[slot].stand_in =
        Access::state(tensor) != Access::state(places_[slot].tensor) ? tensor : Tensor();
}

void Places::move_crop(plan::SlotId slot, const Extent& origin) {
    plan_->slots[slot].part->view = Cropped{origin};
    place_parts();
}

std::vector<plan::SharedTexture> Places::adopt_scratch(BackendState& backend) {
    std::erase_if(backend.scratch, [](const auto& texture) { return texture.expired(); });
    auto wanted = plan::share_scratch(*plan_, storages_);
    std::vector<Holding> adopted(wanted.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        for (const auto& other : backend.scratch) {
            const auto texture = adopted[i].texture() ? nullptr : other.lock();
            if (texture && serves(texture->spec, wanted[i]) &&
                none_of(adopted, [&](const Holding& it) { return it.texture() == texture; })) {
                adopted[i] = texture;
            }
        }
    }
    scratch_ = std::move(adopted);
    return wanted;
}

std::size_t Places::bytes_wanted(BackendState& backend) {
    const auto wanted = adopt_scratch(backend);
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        bytes += (*scratch_)[i].texture() ? 0 : wanted[i].spec.bytes();
    }
    for (const auto& output : plan_->outputs) {
        bytes += tensor(output.slot) ? 0 : storages_[output.slot].texture().bytes();
    }
    return bytes;
}

Result<void> Places::reserve_scratch(BackendState& backend) {
    const auto wanted = adopt_scratch(backend);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        auto& held = (*scratch_)[i];
        if (!held.texture()) {
            held = TRY(backend.device->acquire(wanted[i].spec));
            backend.scratch.push_back(held.texture());
        }
        for (const auto slot : wanted[i].slots) {
            places_[slot].scratch = held.texture().get();
        }
    }
    return {};
}

void Places::release_scratch() {
    scratch_.reset();
    for (auto& place : places_) {
        place.scratch = nullptr;
    }
}

std::size_t Places::bytes_held_alone() const {
    std::size_t bytes = 0;
    for (const auto& held : scratch_ ? std::span(*scratch_) : std::span<const Holding>()) {
        bytes += held.bytes_held_alone();
    }
    for (const auto& place : places_) {
        bytes += bytes_freed_with(place.tensor);
    }
    return bytes;
}

void Places::find_textures(const shader::Draw& draw, gl::Draw& bound) const {
    const auto& pass = draw.pass;
    bound.inputs.clear();
    for (std::size_t i = 0; i < pass.inputs.size(); ++i) {
        if (pass.fusion.is_stored(i)) {
            add_textures(pass.inputs[i], bound.inputs);
        }
    }
    bound.outputs.clear();
    for (auto i = draw.targets.first; i < std::min(draw.targets.end, pass.outputs.size()); ++i) {
        add_textures(pass.outputs[i], bound.outputs);
    }
}

void Places::add_textures(plan::SlotId slot, std::vector<gl::Texture*>& textures) const {
    const auto& part = plan_->slots[slot].part;
    if (part && std::holds_alternative<Plane>(part->view)) {
        add_textures_of(
            state_of(shown(part->of.front())).planes()[std::get<Plane>(part->view).number],
            textures);
    } else if (part) {
        for (const auto source : part->of) {
            add_textures(source, textures);
        }
    } else if (shown(slot)) {
        add_textures_of(shown(slot), textures);
    } else {
        textures.push_back(places_[slot].scratch);
    }
}

} // namespace fragpool::ops
