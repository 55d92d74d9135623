#include "cli/commands.hpp"
#include "cli/files/failure.hpp"
#include "core/spelling.hpp"

#include <csignal>
#include <iostream>

int main(int argc, char** argv) try {
    // Past a file size limit or into a closed pipe, a write should fail, not kill the process.
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGPIPE, SIG_IGN);

    fragpool::callers_spelling() = &cli::spelling;
    if (const auto arguments = cli::parse_arguments(argc, argv)) {
        if (arguments->command == cli::Arguments::Command::info) {
            cli::show_info(*arguments);
        } else {
            cli::run_operator(*arguments);
        }
    }
    return 0;
} catch (const std::bad_alloc&) {
    std::cerr << "fragpool: the computer is out of memory\n";
    return 1;
} catch (const std::exception& failure) {
    std::cerr << "fragpool: " << failure.what() << '\n';
    return dynamic_cast<const cli::BadInput*>(&failure) != nullptr ? 2 : 1;
}
