#pragma once

#include "core/request/settings.hpp"

#include <memory>

namespace fragpool {

/// What a request's settings must fit.
struct Ends {
    DType input;
    TensorType output;
};

/// A request whose settings can change between runs. Copies share them.
class SettableRequest {
public:
    explicit SettableRequest(Request request)
        : made_(std::make_shared<Request>(std::move(request))),
          settings_(std::make_shared<Settings>(settings_of(*made_))) {}

    /// Decides the plan.
    const Request& made() const { return *made_; }
    /// What the passes point at.
    std::shared_ptr<const Settings> settings() const { return settings_; }

    /// Says whether there is a uniform of that name. It allocates nothing.
    Result<bool> set_uniform(std::string_view name, const UniformValue& value);

    // These two take the name as the caller spells it.

    /// The row of a real-valued option that the request was made with. Any other is refused.
    Result<Option> settable(std::string_view name) const;
    /// The numbers must fit the ends, where those are known.
    Result<void> set_option(std::string_view name, const std::vector<double>& numbers,
                            const std::optional<Ends>& ends);

    /// Refuses a uniform that has no value.
    Result<void> check_complete() const;

private:
    std::shared_ptr<const Request> made_;
    std::shared_ptr<Settings> settings_;
};

} // namespace fragpool
