# Runs checks one after another, and sums them up. `.ci/run` and `.ci/all` source it.
export CI=true
# Other frameworks' results, where a checkout has them beside it.
cases=../shared/conformance
summary=()

# step NAME COMMAND...: a command that cannot run here says so with status 77.
step() {
    printf '\n== %s\n' "$1"
    local start=$SECONDS status=0 verdict=passed
    "${@:2}" || status=$?
    ((status == 0 || status == 77)) || exit $status
    ((status == 0)) || verdict=SKIPPED
    summary+=("$(printf '%5d s  %-8s %s' $((SECONDS - start)) $verdict "$1")")
}

sum_up() {
    printf '\n== done, in %d s\n' $SECONDS
    printf '%s\n' "${summary[@]}"
}
