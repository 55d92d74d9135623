#include "support/faults.hpp"
#include "support/gpu.hpp"

#include <algorithm>

// The self-test, against drivers that are broken on purpose.

using namespace fragpool;
using namespace test;

namespace {

std::vector<std::string> failures_under(const BackendOptions& options) {
    std::vector<std::string> failed;
    for (const auto& check : must(headless(options).self_test())) {
        if (!check.passed) {
            failed.push_back(check.name);
        }
    }
    return failed;
}

/// When `from` becomes `to` in the programs that use `file`.
std::vector<std::string> failures_with_lossy(const std::string& file, const std::string& from,
                                             const std::string& to) {
    Spy spy;
    spy.rewrite = [&](const std::string& program) {
        const auto* sixteen_bits = "precision highp int;\n#define LOSSY(x) "
                                   "intBitsToFloat(floatBitsToInt(x) & ~0x1fff)\n";
        return program.find(file) != std::string::npos
                   ? replaced(replaced(program, from, to), "precision highp int;\n", sixteen_bits)
                   : program;
    };
    return failures_under(Spy::options());
}

} // namespace

TEST_CASE("the self-test notices 16 bits in any accumulator, and in a warp", "[heavy]") {
    const auto [file, from, to] = GENERATE(table<std::string, std::string, std::string>({
        {"plain.glsl", "{ return value; }", "{ return LOSSY(value); }"},
        {"codes.glsl", "{ return value; }", "{ return LOSSY(value); }"},
        {"scaled.glsl", "return select(largest,", "return select(LOSSY(largest),"},
        {"moments.glsl", "(other_first - first)", "(LOSSY(other_first) - LOSSY(first))"},
        {"sorted.glsl", "{ return value; }", "{ return LOSSY(value); }"},
        {"digits.glsl", "below_1 += other_1 & all_bits;",
         "below_1 = (below_1 + (other_1 & all_bits)) & 0xffff;"},
        {"wide_digits.glsl", "merged_1 += other_1 & all_bits;",
         "merged_1 = (merged_1 + (other_1 & all_bits)) & 0xffff;"},
        {"counts.glsl", "{ return in_bins; }", "{ return in_bins & 0x7fff; }"},
        {"ordered.glsl", "return pick(position,", "return pick(position & 0xffff,"},
        {"nan_aware.glsl", "select(value, magnitude", "select(LOSSY(value), magnitude"},
        {"wide.glsl", "ivec4(uvec4(low) + added)", "ivec4(uvec4(low) + added) << 16 >> 16"},
        {"indexed.glsl", "other_position, wins)", "other_position & 0xffff, wins)"},
        {"byte_powers.glsl", "(ivec4(squares) -", "(ivec4(LOSSY(squares)) -"},
        {"byte_moments.glsl", "(sum, squares, mass)", "(sum, LOSSY(squares), mass)"},
        {"accumulators/centroid.glsl", "{ return totals; }", "{ return LOSSY(totals); }"},
        {"soft_centroid.glsl", "{ return totals; }", "{ return LOSSY(totals); }"},
        {"bounds.glsl", "place = vec2(at.xy);", "place = LOSSY(vec2(at.xy));"},
        {"sampling.glsl", "clamp(place - 0.5,", "clamp(LOSSY(place) - 0.5,"},
    }));
    CAPTURE(file);
    CHECK_FALSE(failures_with_lossy(file, from, to).empty());
}

TEST_CASE("the self-test notices 16-bit coordinates in every plan that can have larger ones",
          "[heavy]") {
    const auto failed = failures_with_lossy("tap_x", "folded_texel(at.y * x_size.x + at.x,",
                                            "folded_texel(at.x & 0xffff,");
    for (const auto* plan : {"a subsample", "a direct plan", "a factored plan", "indices in a tree",
                             "adaptive bins", "a gradient", "peaks"}) {
        CAPTURE(plan);
        CHECK(std::count(failed.begin(), failed.end(), std::string("precision of ") + plan) == 1);
    }
}

TEST_CASE("the self-test notices a draw that goes wrong only when it is large", "[heavy]") {
    Spy spy;
    auto options = Spy::options();
    options.dispatch = Dispatch::fragment;
    options.max_texture_size = 4096;
    const auto fails = [&](const char* check) {
        const auto failed = failures_under(options);
        return std::count(failed.begin(), failed.end(), check) == 1;
    };
    SECTION("coordinates with the digits of an f16") {
        options.max_texture_size = GENERATE(4096, 8192);
        faults::bend_frag_coord(spy, "intBitsToFloat(floatBitsToInt(at) & ~0x1fff)");
        CHECK(fails("the widest output"));
    }
    SECTION("the first columns alone") {
        faults::crop_draws(spy, 2048, 4096);
        CHECK(fails("the widest output"));
    }
    SECTION("nothing that is both wide and high") {
        spy.rewrite = [](const std::string& program) {
            return replaced(program, "ivec2 texel = ivec2(gl_FragCoord.xy);",
                            "ivec2 texel = ivec2(gl_FragCoord.xy) * int(min(gl_FragCoord.x, "
                            "gl_FragCoord.y) < 512.0  );");
        };
        CHECK(fails("a whole frame with a border"));
    }
    SECTION("the first rows alone") {
        faults::crop_draws(spy, 4096, 256);
        CHECK(fails("the tallest output"));
    }
}

TEST_CASE("the self-test fails on Safari's compiler, unless its quirks are in force", "[heavy]") {
    const auto [quirk, play] = GENERATE(table<std::string, void (*)(Spy&)>(
        {{"interpolated-mix", faults::interpolate_mix}, {"fast-math", faults::use_fast_math}}));
    Spy spy;
    play(spy);
    auto options = Spy::options();
    for (const bool in_force : {false, true}) {
        CAPTURE(quirk, in_force);
        options.quirks[quirk] = in_force;
        CHECK(failures_under(options).empty() == in_force);
    }
}
