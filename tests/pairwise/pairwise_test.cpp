// Every pair of choices in one call, against the reference, under the plans of large tensors.

#include "pairwise/calls.hpp"
#include "pairwise/factors.hpp"
#include "support/catch.hpp"
#include "support/embedded.hpp"
#include "support/forcing.hpp"

using namespace fragpool;
using namespace test;

namespace {

/// A way of planning or generating, and how `explain` shows it.
struct Technique {
    std::string shown;
    std::string likely_under{};      ///< Conditions on a mix, for a technique that is rare.
    bool needs_es31 = false;         ///< And whatever else teams need.
    std::vector<std::string> with{}; ///< Levels that the mix must have too, as "border=wrap".
};

struct GlslFile {
    std::string_view name;
    std::string_view definitions;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the build decides the length.
constexpr GlslFile glsl_files[] = {
#include "core/text.hpp"
#include "glsl_files.inc"
};

std::vector<Technique> named_techniques() {
    const std::string plain = "operator=pool missing=none weight=none indices=no border=none ";
    const std::string teams = "model=desktop dispatch=compute storage=picture ";
    return {
        {"into four bands", plain + "reduction=max region=long channels=one input=u8 "
                                    "output=default model=desktop dispatch=compute"},
        {"textureGather",
         plain + "reduction=max region=window channels=one input_view=plain storage=picture", true},
        {"merge(blend_x", plain + "reduction=avg region=window input=u8 channels=several "
                                  "blends=exact input_holder=own input_view=plain storage=picture"},
        {"between(blend_",
         "operator=warp input=u8 output=default conversion=none weight=none missing=none "
         "channels=several blends=close input_holder=own input_view=plain storage=picture"},
        {"blend_gathered(",
         "operator=warp input=u8 channels=one weight=none input_holder=own input_view=plain "
         "storage=picture",
         true},
        {"blend_as_rgb(", "operator=warp input_view=yuv weight=none missing=none storage=picture",
         true},
        {"value = roundEven(value)", plain + "reduction=avg region=window input=u8"},
        {"in teams", teams + "reduction=avg region=whole", true},
        {"compute:", "dispatch=compute output=f32 channels=many", true},
        {" plus ", plain + "reduction=avg region=long model=cheap_passes"},
        {" as number ", "operator=unpool region=long model=few_taps"},
        {" chunks"},
        {" transposed"},
        {", strip "},
        {"as folded"},
        {"copied in:", "input_holder=buffer buffers=copied input_view=plain"},
        {"copied in and out:", "output_holder=dense buffers=copied output_view=crop"},
        {"readonly buffer", "input_holder=buffer buffers=bound input_view=plain", true},
        {"writeonly buffer", "output_holder=buffer buffers=bound output_view=plain", true},
        {"atomicOr", "output_holder=dense buffers=bound output=u8", true},
        {"image3D", "output_holder=volume dispatch=compute output_view=plain", true},
        {"glsl/words.", "input_holder=buffer buffers=bound input_view=plain", true},
        {"accumulators/ordered", "indices=yes region=window missing=none"},
        {"accumulators/wide.", plain + "reduction=sum region=whole input=u16 model=few_taps"},
        {"accumulators/scaled", "reduction=lp"},
        {"accumulators/byte_moments", plain + "reduction=var region=whole input=u8"},
        {"accumulators/byte_powers", plain + "reduction=var region=window input=u8"},
        {"accumulators/wide_digits", "reduction=median region=whole channels=one"},
        {"accumulators/soft_centroid", "operator=locate input=f32"},
        {"accumulators/team_counters", teams + "operator=histogram region=whole channels=one",
         true},
        {"scripts/sort_entries", teams + "operator=peaks", true},
        {"glsl/team.", teams + "operator=peaks", true},
        {"add_chunks", "operator=warp weight=cubic model=few_taps"},
        {"join_lanes", "operator=concat"},
        {"join_texels", "operator=concat"},
        {"gather_elements", "operator=gather channels=one input_view=plain"},
        {"gather_columns", "operator=gather channels=many input_view=plain"},
        {"gather_texels", "operator=gather"},
        {"list_elements", "operator=peaks"},
        {"open_tiles", "operator=peaks channels=many"},
        {"glsl/host_order", "operator=peaks"},
        {"write_bytes", "output_holder=bytes"},
    };
}

std::vector<Technique> all_techniques() {
    auto techniques = named_techniques();
    // What these two do depends on three choices at once, which pairs alone may not bring together.
    for (const std::string border : {"none", "edge", "reflect", "symmetric", "wrap", "constant"}) {
        techniques.push_back({"weighted, edges apart",
                              "region=long weight=sigma model=desktop bias=0",
                              false,
                              {"border=" + border}});
    }
    for (const std::string dtype : {"f32", "f16", "u8", "i16"}) {
        for (const auto* late : {"(sorted)", "(digits)"}) {
            techniques.push_back(
                {late,
                 "reduction=median region=window|long missing=mask",
                 false,
                 {"input=" + dtype, "second=u8", "output=default", "conversion=none"}});
        }
    }
    // These are for the vertex stage, for the probe, for downloads, for sizes past 2^16, and for
    // YUV outputs.
    const std::set<std::string_view> elsewhere{"triangle.glsl", "probe_blends.glsl",
                                               "scripts/pack_bytes.glsl", "products/long.glsl",
                                               "scripts/write_yuv.glsl"};
    for (const auto& file : glsl_files) {
        const auto path = "glsl/" + std::string(file.name);
        const auto is_listed = [&](const Technique& it) {
            return path.find(it.shown) != std::string::npos;
        };
        if (!elsewhere.contains(file.name) &&
            std::none_of(techniques.begin(), techniques.end(), is_listed)) {
            techniques.push_back({path});
        }
    }
    return techniques;
}

/// With no pool, every texture is a new one, and so full of junk.
std::array<Backend, 2> backends_without_pool(BackendOptions options) {
    options.pool_budget = 0;
    auto small = options;
    small.max_texture_size = 64;
    return {headless(options), headless(small)};
}

class Pairwise {
protected:
    /// Gives what `explain` says of the call. One that fails does not hide the others.
    std::string check(const Mix& mix) {
        std::string explained;
        try {
            check(mix, explained);
        } catch (const Catch::TestFailureException&) {
            FAIL_CHECK("that was "
                       << text_of(mix) << '\n'
                       << explained.substr(0, std::min<std::size_t>(explained.find("\n\n"), 4000)));
        }
        return explained;
    }

