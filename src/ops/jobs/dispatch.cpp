// What compute cannot store to, and what only compute can reach.

#include "ops/jobs/dispatch.hpp"

#include "shader/key.hpp"

namespace fragpool::ops {
namespace {

bool is_buffer(const gl::Texture* texture) {
    return texture != nullptr && texture->is_buffer();
}

bool is_storable(const gl::Texture* texture) {
    return texture == nullptr || texture->is_storable;
}

bool is_image_format(const TexelFormat& format, const gl::Device& device) {
    return !format.has_no_image_format() &&
           (format.component != Component::f16 || !device.quirks().no_infinite_halves) &&
           (!format.is_narrow() || device.gl().NV_image_formats != 0);
}

bool compute_can_store(const shader::Draw& draw, const gl::Draw& bound, const gl::Device& device) {
    const auto is_written = [&](const gl::Texture* input) {
        return input != nullptr && !contains(bound.outputs, nullptr) && bound.writes_beside(*input);
    };
    bool can = all_of(bound.outputs, is_storable) && none_of(bound.inputs, is_written);
    for (std::size_t i = 0; i < draw.pass.outputs.size(); ++i) {
        const auto& output = draw.output(i).structure;
        can = can && (!draw.targets.has(i) || output.is_buffer() ||
                      (draw.colour_mask() == all_lanes && is_image_format(output.format, device)));
    }
    return can;
}

const gl::Texture* out_of_reach_of(const shader::Draw& draw, const gl::Draw& bound,
                                   const BackendState& backend) {
    auto buffers = bound.inputs;
    buffers.insert(buffers.end(), bound.outputs.begin(), bound.outputs.end());
    std::erase_if(buffers, std::not_fn(is_buffer));
    if (buffers.empty()) {
        return nullptr;
    }
    if (const auto* unfit = first_of(buffers, std::not_fn(is_storable))) {
        return *unfit;
    }
    const auto& device = *backend.device;
    const auto images =
        std::count_if(bound.outputs.begin(), bound.outputs.end(), std::not_fn(is_buffer));
    const bool computes = backend.may_compute && device.can_bind(std::ssize(buffers), images) &&
                          compute_can_store(draw, bound, device) &&
                          shader::key_of(draw, Dispatch::compute, device.quirks(), true).dispatch ==
                              Dispatch::compute;
    return computes ? nullptr : buffers.front();
}

} // namespace

Dispatch dispatch_for(const shader::Draw& draw, const gl::Draw& bound,
                      const BackendState& backend) {
    if (!compute_can_store(draw, bound, *backend.device)) {
        return Dispatch::fragment;
    }
    // Fragments take a draw for each layer, and a runtime has a layer for every four channels.
    const bool is_layered = backend.may_compute && draw.target().structure.is_foreign &&
                            draw.area(draw.targets.first).size.layers > 1;
    return is_layered || any_of(bound.inputs, is_buffer) || any_of(bound.outputs, is_buffer)
               ? Dispatch::compute
               : draw.pass.dispatch;
}

const gl::Texture* buffer_out_of_reach(const BackendState& backend, const Places& places) {
    const gl::Texture* found = nullptr;
    gl::Draw bound;
    for (const auto& pass : places.plan().passes) {
        shader::for_each_draw(
            {pass, places.storages()}, backend.device->quirks(), [&](const shader::Draw& draw) {
                places.find_textures(draw, bound);
                found = found != nullptr ? found : out_of_reach_of(draw, bound, backend);
            });
    }
    return found;
}

} // namespace fragpool::ops
