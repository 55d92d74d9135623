// The only code that reads a vendor's name.

#pragma once

#include "core/quirks.hpp"
#include "gl/context/api.hpp"

#include <fragpool/backend_options.hpp>
#include <fragpool/diagnostics.hpp>

#include <vector>

namespace fragpool::gl {

/// How well a linear filter blends bytes.
enum class BlendGrade {
    none,
    close, ///< Along one axis, to 8 bits of the position and to a fraction of a code.
    exact, ///< It also rounds the position to those bits, and keeps the whole sum of its texels.
};

/// How a driver introduces itself.
struct Driver {
    std::string vendor;
    std::string renderer;
    std::string version;
    bool lists_only_external_essl1 = false;
    bool lists_only_ext_robustness = false;
    BlendGrade blends = BlendGrade::none; ///< Only a probe can tell.

    static Driver of(const Api& gl);

    DeviceClass device_class() const;
    /// Whether compute dispatch was measured to win on its kind.
    bool prefers_compute() const;
};

/// Refuses a name that is not in the table.
Result<void> check_quirk_names(const BackendOptions& options);

/// Whether the options leave a probe nothing to decide.
bool forces_blends(const BackendOptions& options);

/// Those that the driver needs, unless the options say otherwise.
Quirks choose_quirks(const Driver& driver, const BackendOptions& options);

/// The whole table.
std::vector<Quirk> list_quirks(const Quirks& in_force);

} // namespace fragpool::gl
