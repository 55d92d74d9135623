#include "c/twins.hpp"

#include <bit>

using namespace fragpool;
using namespace fragpool::c;

namespace {

const char* keep_text(fragpool_operator* op, std::string text) {
    op->explanation = std::move(text);
    return op->explanation.c_str();
}

} // namespace

fragpool_status fragpool_filter(fragpool_pool_options* options, int64_t window) {
    return guarded([&] { make_filter(options, window); });
}

fragpool_status fragpool_pool(fragpool_backend* backend, fragpool_reduction reduction,
                              const fragpool_tensor* x, const fragpool_pool_options* options,
                              fragpool_tensor** values) {
    return giving(values, [&] {
        return held(backend).pool(static_cast<Reduction>(reduction), held(x, "x"), twin(options));
    });
}

fragpool_status fragpool_pool_with(fragpool_backend* backend, fragpool_reduction reduction,
                                   const fragpool_bindings* bindings,
                                   const fragpool_pool_options* options, fragpool_tensor** values,
                                   fragpool_tensor** indices) {
    return giving_all(std::array{values, indices}, [&] {
        const auto pooled = must(held(backend).pool_with(static_cast<Reduction>(reduction),
                                                         twin(bindings), twin(options)));
        return std::vector{pooled.values, pooled.indices};
    });
}

fragpool_status fragpool_gradient(fragpool_backend* backend, fragpool_reduction reduction,
                                  const fragpool_tensor* x, const fragpool_tensor* dy,
                                  const fragpool_pool_options* options, fragpool_tensor** dx) {
    return giving(dx, [&] {
        return held(backend).gradient(static_cast<Reduction>(reduction), held(x, "x"),
                                      held(dy, "dy"), twin(options));
    });
}

fragpool_status fragpool_unpool(fragpool_backend* backend, const fragpool_tensor* values,
                                const fragpool_tensor* indices,
                                const fragpool_unpool_options* options, fragpool_tensor** result) {
    return giving(result, [&] {
        return held(backend).unpool(held(values, "values"), held(indices, "indices"),
                                    twin(options));
    });
}

fragpool_status fragpool_peaks(fragpool_backend* backend, const fragpool_tensor* x,
                               const fragpool_peak_options* options, fragpool_tensor** values,
                               fragpool_tensor** indices, fragpool_tensor** points) {
    return giving_all(std::array{values, indices, points}, [&] {
        const auto wanted = twin(options);
        if (wanted.points) {
            const auto found = must(held(backend).peaks_with_points(held(x, "x"), wanted));
            return std::vector{found.values, found.indices, found.points};
        }
        const auto found = must(held(backend).peaks(held(x, "x"), wanted));
        return std::vector{found.values, found.indices};
    });
}

fragpool_status fragpool_warp(fragpool_backend* backend, const fragpool_tensor* x,
                              const fragpool_warp_options* options, fragpool_tensor** result) {
    return giving(result, [&] { return held(backend).warp(held(x, "x"), twin(options)); });
}

fragpool_status fragpool_get_warp_matrices(const fragpool_shape* input, const fragpool_sizes* size,
                                           fragpool_fit fit, const fragpool_rect* rect,
                                           fragpool_warp_matrices* matrices) {
    return guarded([&] {
        const auto given =
            rect != nullptr ? std::optional(std::bit_cast<Rect>(*rect)) : std::nullopt;
        at(matrices, "matrices") = std::bit_cast<fragpool_warp_matrices>(
            must(warp_matrices(twin(input), twin(size, "size"), from_c<Fit>(fit), given)));
    });
}

fragpool_status fragpool_convert(fragpool_backend* backend, const fragpool_tensor* x,
                                 const fragpool_convert_options* options,
                                 fragpool_tensor** result) {
    return giving(result, [&] { return held(backend).convert(held(x, "x"), twin(options)); });
}

fragpool_status fragpool_gather(fragpool_backend* backend, const fragpool_tensor* table,
                                const fragpool_tensor* indices,
                                const fragpool_gather_options* options, fragpool_tensor** result) {
    return giving(result, [&] {
        return held(backend).gather(held(table, "table"), held(indices, "indices"), twin(options));
    });
}