    bool has_teams() const {
        const auto& driver = both_[0].info();
        return driver.compute && driver.f32_targets && driver.max_texture_size >= 16384;
    }

private:
    void check(const Mix& mix, std::string& explained) {
        auto& backend = both_.at(mix.at("storage") == "folded" ? 1 : 0);
        const auto scope = must(backend.scope());
        set_cost_model(backend, model_of(mix, backend.info()));
        set_blends(backend, mix.at("blends") != "none", mix.at("blends") == "exact");
        let_tensors_choose_compute(backend, mix.at("buffers") == "bound");
        // Its own seed keeps a call the same when those before it change.
        auto random = seeded(std::hash<std::string>()(text_of(mix)) + calls_[text_of(mix)]++);
        const auto call = any_call(backend, random, mix);

        auto recorder = must(backend.record());
        std::vector<NamedTensor> outputs;
        for (const auto& result : call.make()) {
            outputs.push_back({std::to_string(outputs.size()), result});
        }
        auto pipeline = must(recorder.finish({.outputs = outputs}));
        std::vector<Embedded> places;
        Bindings bindings;
        for (const auto& [name, like] : outputs) {
            places.emplace_back(backend, random, random.values(like.shape(), like.dtype()),
                                mix.at("output_view"), Embedded::Use::write,
                                mix.at("output_holder"));
            bindings.named[name] = places.back().tensor;
        }
        must(pipeline.setup(bindings));
        must(pipeline.run());

        explained = pipeline.explain_glsl();
        std::vector<Values> results;
        results.reserve(places.size());
        for (auto& place : places) {
            results.push_back(place.written(backend));
        }
        call.check(results);
    }

    std::array<Backend, 2> both_ = backends_without_pool(options_with_exact_blends());
    std::map<std::string, std::size_t> calls_;
};

std::vector<Mix> covering_mixes() {
    auto random = seeded(200);
    return calls_and_plans().rows(random);
}

} // namespace

TEST_CASE("the mixes hold every pair of choices that any valid call has") {
    std::set<std::string> met;
    for (const auto& mix : covering_mixes()) {
        met.merge(pairs_in(mix));
    }
    auto random = seeded(201);
    std::set<std::string> missed;
    for (int draw = 0; draw < 1000; ++draw) {
        for (const auto& pair : pairs_in(calls_and_plans().any_with("", random))) {
            if (!met.contains(pair)) {
                missed.insert(pair);
            }
        }
    }
    CAPTURE(missed);
    CHECK(missed.empty());
    CHECK(met.contains("reduction=median second=u8"));
    CHECK_FALSE(met.contains("reduction=avg region=disk"));
}

TEST_CASE_METHOD(Pairwise,
                 "every pair of choices agrees with the reference, and every technique is taken") {
    auto untaken = all_techniques();
    const auto take = [&](const Mix& mix) {
        const auto explained = check(mix);
        std::erase_if(untaken, [&](const Technique& it) {
            const auto is_in_mix = [&](const auto& level) { return has_word(text_of(mix), level); };
            return (explained.find(it.shown) != std::string::npos &&
                    std::all_of(it.with.begin(), it.with.end(), is_in_mix)) ||
                   (it.needs_es31 && !has_teams());
        });
    };
    for (const auto& mix : covering_mixes()) {
        take(mix);
    }
    auto random = seeded(202);
    for (int attempts = 0; !untaken.empty() && attempts < 100; ++attempts) {
        auto conditions = untaken.front().likely_under;
        for (const auto& level : untaken.front().with) {
            conditions += " " + level;
        }
        take(calls_and_plans().any_with(conditions, random));
    }
    for (const auto& technique : untaken) {
        FAIL_CHECK("never taken: " << technique.shown);
    }
}
