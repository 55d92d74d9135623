#include "arguments.hpp"

#include "failure.hpp"
#include "option_values.hpp"
#include "print.hpp"

#include <CLI/CLI.hpp>

#include <map>
#include <sstream>

namespace demo {
namespace {

using namespace fragpool;
using Command = Arguments::Command;

constexpr const char* examples = R"(Examples:
  fragpool avg photo.jpg --window 8 -o small.png
  fragpool max mask.png --window 11 --stride 1 --pad same -o grown.png
  fragpool max x.npy --layout nchw --window 3 --stride 2 --pad 1 -o y.npy --indices i.npy
  fragpool unpool y.npy --at i.npy --size 56,56 --layout nchw --window 3 --stride 2 --pad 1 -o z.npy
  fragpool avg x.npy --global --explain --repeat 100
  fragpool peaks heat.npy --window 3 --top 10 --threshold 0.5

'fragpool max --help' lists a command's options.)";

template <class Enum>
using Names = std::map<std::string, Enum>;

template <class Enum>
Names<Enum> library_names() {
    Names<Enum> names;
    for (int value = 0; !name_of(static_cast<Enum>(value)).empty(); ++value) {
        names.emplace(name_of(static_cast<Enum>(value)), static_cast<Enum>(value));
    }
    return names;
}

template <class Target, class Enum>
CLI::Option* add_choice(CLI::App& app, const std::string& flag, Target& target,
                        const Names<Enum>& names, const std::string& help) {
    const auto assign = [&target, names](const std::string& name) { target = names.at(name); };
    std::string choices;
    for (const auto& choice : names) {
        choices.append(choices.empty() ? "" : "|").append(choice.first);
    }
    return app.add_option_function<std::string>(flag, assign, help)
        ->check(CLI::IsMember(names).description(""))
        ->type_name(choices);
}

template <class Target, class Value>
CLI::Option* add_parsed(CLI::App& app, const std::string& flag, Target& target,
                        Value (*parse)(const std::string&, const std::string&),
                        const std::string& notation, const std::string& help) {
    const auto assign = [&target, parse, flag](const std::string& text) {
        target = parse(flag, text);
    };
    return app.add_option_function<std::string>(flag, assign, help)->type_name(notation);
}

CLI::Option* add_file(CLI::App& app, const std::string& flag, std::string& target,
                      const std::string& help) {
    const auto is_named = [](const std::string& name) {
        return name.empty() ? "the file's name is empty" : "";
    };
    return app.add_option(flag, target, help)->type_name("FILE")->check(is_named);
}

int parse_repeat(const std::string& flag, const std::string& text) {
    const int runs = parse_whole(flag, text);
    if (runs < 1 || runs > 1'000'000) {
        throw BadInput(flag + " " + text + " is out of range: it must be 1 to 1000000");
    }
    return runs;
}

/// `NAME` or `NAME:DTYPE`.
ProgramOptions::Output parse_output(const std::string& text) {
    const auto colon = text.find(':');
    if (colon == std::string::npos) {
        return {text};
    }
    const auto dtypes = library_names<DType>();
    if (!dtypes.contains(text.substr(colon + 1))) {
        throw BadInput("--out '" + text + "' ends in no dtype");
    }
    return {text.substr(0, colon), dtypes.at(text.substr(colon + 1))};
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
        add_choice(sub, "--layout", arguments.layout, library_names<Layout>(),
                   "Of every file; by rank, w, hw, hwc, nhwc or ndhwc");
        add_choice(sub, "--palette", arguments.palette,
                   Names<Palette>{{"colours", Palette::colours}, {"indices", Palette::indices}},
                   "How a PNG with a palette is read");
        sub.add_flag("--narrow", arguments.narrow,
                     "Compute wide numbers as f32, whatever that loses");
        add_parsed(sub, "--repeat", arguments.repeat, parse_repeat, "N",
                   "Time this many runs and print the median");
        sub.add_flag("--explain", arguments.explain, "Print the plan, its textures and its GLSL");
    }
    add_parsed(sub, "--max-texture-size", arguments.backend.max_texture_size, parse_whole, "N",
               "Lower the driver's limit (64 at least)");
    add_choice(sub, "--dispatch", arguments.backend.dispatch,
               Names<Dispatch>{{"fragment", Dispatch::fragment}, {"compute", Dispatch::compute}},
               "compute needs OpenGL ES 3.1");
    const auto force_quirk = [&arguments](const std::string& text) {
        const auto [quirk, in_force] = parse_switch("--quirk", text);
        arguments.backend.quirks[quirk] = in_force;
    };
    sub.add_option("--quirk", "Force a driver workaround; may be repeated")
        ->each(force_quirk)
        ->take_all()
        ->type_name("NAME=on|off");
    return sub;
}

void add_window_options(CLI::App& app, PoolOptions& options) {
    add_parsed(app, "--window", options.window, parse_sizes, "K", "One size, or one per axis: 3,5");
    add_parsed(app, "--stride", options.stride, parse_sizes, "S", "Defaults to the window");
    add_parsed(app, "--dilation", options.dilation, parse_sizes, "D", "Defaults to 1");
    add_parsed(app, "--pad", options.pad, parse_padding, "PAD",
               "valid, same, same-lower, 1, per axis 1,2, or before:after 0:1,0:1");
    add_choice(app, "--round", options.round,
               Names<Rounding>{{"floor", Rounding::floor},
                               {"ceil", Rounding::ceil},
                               {"round", Rounding::round}},
               "Of the output size");
}

CLI::Option* add_index_kind(CLI::App& app, PoolOptions& options) {
    return add_choice(app, "--index", options.indices,
                      Names<IndexKind>{{"plane", IndexKind::plane},
                                       {"image", IndexKind::image},
                                       {"batch", IndexKind::batch},
                                       {"nchw", IndexKind::nchw},
                                       {"window", IndexKind::window}},
                      "How indices count; defaults to plane");
}

void add_crop(CLI::App& app, Arguments& arguments) {
    add_parsed(app, "--crop", arguments.crop, parse_ranges, "Y0:Y1,X0:X1",
               "Only this part of the input, the ends excluded");
}

void add_region_options(CLI::App& app, Arguments& arguments) {
    auto& options = arguments.options;
    add_crop(app, arguments);
    add_choice(app, "--border", options.border,
               Names<Border>{{"edge", Border::edge},
                             {"reflect", Border::reflect},
                             {"symmetric", Border::symmetric},
                             {"wrap", Border::wrap}},
               "Fill the pads, as numpy.pad does");
    app.add_flag("--disk", options.disk, "max and min take only the window's circle");
    add_file(app, "--boxes", arguments.boxes,
             "[K,4] as x1,y1,x2,y2, or [K,5] with the image first");
    add_parsed(app, "--box-scale", options.box_scale, parse_reals, "S|SY,SX",
               "Multiplies the boxes");
    add_choice(app, "--sampling", options.sampling,
               Names<Sampling>{{"cells", Sampling::cells},
                               {"rounded", Sampling::rounded},
                               {"area", Sampling::area},
                               {"bilinear", Sampling::bilinear},
                               {"bilinear-legacy", Sampling::bilinear_legacy}},
               "How a box or the input is cut into --size bins");
    add_parsed(app, "--samples", options.samples, parse_whole, "N",
               "Of a bilinear bin on each axis; 0 is about one to a pixel");
}

void add_conversion_options(CLI::App& app, PoolOptions& options) {
    add_parsed(app, "--scale", options.scale, parse_reals, "S",
               "Multiplies the result; or one per channel");
    add_parsed(app, "--offset", options.offset, parse_reals, "O",
               "Is then added; or one per channel");
    add_parsed(app, "--clamp", options.clamp, parse_clamp, "LO,HI", "Bounds on the result");
    add_choice(app, "--out-dtype", options.out_dtype, library_names<DType>(),
               "Instead of the input's");
}

void add_hole_options(CLI::App& app, Arguments& arguments) {
    auto& options = arguments.options;
    const auto choosing = [&options](Weighting weighting) {
        return [&options, weighting](const std::string&) { options.weighting = weighting; };
    };
    add_parsed(app, "--skip", options.skip, parse_double, "V", "Leave out elements equal to this");
    auto* mask = add_file(app, "--mask", arguments.mask, "Leave out elements where this is 0")
                     ->each(choosing(Weighting::mask));
    auto* weights = add_file(app, "--weights", arguments.mask, "For avg, rms, var and std")
                        ->each(choosing(Weighting::weights))
                        ->excludes(mask);
    auto* alpha = app.add_flag_callback(
                         "--alpha", [&options] { options.weighting = Weighting::alpha; },
                         "avg weighs the other channels by the last")
                      ->excludes(mask, weights);
    app.add_flag("--no-alpha", arguments.no_alpha,
                 "A picture's alpha is one more number, and weighs nothing")
        ->excludes(alpha);
    add_parsed(app, "--empty", options.empty, parse_double, "V",
               "The result where nothing takes part; defaults to --skip, else 0");
}

void add_pool(CLI::App& app, Arguments& arguments, const std::string& name, Reduction reduction) {
    auto& sub = add_command(app, arguments, Command::pool, name, "Pool with " + name);
    sub.final_callback([&arguments, reduction] { arguments.reduction = reduction; });
    auto& options = arguments.options;
    add_window_options(sub, options);
    sub.add_flag("--count-pad", options.count_pad, "avg also divides by the taps in the padding");
    sub.add_flag("--global", options.global, "Instead of a window: all of every spatial axis");
    add_parsed(sub, "--size", options.size, parse_sizes, "H,W", "Instead of a window: adaptive");
    add_parsed(sub, "--axes", options.axes, parse_sizes, "0,3", "Instead of a window: these axes");
    add_parsed(sub, "--p", options.p, parse_real, "P", "The exponent of lp; defaults to 2");
    add_region_options(sub, arguments);
    add_parsed(sub, "--percent", options.percent, parse_double, "P", "Of percentile: 0 to 100");
    add_file(sub, "--glsl", arguments.glsl, "The four functions of custom");
    add_hole_options(sub, arguments);
    add_conversion_options(sub, options);
    auto* indices = add_file(sub, "--indices", arguments.indices, "max and min also write these");
    add_index_kind(sub, options)->needs(indices);
    add_choice(sub, "--ties", options.ties,
               Names<Ties>{{"first", Ties::first}, {"last", Ties::last}},
               "Which of equal elements max and min pick");
    add_file(sub, "--grad", arguments.grad,
             "The output's gradient: avg, max and min then write the input's gradient");
}

void add_unpool(CLI::App& app, Arguments& arguments) {
    auto& sub = add_command(app, arguments, Command::unpool, "unpool",
                            "Put a max pool's values back where they came from");
    add_file(sub, "--at", arguments.at, "The pool's indices, as .npy")->required();
    add_parsed(sub, "--size", arguments.options.size, parse_sizes, "H,W", "Of the pool's input")
        ->required();
    add_window_options(sub, arguments.options);
    add_index_kind(sub, arguments.options);
}

void add_peaks(CLI::App& app, Arguments& arguments) {
    auto& sub =
        add_command(app, arguments, Command::peaks, "peaks", "Find the highest local maxima");
    auto& peaks = arguments.peaks;
    add_parsed(sub, "--window", peaks.window, parse_sizes, "K", "A peak is the maximum of this")
        ->required();
    add_parsed(sub, "--top", peaks.top, parse_whole, "K", "How many for each image, 4096 at most")
        ->required();
    add_parsed(sub, "--threshold", peaks.threshold, parse_real, "T",
               "A peak is strictly above this");
    add_crop(sub, arguments);
    sub.add_flag("--per-channel", peaks.per_channel, "The top of each channel, as [N,C,K]");
    add_choice(sub, "--plateau", peaks.plateau,
               Names<Plateau>{{"all", Plateau::all}, {"first", Plateau::first}},
               "Which elements of a flat top are peaks");
    add_file(sub, "--indices", arguments.indices, "Where to write the indices");
    add_file(sub, "--points", arguments.points, "Where to write x,y between pixels, for 2D input");
}

void add_program(CLI::App& app, Arguments& arguments) {
    auto& sub = add_command(app, arguments, Command::program, "program", "Run your own GLSL");
    auto& program = arguments.program;
    const auto repeated = [&](const std::string& flag, const std::string& notation,
                              const std::string& help,
                              const std::function<void(std::string)>& take) {
        sub.add_option(flag, help)->each(take)->take_all()->type_name(notation);
    };
    // Returns what stands before the file.
    const auto take_file = [&arguments](const std::string& text) {
        const auto equals = std::min(text.find('='), text.size());
        arguments.files[text.substr(0, std::min(equals, text.find(':')))] =
            text.substr(std::min(equals + 1, text.size()));
        return text.substr(0, equals);
    };
    add_file(sub, "body", arguments.glsl, "GLSL ES 3.00 that defines void kernel()")->required();
    repeated("--in", "NAME=FILE", "An input; may be repeated",
             [&program, take_file](const std::string& text) {
                 program.inputs.push_back(take_file(text));
             });
    repeated("--out", "NAME[:DTYPE][=FILE]",
             "An output, printed if it has no file; may be repeated",
             [&program, take_file](const std::string& text) {
                 program.outputs.push_back(parse_output(take_file(text)));
             });
    repeated("--uniform", "TYPE:NAME=VALUES", "Such as vec2:gain=0.5,2; may be repeated",
             [&program](const std::string& text) {
                 program.uniforms.push_back(parse_uniform("--uniform", text));
             });
    add_parsed(sub, "--shape", arguments.shape, parse_sizes, "H,W,C",
               "Of the outputs; defaults to the first input's");
}

} // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
    Arguments arguments;
    CLI::App app("Pools tensors and images on an OpenGL ES 3.0 GPU.", "fragpool");
    app.set_version_flag("--version", "fragpool " FRAGPOOL_VERSION);
    app.footer(examples)->require_subcommand(1);
    for (const auto& [name, reduction] : library_names<Reduction>()) {
        add_pool(app, arguments, name, reduction);
    }
    add_unpool(app, arguments);
    add_peaks(app, arguments);
    add_program(app, arguments);
    add_command(app, arguments, Command::info, "info", "Describe and test the GPU's driver");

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
    if (arguments.command == Command::pool && !arguments.indices.empty()) {
        arguments.options.indices = arguments.options.indices.value_or(IndexKind::plane);
    }
    arguments.peaks.points = !arguments.points.empty();
    return arguments;
}

} // namespace demo
