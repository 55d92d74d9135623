#pragma once

#include "core/request/given.hpp"
#include "core/request/request.hpp"

namespace fragpool {

/// The options of a request by name, to change them. It points into the request.
class Fields {
public:
    explicit Fields(Request& request);

    // These two take the name as the caller spells it.

    /// Refuses any but a real-valued option that is given.
    Result<void> check_settable(std::string_view name) const;
    /// For one that is settable.
    Result<void> set(std::string_view name, const std::vector<double>& numbers) const;

    std::vector<NamedTensor> take_tensors() const;

private:
    using Place = std::variant<std::monostate, Tensor*, Reals*, std::vector<Reals>*, Clamp*, float*,
                               std::optional<float>*, std::optional<double>*>;
    struct Field {
        std::string_view name;
        Place place;
    };

    template <class Options>
    void list(Options& options);
    const Field* find(std::string_view name) const;

    std::vector<Field> fields_;
    Request& request_;
};

} // namespace fragpool
