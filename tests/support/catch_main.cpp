// Catch2 v2 is a header, and needs one file to hold its implementation.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
