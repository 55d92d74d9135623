#include "detector.hpp"

int main() {
    return run_demo<detector::Demo>();
}
