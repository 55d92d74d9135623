#include "core/request/given.hpp"
#include "core/spelling.hpp"
#include "plan/operators/planner.hpp"
#include "plan/rewrite/place.hpp"
#include "shader/kernels/generator.hpp"
#include "support/catch.hpp"

#include <fragpool/diagnostics.hpp>

#include <memory>

using namespace fragpool;
using namespace test;

namespace {

/// All that a plan would hand to a driver.
struct Effect {
    std::vector<TensorType> tensors;
    std::vector<std::string> programs;
    std::vector<Uniform> uniforms;

    bool operator==(const Effect&) const = default;
};

/// Nothing if the request is refused.
std::optional<Effect> effect_of(const Request& request, const Shape& shape) {
    const auto plan = check(request).and_then([&] {
        return plan::make_plan(request, {{shape, DType::u8}}, {});
    });
    if (!plan) {
        return std::nullopt;
    }
    Capabilities driver;
    driver.max_texture_size = 4096;
    driver.max_layers = 256;
    const auto storages = must(plan::choose_storages(*plan, driver));
    Effect effect{{plan->slots.begin(), plan->slots.end()}, {}, {}};
    for (const auto& pass : plan->passes) {
        const shader::Draw draw{pass, storages};
        const auto program = shader::generate(shader::key_of(draw, pass.dispatch, {}, true));
        effect.programs.push_back(program.source.text);
        for (const auto& parameter : program.parameters) {
            effect.uniforms.push_back(parameter(draw));
        }
    }
    return effect;
}

constexpr const char* summing =
    "vec4 neutral() { return vec4(0); } vec4 load(vec4 x) { return gain * x; }"
    "vec4 combine(vec4 a, vec4 b) { return a + b; } vec4 finish(vec4 s, vec4 n) { return s; }";

/// A few values of any field's type, so that a new option is tried without a word here.
template <class Field>
std::vector<Field> samples_of() {
    if constexpr (requires { Field{}.has_value(); }) {
        const auto held = samples_of<std::remove_cvref_t<decltype(*Field{})>>();
        return {held.begin(), held.end()};
    } else if constexpr (std::is_enum_v<Field>) {
        return {Field{0}, Field{1}, Field{2}};
    } else if constexpr (std::is_same_v<Field, bool>) {
        return {true};
    } else if constexpr (std::is_same_v<Field, Tensor>) {
        return {}; // They are ports, which the tests on the GPU bind.
    } else if constexpr (std::is_same_v<Field, std::vector<Reals>>) {
        return {Field{{1, 2, 1}}};
    } else if constexpr (std::is_same_v<Field, std::vector<Reduction>>) {
        return {Field{Reduction::rms, Reduction::count}};
    } else if constexpr (std::is_same_v<Field, Padding>) {
        return {Padding(1)};
    } else if constexpr (std::is_same_v<Field, Clamp>) {
        return {Clamp{1, 2}};
    } else if constexpr (std::is_same_v<Field, std::string>) {
        return {std::string(summing) + " float unused;"};
    } else if constexpr (std::is_same_v<Field, std::vector<ProgramOptions::Uniform>>) {
        return {Field{{"gain", UniformType::float1, 2.0F}}};
    } else {
        return {Field(2), Field(3), Field(9)};
    }
}

/// The options that are accepted beside one of `bases`, and change nothing beside any.
template <class Options>
std::string ignored_options(const std::vector<Options>& bases, const Shape& shape,
                            const std::function<Request(const Options&)>& request_of) {
    std::vector<std::optional<Effect>> before;
    before.reserve(bases.size());
    for (const auto& base : bases) {
        before.push_back(effect_of(request_of(base), shape));
    }
    REQUIRE(before.front().has_value());
    std::string ignored;
    for_each_option<Options>([&](auto field, auto /*in_c*/, const Option& option) {
        using Field = std::remove_cvref_t<decltype(Options{}.*field)>;
        bool is_accepted = false;
        for (std::size_t i = 0; i < bases.size(); ++i) {
            for (const auto& sample : samples_of<Field>()) {
                auto options = bases[i];
                options.*field = sample;
                const auto after = effect_of(request_of(options), shape);
                if (after && after != before[i]) {
                    return;
                }
                is_accepted |= after && Given(options).find(option.name)->is_set;
            }
        }
        ignored += is_accepted ? std::string(option.name) + " " : "";
    });
    return ignored;
}

std::vector<PoolOptions> bases_for(Reduction reduction) {
    std::vector<PoolOptions> bases{{.window = 3, .stride = 2, .pad = 1},
                                   {.window = 5},
                                   {.window = 3, .pad = 1, .border = Border::constant},
                                   {},
                                   {.size = 2, .boxes = 1, .skip = 0},
                                   {.size = 5, .sampling = Sampling::bilinear},
                                   {.window = 2, .indices = IndexKind::plane}};
    for (auto& base : bases) {
        base.percent = reduction == Reduction::percentile ? std::optional(60.0) : std::nullopt;
        if (reduction == Reduction::custom) {
            base.glsl = summing;
            base.uniforms = {{"gain", UniformType::float1, 1.0F}};
        }
    }
    return bases;
}

struct Anything {
    template <class Field>
    operator Field() const&& {
        return Field{};
    }
};

template <class Options>
constexpr std::size_t count_fields(auto... fields) {
    if constexpr (requires { Options{std::move(fields)..., {}}; }) {
        return count_fields<Options>(fields..., Anything{});
    } else {
        return sizeof...(fields);
    }
}

template <class Options>
void check_rows() {
    std::vector<Option> rows;
    for_each_option<Options>([&](auto, auto, const Option& row) { rows.push_back(row); });
    CHECK(rows.size() == count_fields<Options>());
    for (const auto& row : rows) {
        CAPTURE(row.name);
        const auto named = std::count_if(rows.begin(), rows.end(), [&](const Option& other) {
            return has_word(row.excludes, other.name) || row.needs == other.name;
        });
        CHECK(named == std::count(row.excludes.begin(), row.excludes.end(), ' ') +
                           (row.excludes.empty() ? 0 : 1) + (row.needs.empty() ? 0 : 1));
    }
}

} // namespace

