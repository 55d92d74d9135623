#include "plan_checks.hpp"

#include "core/arithmetic.hpp"
#include "plan/rewrite/place.hpp"
#include "shader/kernels/generator.hpp"

#include <algorithm>
#undef NDEBUG // The assertions are the test.
#include <cassert>
#include <cstdlib>

namespace fuzz {
namespace {

using namespace fragpool;

void check_reduce(const plan::Reduce& reduce, const std::optional<plan::Team>& team,
                  const plan::CostModel& model) {
    for (const auto& source : reduce.sources) {
        for (const auto& sweep : source.sweeps) {
            const auto window = sweep.value_or(plan::Sweep{}).window;
            for (const auto size :
                 {window.inputs, window.outputs, window.taps, window.stride, window.dilation}) {
                assert(size >= 1 && size <= count_limit);
            }
            assert(std::abs(window.before) <= count_limit);
        }
    }
    // A team that counts has no sum to keep accurate, and need only stay within llvmpipe's loops.
    constexpr std::int64_t most_counted = 16384;
    const auto in_fragment = team && reduce.method.binning ? most_counted : model.max_taps;
    const auto sharing = team ? team->invocations : reduce.has_bin_table() ? 16 : 1;
    assert(reduce.taps() >= 1 && reduce.taps() <= in_fragment * sharing);
}

int count_in(std::string_view text, std::string_view word) {
    int count = 0;
    for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        ++count;
    }
    return count;
}

/// From the first sorting network of a program to the end of its last.
std::string_view networks_in(std::string_view program) {
    constexpr std::string_view head = "void merge_row";
    const auto begin = program.find(head);
    if (begin == std::string_view::npos) {
        return {};
    }
    return program.substr(begin, program.find('}', program.rfind(head)) - begin);
}

/// Whatever the sizes. Compilers are slowest on loops, which they also copy to each call.
void check_length(std::string_view program, std::size_t fused_maps) {
    const std::size_t most_bytes = 24'000 + 3'000 * fused_maps;
    constexpr int most_loops = 12;
    // A sort has a line for each comparison, and may not make more than one of all pairs would.
    constexpr int most_sorted = 49;
    const auto networks = networks_in(program);
    assert(count_in(networks, "min(") <= most_sorted * (most_sorted - 1) / 2);
    assert(program.size() - networks.size() <= most_bytes);
    assert(count_in(program, "for (") + count_in(program, "while (") <= most_loops);
}

/// WebGL draws only to targets of one size.
void check_targets(const plan::Plan& plan, std::span<const Storage> storages) {
    std::vector<TextureSize> sizes;
    for (const auto& storage : storages) {
        sizes.push_back(storage.texture().size);
    }
    for (const auto& texture : plan::share_scratch(plan, storages)) {
        for (const auto slot : texture.slots) {
            sizes[slot] = texture.spec.size;
        }
    }
    for (const auto& pass : plan.passes) {
        shader::for_each_draw({pass, storages}, {}, [&](const shader::Draw& draw) {
            const auto size_of = [&](std::size_t i) {
                return sizes[plan.holder_of(pass.outputs[i])];
            };
            for (std::size_t i = 0; i < pass.outputs.size(); ++i) {
                assert(!draw.targets.has(i) || size_of(i) == size_of(draw.targets.first));
            }
        });
    }
}

/// Mostly nothing.
std::optional<Storage> any_foreign(const TensorType& type, Arguments& any) {
    const auto extent = extent_of(type.shape);
    if (!any.one_in(3) || type.shape.elements() == 0 || 4 * texels_of(extent) > count_limit) {
        return {};
    }
    const auto medium = std::array{Medium::plain, Medium::array, Medium::volume, Medium::buffer}.at(
        static_cast<std::size_t>(any.up_to(3)));
    const std::size_t parts = medium == Medium::buffer ? 1 : has_layers(medium) ? 3 : 2;
    std::string letters(parts - 1, ',');
    for (const char letter : std::string_view("ndhws")) {
        letters.insert(letters.begin() + any.up_to(static_cast<int>(letters.size())), letter);
    }
    const auto packing = Packing::parse(letters, type.shape, parts, "").value();
    if (medium == Medium::buffer) {
        const auto offset = static_cast<std::size_t>(any.up_to(300)) * size_of(type.dtype);
        return Storage::in_buffer(offset, extent, type.dtype,
                                  any.one_in(3) ? Packing::dense(type.shape) : packing);
    }
    const auto [width, height, layers] = packing.size_for(extent);
    const TextureSize size{static_cast<int>(width), static_cast<int>(height),
                           static_cast<int>(layers)};
    return Storage::foreign({no_storage(extent, type.dtype, {}).structure.format, medium, size},
                            extent, type.dtype, packing);
}

/// A grid has an invocation for each cell, and an area lies within its texture.
void check_coverage(const shader::Draw& draw, const shader::Key& key) {
    const auto [x, y, layer, size] = key.has_grid() ? draw.grid() : draw.area(draw.targets.first);
    const auto room = key.has_grid() ? TextureSize{group_width, 65535 * group_height, 65535}
                                     : draw.target().geometry.size;
    assert(std::min({x, y, layer}) >= 0 && x + size.width <= room.width &&
           y + size.height <= room.height && layer + size.layers <= room.layers);
    assert(std::int64_t{size.width} * size.height * size.layers >= elements_of(draw.cells()));
}

} // namespace

void check_plan(const plan::Plan& plan, const plan::CostModel& model, Arguments& any) {
    assert_sound(plan);
    Capabilities driver;
    driver.max_texture_size = 4096;
    driver.max_layers = 256;
    auto storages = plan::choose_storages(plan, driver).value();
    for (const auto* ports : {&plan.inputs, &plan.outputs}) {
        for (const auto& port : *ports) {
            storages[port.slot] =
                any_foreign(plan.slots[port.slot], any).value_or(storages[port.slot]);
        }
    }
    const bool are_placed = plan::place_parts(plan, storages);
    assert(are_placed);
    check_targets(plan, storages);
    for (const auto& pass :
         std::span(plan.passes).first(std::min<std::size_t>(plan.passes.size(), 40))) {
        // A concat of many YUV views is refused when it is bound. Nothing else may pass the limit.
        if (plan.count_textures(pass) > max_inputs) {
            assert(std::get<plan::Script>(pass.kernel).name == "concat" &&
                   pass.fusion.maps.empty());
            continue;
        }
        if (const auto* reduce = std::get_if<plan::Reduce>(&pass.kernel)) {
            check_reduce(*reduce, pass.team, model);
        }
        shader::for_each_draw({pass, storages}, {}, [&](const shader::Draw& draw) {
            const auto is_buffer = [&](plan::SlotId slot) {
                return storages[slot].structure.medium == Medium::buffer;
            };
            const bool computes =
                any_of(plan.holders_read_by(pass), is_buffer) || any_of(pass.outputs, is_buffer);
            const auto key =
                shader::key_of(draw, computes ? Dispatch::compute : pass.dispatch, {}, true);
            check_coverage(draw, key);
            const auto program = shader::generate(key);
            check_length(program.source.text, pass.fusion.maps.size());
            assert(program.parameters.size() < max_uniform_vectors);
            for (const auto& parameter : program.parameters) {
                parameter(draw);
            }
        });
    }
}

} // namespace fuzz
