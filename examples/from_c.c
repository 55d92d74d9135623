/* The C API on a headless backend: a pool, a prepared program, and an error. It checks its results.
 */

#include <fragpool/fragpool.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void must(fragpool_status status) {
    if (status != FRAGPOOL_OK) {
        fprintf(stderr, "%s\n", fragpool_error_message());
        exit(EXIT_FAILURE);
    }
}

/* The nearest reading in each half of a depth map, where 0 is a hole. */
static fragpool_tensor* find_nearest(fragpool_backend* backend) {
    const uint16_t depths[] = {0, 900, 4000, 0, 1200, 0, 0, 3500};
    const fragpool_shape shape = {{2, {2, 4}}, FRAGPOOL_LAYOUT_HW};
    const fragpool_pool_options options = {
        .struct_size = sizeof options, .window = {1, {2}}, .has_skip = 1, .skip = 0};
    fragpool_tensor* depth;
    fragpool_tensor* nearest;

    must(fragpool_upload(backend, &shape, FRAGPOOL_DTYPE_U16, depths, sizeof depths, 0, &depth));
    must(fragpool_pool(backend, FRAGPOOL_REDUCTION_MIN, depth, &options, &nearest));
    fragpool_tensor_release(depth);
    return nearest;
}

/* Prepared once, and then run with any limit. */
static fragpool_operator* prepare_alarm(fragpool_backend* backend, const fragpool_tensor* depth) {
    const char* const input = "depth";
    const fragpool_program_output output = {"alarm", FRAGPOOL_DTYPE_U8};
    const fragpool_program_uniform limit = {"limit", FRAGPOOL_UNIFORM_FLOAT1, NULL, 0};
    const fragpool_program_options options = {
        .struct_size = sizeof options,
        .inputs = &input,
        .input_count = 1,
        .outputs = &output,
        .output_count = 1,
        .uniforms = &limit,
        .uniform_count = 1,
        .body = "void kernel() { alarm_write(vec4(depth_at(out_at, 0) < limit)); }"};
    const fragpool_named_tensor named = {"depth", depth};
    const fragpool_bindings bindings = {
        .struct_size = sizeof bindings, .named = &named, .named_count = 1};
    fragpool_shape shape;
    fragpool_operator* alarm;

    must(fragpool_tensor_shape(depth, &shape));
    must(fragpool_create_program(backend, &options, &alarm));
    must(fragpool_operator_reshape(alarm, &shape, FRAGPOOL_DTYPE_U16));
    must(fragpool_operator_setup(alarm, &bindings));
    return alarm;
}

int main(void) {
    const float limit = 1000;
    uint16_t depths[2];
    uint8_t alarms[2];
    const fragpool_backend_options options = {.struct_size = sizeof options};
    fragpool_backend* backend;
    fragpool_tensor* output;

    must(fragpool_headless(&options, &backend));
    fragpool_tensor* nearest = find_nearest(backend);
    must(fragpool_download(backend, nearest, depths, sizeof depths));

    fragpool_operator* alarm = prepare_alarm(backend, nearest);
    const int is_refused = fragpool_operator_run(alarm) == FRAGPOOL_ERROR_INVALID_ARGUMENT &&
                           strstr(fragpool_error_message(), "'limit' is unset") != NULL;
    must(fragpool_operator_set(alarm, "limit", FRAGPOOL_UNIFORM_FLOAT1, &limit, sizeof limit));
    must(fragpool_operator_run(alarm));
    must(fragpool_operator_output(alarm, &output));
    must(fragpool_download(backend, output, alarms, sizeof alarms));

    fragpool_tensor_release(output);
    fragpool_operator_release(alarm);
    fragpool_tensor_release(nearest);
    fragpool_backend_release(backend);

    printf("nearest %d and %d, alarms %d and %d\n", depths[0], depths[1], alarms[0], alarms[1]);
    return is_refused && depths[0] == 900 && depths[1] == 3500 && alarms[0] == 1 && alarms[1] == 0
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
