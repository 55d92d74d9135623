#include "reference/answers.hpp"

#include "reference/views.hpp"

#include <algorithm>
#include <cmath>

namespace test::reference {
namespace {

using namespace fragpool;

/// `number` gets the place in the pooled tensor, and which of the `count` is wanted.
Values interleaved(const Shape& pooled, std::int64_t count, DType dtype,
                   const std::function<double(std::size_t, std::size_t)>& number) {
    const Values like{pooled, dtype, {}};
    const Elements places(like);
    auto extent = extent_of(pooled);
    extent[axis::c] *= count;
    return tabulated(shape_of(extent, fragpool::with_channels(pooled.layout())), dtype,
                     [&](Extent at) {
                         const auto [channel, which] = std::div(at[axis::c], count);
                         at[axis::c] = channel;
                         return number(places.index(at), static_cast<std::size_t>(which));
                     });
}

struct Found {
    double value;
    double x;
    double y;
};

std::array<double, 7> row_of(const std::vector<Found>& all, const LocateOptions& options) {
    if (all.empty()) {
        return {0, -1, -1, 0, 0, 0, 0};
    }
    const auto greatest = std::max_element(all.begin(), all.end(), [](auto a, auto b) {
                              return a.value < b.value;
                          })->value;
    std::array<double, 7> row{static_cast<double>(all.size()), 0, 0, HUGE_VAL, HUGE_VAL, 0, 0};
    double mass = 0;
    for (const auto& [value, x, y] : all) {
        const double weight = options.softmax ? std::exp(*options.softmax * (value - greatest))
                              : options.weigh == Weigh::value ? value
                                                              : 1;
        mass += weight;
        row = {row[0],
               row[1] + weight * x,
               row[2] + weight * y,
               std::min(row[3], x),
               std::min(row[4], y),
               std::max(row[5], x + 1),
               std::max(row[6], y + 1)};
    }
    row[1] /= mass;
    row[2] /= mass;
    return row;
}

struct Candidate {
    std::array<double, 4> box{};
    double score = -HUGE_VAL;
    double its_class = -1;
    double anchor = -1;
    std::vector<double> extras{};
};

double area_of(double x1, double y1, double x2, double y2) {
    return std::max(x2 - x1, 0.0) * std::max(y2 - y1, 0.0);
}

bool drops(const Candidate& kept, const Candidate& other, const DetectOptions& options) {
    const auto& [a, b] = std::tie(kept.box, other.box);
    const double common = area_of(std::max(a[0], b[0]), std::max(a[1], b[1]), std::min(a[2], b[2]),
                                  std::min(a[3], b[3]));
    const double united = std::apply(area_of, a) + std::apply(area_of, b) - common;
    return common > options.iou * united && (options.agnostic || kept.its_class == other.its_class);
}

/// The first of them, with the mean of all their corners and extras.
Candidate blended(const std::vector<Candidate>& members) {
    auto mean = members.front();
    const auto mean_of = [&](auto number_of) {
        double sum = 0;
        double weights = 0;
        for (const auto& member : members) {
            sum += member.score * number_of(member);
            weights += member.score;
        }
        return sum / weights;
    };
    for (std::size_t i = 0; i < mean.box.size(); ++i) {
        mean.box[i] = mean_of([i](const Candidate& it) { return it.box[i]; });
    }
    for (std::size_t i = 0; i < mean.extras.size(); ++i) {
        mean.extras[i] = mean_of([i](const Candidate& it) { return it.extras[i]; });
    }
    return mean;
}

std::vector<Candidate> candidates_in(const Elements& x, const Values& extras, std::int64_t image,
                                     const DetectOptions& options) {
    std::vector<Candidate> all;
    for (std::int64_t anchor = 0; anchor < x.size(axis::w); ++anchor) {
        const auto number = [&](std::int64_t channel) { return x[{image, 0, 0, anchor, channel}]; };
        Candidate own{.box = {number(0), number(1), number(2), number(3)},
                      .anchor = static_cast<double>(anchor)};
        const auto [a, b, c, d] = own.box;
        own.box =
            options.centred ? std::array{a - c / 2, b - d / 2, a + c / 2, b + d / 2} : own.box;
        for (std::int64_t i = 0; !extras.data.empty() && i < extent_of(extras.shape)[axis::c];
             ++i) {
            own.extras.push_back(Elements(extras)[{image, 0, 0, anchor, i}]);
        }
        const auto first = all.size();
        for (std::int64_t channel = 4; channel < x.size(axis::c); ++channel) {
            own.score = number(channel);
            own.its_class = static_cast<double>(channel - 4);
            if (!(own.score > options.threshold && std::isfinite(a + b + c + d))) {
                continue;
            }
            if (options.every_class || all.size() == first) {
                all.push_back(own);
            } else if (own.score > all.back().score) {
                all.back() = own;
            }
        }
    }
    std::stable_sort(all.begin(), all.end(),
                     [](const auto& a, const auto& b) { return a.score > b.score; });

    return all;
}

} // namespace

Values summary(const Values& x, const std::vector<Reduction>& of, const PoolOptions& options,
               const Extras& extras) {
    auto as_floats = options;
    as_floats.out_dtype = DType::f32;
    std::vector<Values> each;
    each.reserve(of.size());
    for (const auto statistic : of) {
        each.push_back(pool(statistic, x, as_floats, extras).values);
    }
    return interleaved(each[0].shape, std::ssize(of), DType::f32,
                       [&](auto element, auto which) { return each[which].data[element]; });
}

Values histogram(const Values& x, int bins, double low, double high, const PoolOptions& options,
                 const Extras& extras) {
    const auto regions = geometry(x.shape, options, extras.boxes).value();
    std::vector counts(regions.boxes(), std::vector<double>(static_cast<std::size_t>(bins)));
    for (std::size_t region = 0; region < regions.boxes(); ++region) {
        for (const auto& tap : admitted(regions.box(region), x, options, extras.mask).taps) {
            if (const double value = x.data[tap.element]; value >= low && value <= high) {
                ++counts[region][static_cast<std::size_t>(
                    std::min((value - low) * bins / (high - low), bins - 1.0))];
            }
        }
    }
    return interleaved(regions.output, bins, DType::i32,
                       [&](auto region, auto bin) { return counts[region][bin]; });
}

Values locate(const Values& x, const LocateOptions& options) {
    const auto extent = extent_of(x.shape);
    const auto rows = options.labels ? *options.labels : extent[axis::c];
    const double threshold = options.threshold.value_or(options.softmax ? -HUGE_VALF : 0);
    const Elements input(x);
    Values result{{Layout::nwc, {extent[axis::n], rows, 7}}, DType::f32, {}};
    for (std::int64_t number = 0; number < extent[axis::n] * rows; ++number) {
        const auto [image, row] = std::div(number, rows);
        std::vector<Found> found;
        for (std::int64_t pixel = 0; pixel < extent[axis::h] * extent[axis::w]; ++pixel) {
            const auto [y, column] = std::div(pixel, extent[axis::w]);
            const double value = input[{image, 0, y, column, options.labels ? 0 : row}];
            if (options.labels ? value == static_cast<double>(row)
                               : std::isfinite(value) && value > threshold) {
                found.push_back({value, static_cast<double>(column), static_cast<double>(y)});
            }
        }
        const auto numbers = row_of(found, options);
        result.data.insert(result.data.end(), numbers.begin(), numbers.end());
    }
    return result;
}

Pooled detect(const Values& x, const DetectOptions& options, const Values& extras) {
    const Elements input(x);
    const auto images = input.size(axis::n);
    const auto carried = extras.data.empty() ? 0 : extent_of(extras.shape)[axis::c];
    Pooled result{{{Layout::nwc, {images, options.top, 6 + carried}}, DType::f32, {}},
                  {{Layout::nw, {images, options.top}}, DType::i32, {}}};
    for (std::int64_t image = 0; image < images; ++image) {
        auto all = candidates_in(input, extras, image, options);
        const auto most = static_cast<std::size_t>(options.candidates.value_or(4096));
        const bool is_unknown = !options.candidates && all.size() > most;
        all.resize(std::min(all.size(), most));

        // Each is a kept candidate, and then those that it was the first to drop.
        std::vector<std::vector<Candidate>> groups;
        for (const auto& next : all) {
            auto group = std::find_if(groups.begin(), groups.end(), [&](const auto& it) {
                return drops(it.front(), next, options);
            });
            (group != groups.end() ? *group : groups.emplace_back()).push_back(next);
        }
        std::vector<Candidate> kept;
        kept.reserve(groups.size());
        for (const auto& group : groups) {
            kept.push_back(options.blend ? blended(group) : group.front());
        }
        kept.resize(static_cast<std::size_t>(options.top),
                    is_unknown ? Candidate{{}, NAN, -2, -2} : Candidate{});
        for (auto& [box, score, its_class, anchor, further] : kept) {
            auto& rows = result.values.data;
            further.resize(static_cast<std::size_t>(carried));
            rows.insert(rows.end(), {box[0], box[1], box[2], box[3], score, its_class});
            rows.insert(rows.end(), further.begin(), further.end());
            result.indices.data.push_back(anchor);
        }
    }
    return result;
}

} // namespace test::reference
