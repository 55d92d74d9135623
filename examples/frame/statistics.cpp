#include "statistics_demo.hpp"

int main() {
    return run_demo<statistics::Demo>();
}
