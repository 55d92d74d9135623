#include "contenders.hpp"
#include "reference/xnnpack.hpp"

#include <stdexcept>

namespace bench {
namespace {

using namespace fragpool;

struct Prepared {
    Prepared(Backend& backend, const Workload& workload)
        : host_input(workload.input.bytes()),
          input(backend.upload(workload.spec.shape, workload.spec.dtype, host_input).value()),
          op(backend.create_pool(workload.spec.reduction, workload.spec.options).value()) {
        const auto before = backend.counters();
        op.reshape(input.shape(), input.dtype()).value();
        op.setup({input}).value();
        op.run().value();
        const auto after = backend.counters();
        facts = {{"passes", static_cast<double>(after.passes - before.passes)},
                 {"scratch_bytes", static_cast<double>(after.bytes_in_use - before.bytes_in_use -
                                                       op.output().bytes())},
                 {"input_elements", static_cast<double>(input.shape().elements())}};
        host_output.resize(op.output().bytes());
        backend.download(op.output(), host_output).value();
        workload.check(test::Values::from_bytes(workload.output, input.dtype(), host_output).data,
                       test::is_float(input.dtype()) ? 0 : 0.5);
    }

    std::vector<std::byte> host_input;
    Tensor input;
    Operator op;
    std::vector<std::byte> host_output;
    std::map<std::string, double> facts;
};

auto scope_of(Backend& backend) {
    return [&backend] { return std::make_shared<Scope>(backend.scope().value()); };
}

} // namespace

Contender fragpool_resident(Backend& backend, const Workload& workload) {
    const auto prepared = std::make_shared<Prepared>(backend, workload);
    return {[prepared] { prepared->op.run().value(); }, scope_of(backend), 1, prepared->facts};
}

Contender fragpool_with_transfers(Backend& backend, const Workload& workload) {
    const auto run = [&backend, prepared = std::make_shared<Prepared>(backend, workload)] {
        backend.refill(prepared->input, prepared->input.dtype(), prepared->host_input).value();
        prepared->op.run().value();
        backend.download(prepared->op.output(), prepared->host_output).value();
    };
    return {run, scope_of(backend)};
}

Contender xnnpack([[maybe_unused]] const Workload& workload) {
#ifdef FRAGPOOL_HAS_XNNPACK
    const auto& [name, shape, dtype, reduction, options] = workload.spec;
    constexpr std::int64_t longest = 13;
    if (!options.global && options.window[0] > longest) {
        throw std::runtime_error("not run: its table of pointers would take gigabytes");
    }
    if (dtype == DType::u8 && reduction == Reduction::avg &&
        options.pad.mode == Padding::Mode::same) {
        throw std::runtime_error("not comparable: its u8 average counts the padding");
    }
    const auto input = std::make_shared<std::vector<std::byte>>(workload.input.bytes());
    input->resize(input->size() + 16);
    const auto output = std::make_shared<std::vector<std::byte>>(
        static_cast<std::size_t>(workload.output.elements()) * size_of(dtype));
    const test::Xnnpack op(reduction, options, shape, dtype, input->data(), output->data());
    op.run();
    workload.check(test::Values::from_bytes(workload.output, dtype, *output).data,
                   test::is_float(dtype) ? 0 : 1);
    return {[op, input, output] { op.run(); }};
#else
    throw std::runtime_error("missing: it was not found at build time");
#endif
}

} // namespace bench
