// What the commands share: MPI's lifetime, --help, and how an error ends the run.
#pragma once

#include <functional>
#include <iosfwd>

#include "comm/communicator.hpp"
#include "driver/arguments.hpp"

namespace plinthos::driver {

constexpr int exit_converged = 0;
constexpr int exit_not_converged = 1;
constexpr int exit_error = 2;

struct Program {
  std::string name;
  std::string introduction;  ///< the help before the flags
  std::vector<Flag> flags;
  std::string epilogue;  ///< the help after them
  /// Returns the exit code, or throws, alike on every rank. Only rank 0's `out` is printed.
  std::function<int(const Arguments& arguments, const Communicator& world, std::ostream& out)> body;
};

int run(const Program& program, int argc, char** argv);

/// What to tell the user about an exception.
std::string explain(const std::exception& error);

}  // namespace plinthos::driver
