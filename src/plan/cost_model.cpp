#include "plan/cost_model.hpp"

#include <algorithm>

namespace fragpool::plan {

double CostModel::cost(double texels, double taps) const {
    return pass + std::max(texels, parallel_texels) * (write + taps);
}

CostModel cost_model_for(DeviceClass device, Dispatch dispatch) {
    switch (device) {
    case DeviceClass::software: return {.write = 3, .pass = 2e5, .parallel_texels = 256};
    case DeviceClass::desktop:
        return dispatch == Dispatch::compute
                   ? CostModel{.write = 12, .pass = 2e6, .parallel_texels = 32768}
                   : CostModel{.write = 9, .pass = 1e5, .parallel_texels = 1024};
    case DeviceClass::mobile: break;
    }
    // An estimate, never measured: a tiler pays dearly to start a pass and to store its tiles.
    return {.write = 8, .pass = 2e5, .parallel_texels = 1024};
}

} // namespace fragpool::plan
