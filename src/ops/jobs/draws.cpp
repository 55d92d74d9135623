// Choosing each draw's program, from the textures that it really has.

#include "ops/jobs/draws.hpp"

#include "core/error.hpp"
#include "gl/textures/framebuffer.hpp"
#include "ops/jobs/dispatch.hpp"

namespace fragpool::ops {
namespace {

/// A complete framebuffer is not enough: a driver can report one for a format that it disowns.
Result<void> make_target(gl::Device& device, gl::Texture& texture) {
    const auto component = texture.spec.format.component;
    if ((component == Component::f32 && !device.capabilities().f32_targets) ||
        (component == Component::f16 && !device.capabilities().f16_targets)) {
        return fail(ErrorCode::unsupported, "this driver cannot render to {}",
                    texture.spec.format.name());
    }
    return gl::make_renderable(device.context(), texture);
}

Result<void> find_program(Draws::Item& item, const shader::Draw& draw, BackendState& backend) {
    auto& device = *backend.device;
    const auto dispatch = dispatch_for(draw, item.bound, backend);
    if (!item.program || item.program->key().dispatch != dispatch ||
        !item.program->key().fits(draw)) {
        item.program =
            TRY(backend.programs.get(device, shader::key_of(draw, dispatch, device.quirks(),
                                                            device.capabilities().compute)));
    }
    return {};
}

} // namespace

/// A draw that stays as it was keeps its program.
void Draws::lay_out(const Places& places, const Quirks& quirks) {
    std::size_t count = 0;
    for (std::size_t pass = 0; pass < places.plan().passes.size(); ++pass) {
        const auto add = [&](const shader::Draw& draw) {
            items_.resize(std::max(items_.size(), count + 1));
            if (items_[count].pass != pass || items_[count].targets != draw.targets) {
                items_[count] = {pass, draw.targets};
            }
            ++count;
        };
        shader::for_each_draw({places.plan().passes[pass], places.storages()}, quirks,
                              std::cref(add));
    }
    items_.resize(count);
    is_linked_ = false;
}

Result<void> Draws::compile(BackendState& backend, const Places& places) {
    lay_out(places, backend.device->quirks());
    for (auto& item : items_) {
        TRY(find_program(item, item.in(places), backend));
    }
    return {};
}

Result<void> Draws::prepare(BackendState& backend, const Places& places, bool is_repeated) {
    lay_out(places, backend.device->quirks());
    for (auto& item : items_) {
        const auto draw = item.in(places);
        auto& bound = item.bound;
        places.find_textures(draw, bound);
        if (bound.inputs.size() > max_inputs) {
            return fail(
                ErrorCode::too_large,
                "a pass reads {} textures, with the planes of its YUV views, and the limit is {}",
                bound.inputs.size(), max_inputs);
        }
        TRY(find_program(item, draw, backend));
        if (item.program->key().dispatch == Dispatch::fragment) {
            for (auto* output : bound.outputs) {
                TRY(make_target(*backend.device, *output));
            }
            if (is_repeated) {
                gl::join_targets(backend.device->context(), bound.outputs);
            }
        }
        const auto& target = draw.target().structure;
        const auto* script = std::get_if<plan::Script>(&draw.pass.kernel);
        bound.keeps_rest = target.is_view() || target.is_foreign || draw.pass.strip ||
                           (script != nullptr && script->skips);
        bound.flushes = draw.pass.strip && draw.pass.strip->is_cut;
        bound.colour_mask = draw.colour_mask();
    }
    update_uniforms(places);
    return {};
}

Result<void> Draws::link(gl::Device& device, bool waits) {
    const auto is_linking = [&](const Item& item) { return item.program->is_linking(device.gl()); };
    if (is_linked_ || (!waits && any_of(items_, is_linking))) {
        return {};
    }
    for (auto& item : items_) {
        item.bound.program = TRY(item.program->linked(device));
    }
    is_linked_ = true;
    return {};
}

void Draws::update_uniforms(const Places& places) {
    for (auto& item : items_) {
        const auto draw = item.in(places);
        const auto& parameters = item.program->parameters();
        item.bound.area =
            item.program->key().has_grid() ? draw.grid() : draw.area(item.targets.first);
        item.bound.uniforms.resize(parameters.size());
        std::transform(parameters.begin(), parameters.end(), item.bound.uniforms.begin(),
                       [&](const auto& parameter) { return parameter(draw); });
    }
}

Result<void> Draws::run(gl::Device& device, const Places& places, gl::Doubts& doubts) {
    TRY(link(device, true));
    const gl::DebugGroup group(device.gl(), places.plan().name);
    for (auto& item : items_) {
        // A tensor that shared its texture has another once it is written.
        places.find_textures(item.in(places), item.bound);
        TRY(device.run(item.bound, doubts));
    }
    return {};
}

} // namespace fragpool::ops
