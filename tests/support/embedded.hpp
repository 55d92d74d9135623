#pragma once

#include "support/lent.hpp"
#include "support/rows.hpp"

namespace test {

/// A tensor with given elements that is, as often as not, a view of one with others around them.
class Embedded {
public:
    enum class Use { read, write };

    Embedded(fragpool::Backend& backend, Random& random, const Values& part, Use use);
    /// Through at least one view of a kind, if it can have one: "plain", "crop", "turn" or
    /// "channels". Unless the `holder` is "own" or "bytes", it is one of the app's, in the current
    /// context.
    Embedded(fragpool::Backend& backend, Random& random, const Values& part, std::string_view kind,
             Use use = Use::read, std::string_view holder = "own");

    /// Its elements after a write. Those around it must have stayed.
    Values written(fragpool::Backend& backend);
    void check(fragpool::Backend& backend, const Values& expected, Tolerance tolerance = {});

    fragpool::Tensor tensor;

private:
    Values whole_;
    Values places_; ///< Of the view's elements in that.
    fragpool::Tensor around_;
    std::optional<Lent> lent_;
    std::optional<InBytes> in_bytes_;
};

fragpool::Tensor upload_in_views(fragpool::Backend& backend, Random& random, const Values& values);

/// A YUV view of random planes, with up to four of its channels. `values` gives the shape, which is
/// `nhwc`, and gets the elements.
fragpool::Tensor upload_as_yuv(fragpool::Backend& backend, Random& random, Values& values);

} // namespace test
