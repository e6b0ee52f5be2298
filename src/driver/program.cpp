#include "driver/program.hpp"

#include <algorithm>
#include <iostream>
#include <new>

#include "exec/error.hpp"
#include "exec/kokkos_threads.hpp"

namespace plinthos::driver {
namespace {

int run_body(const Program& program, const std::vector<std::string>& words, std::ostream& out) {
  const auto asks_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  if (std::any_of(words.begin(), words.end(), asks_help)) {
    out << program.introduction << '\n' << describe(program.flags) << '\n' << program.epilogue;
    return 0;
  }
  const auto threads = start_kokkos_threads();
  const Communicator world(MPI_COMM_WORLD);
  const int code = program.body(Arguments(words, program.flags), world, out);
  world.collectively([] {
    if (!std::cout.flush()) throw Error("cannot write to standard output");
  });
  return code;
}

}  // namespace

int run(const Program& program, int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::ostream nowhere(nullptr);
  int code = exit_error;
  try {
    code = run_body(program, {argv + 1, argv + argc}, rank == 0 ? std::cout : nowhere);
  } catch (const std::exception& error) {
    if (rank == 0) std::cerr << program.name << ": " << explain(error) << '\n';
  }
  std::cout.flush();  // mpirun may end this rank as soon as another has returned a failure
  MPI_Finalize();
  return code;
}

std::string explain(const std::exception& error) {
  return Error(data_of(error)).what();
}

}  // namespace plinthos::driver
