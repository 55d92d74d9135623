#include "cli/flags/arguments.hpp"

#include "cli/files/failure.hpp"
#include "cli/files/print.hpp"
#include "cli/flags/flags.hpp"
#include "cli/flags/help.hpp"

#include <fragpool/diagnostics.hpp>

#include <sstream>

namespace cli {
namespace {

using namespace fragpool;
using Command = Arguments::Command;

void add_repeated(CLI::App& app, const std::string& flag, const std::string& notation,
                  const std::string& help, const std::function<void(std::string)>& take) {
    app.add_option(flag, help)->each(take)->take_all()->type_name(notation);
}

CLI::Option* add_file(CLI::App& app, const std::string& flag, std::string& target,
                      const std::string& help) {
    const auto is_named = [](const std::string& name) {
        return name.empty() ? "the file's name is empty" : "";
    };
    return app.add_option(flag, target, help)->type_name("FILE")->check(is_named);
}

int parse_repeat(const std::string& text) {
    const int runs = parse_whole("--repeat", text);
    if (runs < 1 || runs > 1'000'000) {
        throw BadInput("--repeat " + text + " is out of range: it must be 1 to 1000000");
    }
    return runs;
}

/// `NAME` or `NAME:DTYPE`.
ProgramOptions::Output parse_output(const std::string& text) {
    const auto colon = text.find(':');
    if (colon == std::string::npos) {
        return {text};
    }
    const auto& dtypes = enumeration<DType>.names;
    const auto* dtype = std::find(dtypes.begin(), dtypes.end(), text.substr(colon + 1));
    if (dtype == dtypes.end() || dtype->empty()) {
        throw BadInput("--out '" + text + "' ends in no dtype");
    }
    return {text.substr(0, colon), static_cast<DType>(dtype - dtypes.begin())};
}

CLI::App& add_command(CLI::App& app, Arguments& arguments, Command command, const std::string& name,
                      const std::string& help) {
    auto& sub = *app.add_subcommand(name, help);
    sub.preparse_callback([&arguments, command](std::size_t) { arguments.command = command; });
    if (command != Command::info && command != Command::program) {
        add_file(sub, "input", arguments.input, "A .npy, PNG or JPEG file")->required();
        add_file(sub, "-o,--output", arguments.output,
                 "A .npy, PNG or JPEG file; else it is printed");
    }
    if (command != Command::info) {
        add_flag(sub, "--layout", arguments.layout,
                 "Of every file; by rank, w, hw, hwc, nhwc or ndhwc");
        add_choice(
            sub, "--palette", {"Palette", "", {"colours", "indices"}},
            [&](int number) { arguments.palette = static_cast<Palette>(number); },
            "How a PNG with a palette is read");
        add_flag(sub, "--narrow", arguments.narrow,
                 "Compute wide numbers as f32, whatever that loses");
        sub.add_option("--repeat", "Time this many runs and print the median")
            ->each([&](const std::string& text) { arguments.repeat = parse_repeat(text); })
            ->type_name("N");
        add_flag(sub, "--tune", arguments.tune, "First time a few plans, and take the fastest");
        sub.add_flag("--explain{passes}")
            ->description("Print the passes; --explain=glsl adds their GLSL")
            ->check(CLI::IsMember({"passes", "glsl"}).description(""))
            ->each([&](const std::string& text) {
                arguments.explain =
                    text == "glsl" ? Arguments::Explain::glsl : Arguments::Explain::passes;
            });
    }
    add_flag(sub, "--max-texture-size", arguments.backend.max_texture_size,
             "Lower the driver's limit (64 at least)");
    add_choice(
        sub, "--dispatch", {"Dispatch", "", {"auto", "fragment", "compute"}},
        [&](int number) { arguments.backend.dispatch = static_cast<Dispatch>(number); },
        "Defaults to auto; compute needs OpenGL ES 3.1");
    add_repeated(sub, "--quirk", "NAME=on|off", "Force a driver workaround; may be repeated",
                 [&](const std::string& text) {
                     const auto [quirk, in_force] = parse_switch("--quirk", text);
                     arguments.backend.quirks[quirk] = in_force;
                 });
    return sub;
}

void add_uniforms(CLI::App& app, std::vector<ProgramOptions::Uniform>& uniforms) {
    add_repeated(
        app, "--uniform", "TYPE:NAME=VALUES", "Such as vec2:gain=0.5,2; may be repeated",
        [&](const std::string& text) { uniforms.push_back(parse_uniform("--uniform", text)); });
}

void add_views(CLI::App& app, Arguments::Views& views) {
    auto* yuv = add_flag(app, "--yuv", views.yuv, "The input is such a frame, and is seen as RGB");
    add_flag(app, "--raw", views.raw, "The file is that frame's bytes, with no header")
        ->type_name("H,W")
        ->needs(yuv);
    add_flag(app, "--yuv-matrix", views.colours.matrix, "Defaults to bt601");
    add_flag(app, "--yuv-range", views.colours.range, "Defaults to limited");
    add_flag(app, "--turn", views.turn, "The input, by 90, 180 or 270 degrees clockwise");
    add_flag(app, "--mirror", views.mirror, "Then swap its left and right");
    add_flag(app, "--flip", views.flip, "Then swap its top and bottom");
    app.add_option("--crop", "Then only this part of it, the ends excluded")
        ->each([&](const std::string& text) { views.crop = parse_ranges("--crop", text); })
        ->type_name("Y0:Y1,X0:X1");
    app.add_option("--channels", "Then only up to four channels, or a range without its end")
        ->each(
            [&](const std::string& text) { views.channels = parse_channels("--channels", text); })
        ->type_name("2,1,0|A:B");
}

void add_out_layout(CLI::App& app, Arguments& arguments) {
    add_flag(app, "--out-layout", arguments.out_layout, "The same axes in another order, for -o");
}

void add_out_yuv(CLI::App& app, Arguments& arguments) {
    add_choice(
        app, "--out-yuv", {"YuvFormat", "", {"nv12", "nv21", "i420", "yv12"}},
        [&](int number) { arguments.out_yuv = static_cast<YuvFormat>(number); },
        "The result is such a frame, as u8 [H*3/2,W]")
        ->excludes("--out-layout");
}

void add_boxes(CLI::App& app, Arguments& arguments) {
    add_file(app, "--boxes", arguments.boxes,
             "[K,4] as x1,y1,x2,y2, or [K,5] with the image first");
}

void add_filter(CLI::App& app, auto& options) {
    const auto assign = [&](const std::string& text) {
        const auto filter = PoolOptions::filter(parse_sizes("--filter", text));
        options.window = filter.window;
        options.stride = filter.stride;
        options.pad = filter.pad;
    };
    app.add_option_function<std::string>("--filter", assign,
                                         "Short for --window K --stride 1 --pad same")
        ->type_name("K")
        ->excludes("--window", "--stride", "--pad");
}

CLI::Option* add_no_alpha(CLI::App& app, Arguments& arguments) {
    return add_flag(app, "--no-alpha", arguments.no_alpha,
                    "A picture's alpha is one more number, and weighs nothing");
}

void add_weighting(CLI::App& app, Arguments& arguments) {
    const auto choosing = [&](Weighting weighting) {
        return [&, weighting](const std::string&) { arguments.options.weighting = weighting; };
    };
    add_file(app, "--mask", arguments.mask, "Leave out elements where this is 0")
        ->each(choosing(Weighting::mask));
    add_file(app, "--weights", arguments.mask, "For avg, rms, var and std")
        ->each(choosing(Weighting::weights))
        ->excludes("--mask");
    app.add_flag_callback(
           "--alpha", [&] { arguments.options.weighting = Weighting::alpha; },
           "avg weighs the other channels by the last")
        ->excludes("--mask", "--weights");
    add_no_alpha(app, arguments)->excludes("--alpha");
}

void add_pool(CLI::App& app, Arguments& arguments, Reduction reduction) {
    const std::string name(name_of(reduction));
    auto& sub = add_command(app, arguments, Command::pool, name, "Pool with " + name);
    sub.final_callback([&arguments, reduction] { arguments.reduction = reduction; });
    auto& options = arguments.options;
    add_flags(sub, options);
    add_filter(sub, options);
    add_views(sub, arguments.views);
    add_boxes(sub, arguments);
    add_out_layout(sub, arguments);
    add_weighting(sub, arguments);
    add_file(sub, "--glsl", arguments.glsl, "The four functions of custom");
    add_uniforms(sub, options.uniforms);
    add_file(sub, "--indices", arguments.indices, "max and min also write these");
    add_flag(sub, "--index", options.indices, "How indices count; defaults to plane")
        ->needs("--indices");
    add_file(sub, "--grad", arguments.grad,
             "The output's gradient: avg, max and min then write the input's gradient");
}

void add_unpool(CLI::App& app, Arguments& arguments) {
    auto& sub = add_command(app, arguments, Command::unpool, "unpool",
                            "Put a max pool's values back where they came from");
    add_file(sub, "--at", arguments.at, "The pool's indices, as .npy")->required();
    add_flags(sub, arguments.unpool);
    add_flag(sub, "--index", arguments.unpool.indices, "How indices count; defaults to plane");
}

void add_peaks(CLI::App& app, Arguments& arguments) {
    auto& sub =
        add_command(app, arguments, Command::peaks, "peaks", "Find the highest local maxima");
    add_flags(sub, arguments.peaks);
    sub.get_option("--top")->required();
    add_views(sub, arguments.views);
    add_file(sub, "--indices", arguments.indices, "Where to write the indices");
    add_file(sub, "--points", arguments.points, "Where to write x,y between pixels, for 2D input");
}

void add_warp(CLI::App& app, Arguments& arguments) {
    auto& sub =
        add_command(app, arguments, Command::warp, "warp", "Resize, letterbox, or cut out rects");
    add_flags(sub, arguments.warp);
    add_file(sub, "--rects", arguments.rects,
             "[K,5] as centre x, centre y, width, height and angle");
    add_file(sub, "--boxes", arguments.boxes, "Instead: [K,4] as x1,y1,x2,y2");
    add_file(sub, "--matrices", arguments.matrices,
             "Instead: [K,2,3] or [K,3,3], from fractions of the result to pixels");
    add_no_alpha(sub, arguments)->excludes("--alpha");
    add_views(sub, arguments.views);
    add_out_layout(sub, arguments);
    add_out_yuv(sub, arguments);
}

template <class Options>
CLI::App& add_answer(CLI::App& app, Arguments& arguments, Command command, const std::string& name,
                     const std::string& help, Options& options) {
    auto& sub = add_command(app, arguments, command, name, help);
    add_flags(sub, options);
    if constexpr (requires { options.mask; }) {
        add_boxes(sub, arguments);
        add_file(sub, "--mask", arguments.mask, "Leave out elements where this is 0");
    }
    add_views(sub, arguments.views);
    return sub;
}

void add_answers(CLI::App& app, Arguments& arguments) {
    auto& summary = add_answer(app, arguments, Command::summary, "summary",
                               "Several statistics from one read", arguments.summary);
    add_filter(summary, arguments.summary);
    add_no_alpha(summary, arguments);
    add_answer(app, arguments, Command::histogram, "histogram",
               "Count each channel's elements into bins", arguments.histogram)
        .get_option("--range")
        ->each([](const std::string& text) { check_whole_bounds("--range", text); });
    add_answer(app, arguments, Command::locate, "locate",
               "Find each channel's or label's count, centre and box", arguments.locate);
    auto& detect = add_answer(app, arguments, Command::detect, "detect",
                              "Keep the best boxes; the channels after the first four are scores",
                              arguments.detect);
    detect.get_option("--top")->required();
    add_file(detect, "--indices", arguments.indices, "Where to write their anchors");
    add_flag(detect, "--extras", arguments.extras,
             "So many last channels are no scores, and follow the class in the result");
}

void add_moves(CLI::App& app, Arguments& arguments) {
    auto& convert = add_command(app, arguments, Command::convert, "convert",
                                "Scale, clamp, change the dtype, or just take a view");
    add_flags(convert, arguments.convert);
    add_views(convert, arguments.views);
    add_out_layout(convert, arguments);
    add_out_yuv(convert, arguments);

    auto& gather = add_command(app, arguments, Command::gather, "gather",
                               "Look indices up in a table, which is the input");
    add_file(gather, "--at", arguments.at, "The indices, as integers or as a PNG with a palette")
        ->required();
    add_flags(gather, arguments.gather);
    add_views(gather, arguments.views);
    add_out_layout(gather, arguments);

    auto& concat = add_command(app, arguments, Command::concat, "concat",
                               "Join two to eight inputs along an axis");
    concat.add_option("more", arguments.further_inputs, "The others")
        ->type_name("FILE")
        ->required();
    add_flags(concat, arguments.concat);
    add_out_layout(concat, arguments);
}

void add_program(CLI::App& app, Arguments& arguments) {
    auto& sub = add_command(app, arguments, Command::program, "program", "Run your own GLSL");
    auto& program = arguments.program;
    // Returns what stands before the file.
    const auto take_file = [&arguments](const std::string& text) {
        const auto equals = std::min(text.find('='), text.size());
        arguments.files[text.substr(0, std::min(equals, text.find(':')))] =
            text.substr(std::min(equals + 1, text.size()));
        return text.substr(0, equals);
    };
    add_file(sub, "body", arguments.glsl, "GLSL ES 3.00 that defines void kernel()")->required();
    add_repeated(sub, "--in", "NAME=FILE", "An input; may be repeated",
                 [&program, take_file](const std::string& text) {
                     program.inputs.push_back(take_file(text));
                 });
    add_repeated(sub, "--out", "NAME[:DTYPE][=FILE]",
                 "An output, printed if it has no file; may be repeated",
                 [&program, take_file](const std::string& text) {
                     program.outputs.push_back(parse_output(take_file(text)));
                 });
    add_uniforms(sub, program.uniforms);
    add_flag(sub, "--shape", arguments.shape, "Of the outputs; defaults to the first input's");
}

} // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
    Arguments arguments;
    CLI::App app("Pools tensors and images on an OpenGL ES 3.0 GPU.", "fragpool");
    app.set_version_flag("--version", "fragpool " + std::string(version()));
    app.require_subcommand(1);
    for (int number = 0; !enumeration<Reduction>[number].empty(); ++number) {
        add_pool(app, arguments, static_cast<Reduction>(number));
    }
    add_unpool(app, arguments);
    add_peaks(app, arguments);
    add_warp(app, arguments);
    add_answers(app, arguments);
    add_moves(app, arguments);
    add_program(app, arguments);
    add_command(app, arguments, Command::info, "info", "Describe and test the GPU's driver");
    arrange_help(app);

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& help) {
        std::ostringstream text;
        app.exit(help, text);
        print(text.str());
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        const bool no_command = app.get_subcommands().empty() && argc > 1;
        throw BadInput(
            (no_command ? "'" + std::string(argv[1]) + "' is not a command" : error.what()) +
            " (see --help)");
    }
    if (!arguments.views.yuv && !arguments.out_yuv) {
        for (const auto* flag : {"--yuv-matrix", "--yuv-range"}) {
            if (const auto* option = app.get_subcommands().front()->get_option_no_throw(flag);
                option != nullptr && option->count() > 0) {
                throw BadInput(std::string(flag) + " requires --yuv or --out-yuv (see --help)");
            }
        }
    }
    if (arguments.command == Command::pool && !arguments.indices.empty()) {
        arguments.options.indices = arguments.options.indices.value_or(IndexKind::plane);
    }
    arguments.palette = arguments.locate.labels ? Palette::labels : arguments.palette;
    arguments.peaks.points = !arguments.points.empty();
    return arguments;
}

} // namespace cli