fragpool_status fragpool_concat(fragpool_backend* backend, const fragpool_tensor* const* tensors,
                                size_t count, const fragpool_concat_options* options,
                                fragpool_tensor** result) {
    return giving(result, [&] {
        return held(backend).concat(twin(tensors, count, "tensors"), twin(options));
    });
}

fragpool_status fragpool_summary(fragpool_backend* backend, const fragpool_tensor* x,
                                 const fragpool_summary_options* options,
                                 fragpool_tensor** result) {
    return giving(result, [&] { return held(backend).summary(held(x, "x"), twin(options)); });
}

fragpool_status fragpool_histogram(fragpool_backend* backend, const fragpool_tensor* x,
                                   const fragpool_histogram_options* options,
                                   fragpool_tensor** result) {
    return giving(result, [&] { return held(backend).histogram(held(x, "x"), twin(options)); });
}

fragpool_status fragpool_locate(fragpool_backend* backend, const fragpool_tensor* x,
                                const fragpool_locate_options* options, fragpool_tensor** result) {
    return giving(result, [&] { return held(backend).locate(held(x, "x"), twin(options)); });
}

fragpool_status fragpool_detect(fragpool_backend* backend, const fragpool_tensor* boxes,
                                const fragpool_tensor* scores,
                                const fragpool_detect_options* options,
                                fragpool_tensor** detections, fragpool_tensor** anchors) {
    return giving_all(std::array{detections, anchors}, [&] {
        const auto found =
            must(held(backend).detect(held(boxes, "boxes"), held(scores, "scores"), twin(options)));
        return std::vector{found.values, found.indices};
    });
}

fragpool_status fragpool_run_program(fragpool_backend* backend,
                                     const fragpool_program_options* options,
                                     const fragpool_shape* shape, const fragpool_bindings* bindings,
                                     fragpool_tensor** outputs, size_t count) {
    std::array<fragpool_tensor**, 4> places{};
    for (std::size_t i = 0; outputs != nullptr && i < std::min(count, places.size()); ++i) {
        places[i] = outputs + i;
    }
    return giving_all(places, [&] {
        const auto program = twin(options);
        if (count != program.outputs.size()) {
            refuse(invalid("count is {}, but the program has {} outputs", count,
                           program.outputs.size()));
        }
        return held(backend).run_program(program, twin(shape), twin(bindings));
    });
}

fragpool_status fragpool_map(fragpool_backend* backend, const fragpool_named_tensor* inputs,
                             size_t count, const char* expression,
                             const fragpool_map_options* options, fragpool_tensor** result) {
    return giving(result, [&] {
        return held(backend).map(twin(inputs, count, "inputs"), &at(expression, "expression"),
                                 twin(options));
    });
}

fragpool_status fragpool_record(fragpool_backend* backend, fragpool_recorder** recorder) {
    return giving(recorder, [&] { return held(backend).record(); });
}

fragpool_status fragpool_recorder_finish(fragpool_recorder* recorder,
                                         const fragpool_pipeline_options* options,
                                         fragpool_operator** op) {
    return giving(op, [&] {
        auto ending = std::move(held(recorder));
        return ending.finish(twin(options));
    });
}

void fragpool_recorder_release(fragpool_recorder* recorder) {
    delete recorder;
}

fragpool_status fragpool_create_pool(fragpool_backend* backend, fragpool_reduction reduction,
                                     const fragpool_pool_options* options, fragpool_operator** op) {
    return giving(op, [&] {
        return held(backend).create_pool(static_cast<Reduction>(reduction), twin(options));
    });
}

fragpool_status fragpool_create_gradient(fragpool_backend* backend, fragpool_reduction reduction,
                                         const fragpool_pool_options* options,
                                         fragpool_operator** op) {
    return giving(op, [&] {
        return held(backend).create_gradient(static_cast<Reduction>(reduction), twin(options));
    });
}

