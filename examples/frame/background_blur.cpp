#include "background_blur.hpp"

int main() {
    return run_demo<background_blur::Demo>();
}
