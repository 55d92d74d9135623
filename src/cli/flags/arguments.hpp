#pragma once

#include "cli/files/image.hpp"
#include "core/spelling.hpp"

#include <fragpool/answers.hpp>
#include <fragpool/backend_options.hpp>
#include <fragpool/moves.hpp>
#include <fragpool/options.hpp>
#include <fragpool/program.hpp>
#include <fragpool/warp.hpp>
#include <fragpool/yuv.hpp>

#include <map>
#include <optional>
#include <string>
#include <variant>

namespace cli {

/// Of options, as flags.
extern const fragpool::Spelling spelling;

struct Arguments {
    enum class Command {
        pool,
        unpool,
        peaks,
        program,
        info,
        warp,
        summary,
        histogram,
        locate,
        detect,
        convert,
        gather,
        concat
    };

    enum class Explain { passes, glsl };

    /// Of the input, in the order in which they apply.
    struct Views {
        std::optional<fragpool::YuvFormat> yuv;
        fragpool::YuvOptions colours;
        fragpool::Sizes raw;
        std::optional<int> turn;
        bool mirror = false;
        bool flip = false;
        std::vector<fragpool::Range> crop;
        std::optional<std::variant<fragpool::Sizes, fragpool::Range>> channels;
    };

    Command command = Command::info;
    fragpool::Reduction reduction{};
    fragpool::PoolOptions options;
    fragpool::UnpoolOptions unpool;
    fragpool::PeakOptions peaks;
    fragpool::WarpOptions warp;
    fragpool::SummaryOptions summary;
    fragpool::HistogramOptions histogram;
    fragpool::LocateOptions locate;
    fragpool::DetectOptions detect;
    int extras = 0; ///< How many of the input's last channels those are.
    fragpool::ConvertOptions convert;
    fragpool::GatherOptions gather;
    fragpool::ConcatOptions concat;
    fragpool::ProgramOptions program; ///< Without its body.
    fragpool::Sizes shape;
    fragpool::BackendOptions backend;
    std::optional<fragpool::Layout> layout;
    std::optional<fragpool::Layout> out_layout;
    std::optional<fragpool::YuvFormat> out_yuv;
    Views views;

    // Empty when not given.
    std::string input;
    std::vector<std::string> further_inputs;
    std::string output;
    std::string indices;
    std::string points;
    std::string at;
    std::string grad;
    std::string boxes;
    std::string rects;
    std::string matrices;
    std::string glsl;
    /// Of a program, by name.
    std::map<std::string, std::string> files;
    std::string mask; ///< Or the weights.

    Palette palette = Palette::colours;
    bool narrow = false;
    bool no_alpha = false;
    int repeat = 0;
    bool tune = false;
    std::optional<Explain> explain;

    /// Whether its operator is prepared by recording it, and in no other way.
    bool is_recorded() const { return command >= Command::warp; }
};

/// Nothing if the arguments asked for help or the version, which has then been printed.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

} // namespace cli
