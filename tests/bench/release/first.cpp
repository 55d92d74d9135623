#include "module.hpp"

#include <fragpool/fragpool.hpp>

namespace bench::release {

void prepare_first(const Job& job, Ready& ready) {
    using namespace fragpool;
    const auto backend = std::make_shared<Backend>(Backend::attach().value());
    const auto x =
        backend->upload(Shape(job.shape), static_cast<DType>(job.dtype), job.input).value();
    const PoolOptions sliding{
        .window = job.window, .stride = job.stride, .pad = job.same ? Padding::same() : Padding()};
    const auto options = job.window > 0 ? sliding : PoolOptions{.global = true};
    auto created = job.top > 0
                       ? backend->create_peaks({job.window, job.top})
                       : backend->create_pool(static_cast<Reduction>(job.reduction), options);
    const auto op = std::make_shared<Operator>(std::move(created).value());
    op->reshape(x.shape(), x.dtype()).value();
    op->setup({x}).value();
    ready.run = [op] { op->run().value(); };
    ready.enter = [backend] { return std::make_shared<Scope>(backend->scope().value()); };
    ready.run();
    ready.output.resize(op->output().bytes());
    backend->download(op->output(), ready.output).value();
}

} // namespace bench::release
