// Where a pass cannot use a borrowed buffer as a storage buffer, a texture *mirrors* it: the buffer
// is uploaded before the job's passes, and downloaded to after them.

#pragma once

#include "ops/jobs/places.hpp"

namespace fragpool::ops {

class Mirror;

class Mirrors {
public:
    /// Shows the passes a mirror in place of each buffer that they cannot reach. Those that it had
    /// are kept if they serve.
    Result<void> cover(const BackendPtr& backend, Places& places);
    bool empty() const { return uses_.empty(); }

    // These need a guard.
    Result<void> copy_in(const BackendPtr& backend) const;
    Result<void> copy_out(const BackendPtr& backend) const;

    /// A line for each copy.
    std::string explain() const;

private:
    struct Use {
        std::shared_ptr<Mirror> mirror;
        bool is_read = false;
        bool is_written = false;
    };

    Use* use_for(const Tensor& borrowed);
    Result<Tensor> mirrored(const Tensor& tensor);
    void note_uses(const Places& places);

    std::vector<Use> uses_;
};

} // namespace fragpool::ops
