#pragma once

#include "support/gpu.hpp"
#include "support/random.hpp"

namespace test {

/// A tensor with given elements that is, as often as not, a view of one with others around them.
class Embedded {
public:
    enum class Use { read, write };

    Embedded(fragpool::Backend& backend, Random& random, const Values& part, Use use);

    /// After a write: it has these elements, and those around it have stayed.
    void check(fragpool::Backend& backend, const Values& expected, Tolerance tolerance = {});

    fragpool::Tensor tensor;

private:
    Values whole_;
    Values places_; ///< Of the view's elements in that.
    fragpool::Tensor around_;
};

fragpool::Tensor upload_in_views(fragpool::Backend& backend, Random& random, const Values& values);

} // namespace test
