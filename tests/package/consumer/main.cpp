// An app with a GLAD of its own and the system's GLES headers, built without exceptions or RTTI.

#include <GLES3/gl3.h>
#include <fragpool/fragpool.hpp>

#include <cstdio>

extern "C" int own_glad_loads();

int main() {
    auto backend = fragpool::Backend::headless().value();
    const auto x = backend.upload({2, 2}, std::vector<std::uint8_t>{1, 2, 3, 6}).value();
    const auto mean = backend.download<std::uint8_t>(backend.avg_pool(x, {.window = 2}).value());

    const auto scope = backend.scope().value();
    const bool right = mean.value()[0] == 3 && own_glad_loads() != 0 && glGetError() == GL_NO_ERROR;
    std::puts(right ? "consumer: right" : "consumer: WRONG");
    return right ? 0 : 1;
}