fragpool_status fragpool_create_unpool(fragpool_backend* backend,
                                       const fragpool_unpool_options* options,
                                       fragpool_operator** op) {
    return giving(op, [&] { return held(backend).create_unpool(twin(options)); });
}

fragpool_status fragpool_create_peaks(fragpool_backend* backend,
                                      const fragpool_peak_options* options,
                                      fragpool_operator** op) {
    return giving(op, [&] { return held(backend).create_peaks(twin(options)); });
}

fragpool_status fragpool_create_program(fragpool_backend* backend,
                                        const fragpool_program_options* options,
                                        fragpool_operator** op) {
    return giving(op, [&] { return held(backend).create_program(twin(options)); });
}

fragpool_status fragpool_operator_reshape(fragpool_operator* op, const fragpool_shape* shape,
                                          fragpool_dtype dtype) {
    return guarded([&] { return held(op).reshape(twin(shape), from_c<DType>(dtype)); });
}

fragpool_status fragpool_operator_setup(fragpool_operator* op, const fragpool_bindings* bindings) {
    return guarded([&] { return held(op).setup(twin(bindings)); });
}

fragpool_status fragpool_operator_set(fragpool_operator* op, const char* uniform,
                                      fragpool_uniform_type type, const void* value, size_t bytes) {
    return guarded([&] {
        check_pointer(uniform, "uniform");
        must(held(op).set(uniform, twin(uniform, type, value, bytes)));
    });
}

fragpool_status fragpool_operator_set_list(fragpool_operator* op, const char* name,
                                           const float* numbers, size_t count) {
    return guarded(
        [&] { return held(op).set_list(&at(name, "name"), array(numbers, count, "numbers")); });
}

fragpool_status fragpool_operator_tune(fragpool_operator* op, int32_t milliseconds) {
    return guarded([&] { return held(op).tune(std::chrono::milliseconds(milliseconds)); });
}

fragpool_status fragpool_operator_ready(fragpool_operator* op, int32_t* ready) {
    return guarded([&] {
        auto& answer = at(ready, "ready");
        answer = must(held(op).ready()) ? 1 : 0;
    });
}

fragpool_status fragpool_operator_run(fragpool_operator* op) {
    return guarded([&] { return held(op).run(); });
}

fragpool_status fragpool_operator_run_on(fragpool_operator* op,
                                         const fragpool_named_tensor* tensors, size_t count) {
    return guarded([&] { return held(op).run_on(twin(tensors, count, "tensors")); });
}

fragpool_status fragpool_operator_output_shape(const fragpool_operator* op, fragpool_shape* shape) {
    return guarded([&] { at(shape, "shape") = in_c(held(op).output_shape()); });
}

fragpool_status fragpool_operator_output_dtype(const fragpool_operator* op, fragpool_dtype* dtype) {
    return guarded([&] { at(dtype, "dtype") = in_c(held(op).output_dtype()); });
}

fragpool_status fragpool_operator_output(const fragpool_operator* op, fragpool_tensor** tensor) {
    return giving(tensor, [&] { return held(op).output(); });
}

fragpool_status fragpool_operator_indices(const fragpool_operator* op, fragpool_tensor** tensor) {
    return giving(tensor, [&] { return held(op).indices(); });
}

fragpool_status fragpool_operator_points(const fragpool_operator* op, fragpool_tensor** tensor) {
    return giving(tensor, [&] { return held(op).points(); });
}

fragpool_status fragpool_operator_named(const fragpool_operator* op, const char* name,
                                        fragpool_tensor** tensor) {
    return giving(tensor, [&] { return Result<Tensor>(held(op).named(&at(name, "name"))); });
}

fragpool_status fragpool_operator_explain(fragpool_operator* op, const char** text) {
    return guarded([&] { at(text, "text") = keep_text(op, held(op).explain()); });
}

fragpool_status fragpool_operator_explain_glsl(fragpool_operator* op, const char** text) {
    return guarded([&] { at(text, "text") = keep_text(op, held(op).explain_glsl()); });
}

void fragpool_operator_release(fragpool_operator* op) {
    delete op;
}
