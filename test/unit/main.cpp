// Every suite runs with the library loaded, and interprets unless it starts the compiler itself.
#include <gtest/gtest.h>

#include "api/startup.h"

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    if (!juliet::start_runtime()) return 1;
    return RUN_ALL_TESTS();
}
