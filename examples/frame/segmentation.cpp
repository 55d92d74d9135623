#include "segmentation.hpp"

int main() {
    return run_demo<segmentation::Demo>();
}
