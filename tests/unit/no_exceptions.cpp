// Built without exceptions, this must print why it aborts.

#include <fragpool/fragpool.hpp>

int main() {
    fragpool::Backend::headless({.max_texture_size = 1}).value();
}
