// It reaches into the library, whose GL header cannot share a file with the system's.

#include "jobs.hpp"
#include "ops/tensors/views.hpp"

fragpool::Tensor phones::unpacked(const fragpool::Tensor& plane, const fragpool::Shape& shape) {
    using namespace fragpool;
    return ops::make_view({plane}, Unpacked::of({shape, DType::u8}, true), shape);
}