TEST_CASE("each field has a row, and the rows name only each other") {
    check_rows<PoolOptions>();
    check_rows<UnpoolOptions>();
    check_rows<PeakOptions>();
    check_rows<MapOptions>();
    check_rows<WarpOptions>();
    check_rows<YuvOptions>();
    check_rows<SummaryOptions>();
    check_rows<HistogramOptions>();
    check_rows<LocateOptions>();
    check_rows<DetectOptions>();
    check_rows<ConvertOptions>();
    check_rows<GatherOptions>();
    check_rows<ConcatOptions>();
}

TEST_CASE("every operator acts on every option, or refuses it") {
    const Shape shape{1, 12, 12, 4};
    for (int number = 0; !enumeration<Reduction>[number].empty(); ++number) {
        const auto reduction = static_cast<Reduction>(number);
        CAPTURE(name_of(reduction));
        // Where nothing takes part, a count is 0 by definition.
        CHECK(ignored_options<PoolOptions>(bases_for(reduction), shape, [&](const auto& options) {
                  return PoolRequest{reduction, options};
              }) == (reduction == Reduction::count ? "empty " : ""));
    }
    for (const auto reduction : {Reduction::avg, Reduction::max, Reduction::min}) {
        CHECK(ignored_options<PoolOptions>(bases_for(reduction), shape, [&](const auto& options) {
                  return GradientRequest{reduction, options};
              }).empty());
    }
    const MapOptions with_gain{{{"gain", UniformType::float1, 1.0F}}};
    CHECK(ignored_options<MapOptions>({with_gain}, shape, [](const auto& options) {
              return MapRequest{{"x"}, "gain * x", options};
          }).empty());
    const auto itself = [](const auto& options) { return Request(options); };
    CHECK(ignored_options<WarpOptions>({{.size = {5, 7}, .fit = Fit::contain}}, shape, itself)
              .empty());
    const std::vector of{Reduction::min, Reduction::avg};
    CHECK(ignored_options<SummaryOptions>(
              {{.of = of, .window = 3, .stride = 2, .pad = 1},
               {.of = of, .window = 5, .skip = 0},
               {.of = of, .window = 3, .pad = 1, .border = Border::constant},
               {.of = of}},
              shape, itself)
              .empty());
    CHECK(ignored_options<HistogramOptions>({{.size = 2}, {}}, shape, itself).empty());

    CHECK(ignored_options<LocateOptions>({{}}, shape, itself).empty());
    CHECK(ignored_options<DetectOptions>({{}, {.threshold = 0.25F}}, {Layout::nwc, {1, 20, 4}},
                                         itself)
              .empty());
    CHECK(ignored_options<ConvertOptions>({{}}, shape, itself).empty());
    CHECK(ignored_options<PeakOptions>({{.window = 3}}, shape, itself).empty());
    CHECK(ignored_options<UnpoolOptions>({{.window = 4, .size = 9}, {.window = 4, .size = 6}},
                                         {1, 2, 2, 4}, itself)
              .empty());
}

TEST_CASE("an error spells options as its caller does") {
    const PoolRequest request{Reduction::avg,
                              {.window = 2, .count_pad = true, .border = Border::wrap}};
    CHECK(check(request).error().message == ".count_pad conflicts with .border Border::wrap");
    static constexpr Spelling other{
        .option = [](std::string_view name) { return fmt::format("<{}>", name); },
        .choice = [](std::string_view option, const Enumeration& choices,
                     int chosen) { return spell(option, choices[chosen]); }};
    const auto* cpp = std::exchange(callers_spelling(), &other);
    const auto checked = check(request);
    callers_spelling() = cpp;
    CHECK(checked.error().message == "<count_pad> conflicts with <border> wrap");
}

TEST_CASE("results chain as std::expected does") {
    const auto halve = [](int n) {
        return n % 2 == 0 ? Result<int>(n / 2) : Error{ErrorCode::invalid_argument, "odd"};
    };
    const auto as_text = [](int n) { return std::to_string(n); };
    CHECK(halve(12).and_then(halve).transform(as_text).value() == "3");
    CHECK(halve(6).and_then(halve).and_then(halve).transform(as_text).error().message == "odd");
    CHECK(halve(2).transform([](int) {}).and_then([&] { return halve(8); }).value() == 4);
    const auto moved = Result<void>()
                           .transform([] { return std::make_unique<int>(7); })
                           .transform([](std::unique_ptr<int> n) { return *n; });
    CHECK(moved.value() == 7);
}

TEST_CASE("the headers and the library have one version") {
    CHECK(version() == fmt::format("{}.{}.{}", FRAGPOOL_VERSION_MAJOR, FRAGPOOL_VERSION_MINOR,
                                   FRAGPOOL_VERSION_PATCH));
}
