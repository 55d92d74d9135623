#include "plan_checks.hpp"

#include "core/arithmetic.hpp"
#include "plan/placement.hpp"
#include "shader/generator.hpp"

#include <algorithm>
#include <cstdlib>

namespace fuzz {
namespace {

using namespace fragpool;

constexpr std::size_t guaranteed_uniform_vectors = 224;

void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

void check_reduce(const plan::Reduce& reduce, const plan::CostModel& model) {
    for (const auto& source : reduce.sources) {
        for (const auto& sweep : source.sweeps) {
            const auto window = sweep.value_or(plan::Sweep{}).window;
            for (const auto size :
                 {window.inputs, window.outputs, window.taps, window.stride, window.dilation}) {
                require(size >= 1 && size <= count_limit);
            }
            require(std::abs(window.before) <= count_limit);
        }
    }
    require(reduce.taps() >= 1 && reduce.taps() <= model.max_taps * (reduce.has_teams ? team_size
                                                                     : reduce.has_bin_table() ? 16
                                                                                              : 1));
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
void check_length(std::string_view program) {
    constexpr std::size_t most_bytes = 24'000;
    constexpr int most_loops = 12;
    // A sort has a line for each comparison, and may not make more than one of all pairs would.
    constexpr int most_sorted = 49;
    const auto networks = networks_in(program);
    require(count_in(networks, "min(") <= most_sorted * (most_sorted - 1) / 2);
    require(program.size() - networks.size() <= most_bytes);
    require(count_in(program, "for (") + count_in(program, "while (") <= most_loops);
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
        for (const auto slot : pass.outputs) {
            require(sizes[slot] == sizes[pass.outputs.front()]);
        }
    }
}

} // namespace

void check_plan(const plan::Plan& plan, const plan::CostModel& model) {
    Capabilities driver;
    driver.max_texture_size = 4096;
    driver.max_layers = 256;
    auto storages = plan::choose_storages(plan, driver).value();
    require(plan::place_parts(plan, storages));
    check_targets(plan, storages);
    for (const auto& pass :
         std::span(plan.passes).first(std::min<std::size_t>(plan.passes.size(), 40))) {
        require(pass.inputs.size() <= max_inputs && pass.outputs.size() <= max_outputs);
        if (const auto* reduce = std::get_if<plan::Reduce>(&pass.kernel)) {
            check_reduce(*reduce, model);
        }
        const shader::Call call{pass, storages};
        const auto program = shader::generate(shader::key_of(call, pass.dispatch, {}, true));
        check_length(program.source.text);
        const auto& parameters = program.parameters;
        require(parameters.size() < guaranteed_uniform_vectors);
        for (const auto& parameter : parameters) {
            parameter(call);
        }
    }
}

} // namespace fuzz
