#include "cli/flags/help.hpp"

#include "core/request/option_table.hpp"

#include <map>

namespace cli {
namespace {

struct Group {
    const char* title;
    std::string_view flags;
};

/// Any other flag is the command's own, and comes first.
constexpr std::array groups{
    Group{"Files", "output layout out-layout out-yuv palette narrow indices points"},
    Group{"Views of the input, in this order",
          "yuv raw yuv-matrix yuv-range turn mirror flip crop channels"},
    Group{"Region", "window stride dilation pad round filter global size axes border fill disk "
                    "boxes box-scale rects matrices fit sampling samples antialias"},
    Group{"What takes part", "skip empty mask weights alpha no-alpha count-pad sigma taps"},
    Group{"Conversion of the result", "scale offset clamp out-dtype"},
    Group{"The GPU", "dispatch tune repeat explain max-texture-size quirk"},
};

const std::map<std::string, std::string> examples{
    {"avg", "photo.jpg --filter 15 --sigma 3 -o blurred.png"},
    {"max", "mask.png --filter 11 --disk -o grown.png"},
    {"min", "depth.png --filter 5 --skip 0 -o nearest.png"},
    {"sum", "mask.png --filter 3 --taps 1,2,1/-1,0,1 -o sobel.npy"},
    {"rms", "sound.npy --window 480"},
    {"lp", "heat.npy --window 2 --p 3"},
    {"count", "mask.png --global --skip 0"},
    {"var", "photo.jpg --filter 5 -o variance.npy"},
    {"std", "photo.jpg --size 3,4"},
    {"median", "mask.png --filter 5 -o clean.png"},
    {"percentile", "depth.png --global --percent 95"},
    {"custom", "heat.npy --window 2 --glsl product.glsl"},
    {"unpool", "values.npy --at indices.npy --window 2 --size 56,56"},
    {"peaks", "heat.npy --window 3 --top 10 --threshold 0.5"},
    {"warp", "frame.yuv --yuv nv12 --raw 480,640 --turn 90 --size 320 --fit contain -o input.png"},
    {"summary", "photo.jpg --size 3,4 --of min,max,avg"},
    {"histogram", "photo.jpg --global --bins 16"},
    {"locate", "mask.png --threshold 127"},
    {"detect", "yolo.npy --layout ncw --centred --top 10 --threshold 0.25"},
    {"convert", "photo.jpg --scale 0.00392 --out-dtype f32 --out-layout chw -o input.npy"},
    {"gather", "palette.npy --at mask.png -o coloured.png"},
    {"concat", "photo.jpg mask.png -o cut-out.png"},
    {"program", "invert.glsl --in x=photo.jpg --out y=negative.png"},
    {"info", "--dispatch fragment"},
};

void group_flags(CLI::App& command) {
    for (auto* flag : command.get_options()) {
        for (const auto& [title, flags] : groups) {
            const bool is_shown = flag->nonpositional() && !flag->get_group().empty();
            if (is_shown && fragpool::has_word(flags, flag->get_lnames().front())) {
                flag->group(title);
            }
        }
    }
}

} // namespace

void arrange_help(CLI::App& app) {
    std::string all;
    for (auto* command : app.get_subcommands([](CLI::App*) { return true; })) {
        const auto& name = command->get_name();
        const auto example = examples.find(name);
        const auto line = "\n  fragpool " + name + " " +
                          (example != examples.end() ? example->second : "heat.npy --window 2");
        command->footer("Example:" + line);
        command->group(command->get_description().starts_with("Pool with") ? "Pools"
                                                                           : "Other commands");
        group_flags(*command);
        all += line;
    }
    app.footer("Examples:" + all + "\n\n'fragpool max --help' lists a command's options.");
}

} // namespace cli
