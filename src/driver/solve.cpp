// plinthos-solve: one system, from files or from the gallery.
#include <filesystem>
#include <ostream>

#include "driver/measure.hpp"
#include "driver/outputs.hpp"
#include "driver/profile_table.hpp"
#include "driver/program.hpp"
#include "exec/error.hpp"
#include "gallery/gallery.hpp"
#include "io/output_file.hpp"
#include "io/system_files.hpp"
#include "trilinos/parameters.hpp"

namespace plinthos::driver {
namespace {

void check_combination(const Arguments& arguments) {
  if (!arguments.operands().empty()) {
    throw InputError(text("'", arguments.operands()[0], "' belongs to no option; see --help"));
  }
  if (!arguments.has("matrix") && !arguments.has("problem")) {
    throw InputError("give --matrix=FILE or --problem=NAME:SIZE; see --help");
  }
  for (const auto& [one, other] : {std::pair("matrix", "problem"),
                                   {"coordinates", "nullspace"},
                                   {"coordinates", "no-coordinates"}}) {
    if (arguments.has(one) && arguments.has(other)) {
      throw InputError(text("give --", one, " or --", other, ", not both"));
    }
  }
}

/// Finds out before the solve whether its results can be kept, and that they destroy nothing.
void check_outputs(const Arguments& arguments) {
  namespace fs = std::filesystem;
  const auto file_of = [&](const char* flag) {
    return fs::weakly_canonical(fs::absolute(arguments.value(flag)));
  };
  for (const std::string output : {"solution", "report"}) {
    if (!arguments.has(output)) continue;
    io::OutputFile::check_writable(arguments.value(output));
    if (fs::is_other(arguments.value(output))) continue;
    for (const char* other : {"matrix", "rhs", "coordinates", "nullspace", "xml", "report"}) {
      if (other != output && arguments.has(other) && !fs::is_other(arguments.value(other)) &&
          file_of(other) == file_of(output.c_str())) {
        throw InputError(text("--", output, " and --", other, " name the same file"));
      }
    }
  }
}

Options options_of(const Arguments& arguments) {
  Options options = arguments.has("xml") ? read_xml_options(arguments.value("xml")) : Options{};
  options.backend = arguments.backend().value_or(options.backend);
  if (const auto size = arguments.count("block-size", 64)) options.preconditioner.block_size = size;
  return options;
}

System system_of(const Arguments& arguments, std::optional<int> block_size,
                 const Communicator& world) {
  const io::SystemFiles files{arguments.value("matrix"), arguments.value("rhs"),
                              arguments.value("coordinates"), arguments.value("nullspace")};
  if (arguments.has("matrix")) {
    return io::read_system(files, block_size.value_or(1), world.rank(), world.size());
  }
  System system = gallery::create(arguments.value("problem"), world.rank(), world.size());
  if (arguments.has("no-coordinates")) system.coordinates = {};
  io::read_vectors(files, block_size.value_or(system.matrix.block_size), system);
  return system;
}

int solve(const Arguments& arguments, const Communicator& world, std::ostream& out) {
  check_combination(arguments);
  const int repeats = arguments.count("repeat", most_repeats).value_or(1);
  Options options;
  world.collectively([&] {
    options = options_of(arguments);
    if (world.rank() == 0) check_outputs(arguments);
  });
  System system;  // outlives the engine, which borrows its arrays
  const auto engine = Engine::create(MPI_COMM_WORLD, options.backend);
  world.collectively(
      [&] { system = system_of(arguments, options.preconditioner.block_size, world); });

  engine->set_matrix(system.matrix.input(), options.storage);
  HostArray<double> x;
  const Measurement run = measure(*engine, system, options, repeats, x);
  out << run.setup << run.solve << std::flush;

  world.collectively([&] {
    if (arguments.has("solution")) write_solution(arguments.value("solution"), std::move(x), world);
    if (arguments.has("report") && world.rank() == 0) {
      const std::string input = arguments.value(arguments.has("matrix") ? "matrix" : "problem");
      write_report(arguments.value("report"), input, world.size(), run);
    }
  });
  if (arguments.has("profile")) out << profile_table(profile(*engine, system, options));
  return run.solve.converged() ? exit_converged : exit_not_converged;
}

Program program() {
  return {"plinthos-solve",
          "Usage: [mpirun -n RANKS] plinthos-solve (--matrix=FILE | --problem=SPEC) [OPTION...]\n"
          "Solves A x = b by a Krylov method with algebraic multigrid. Matrices and vectors are\n"
          "Matrix Market files.\n",
          {{"matrix", "FILE", "a real, square matrix"},
           {"problem", "SPEC", "a model problem from the list below, such as elasticity:20"},
           {"rhs", "FILE", "b (default: all ones, or the model problem's own)"},
           {"block-size", "N", "unknowns per node, in consecutive rows (1 to 64)"},
           {"coordinates", "FILE", "a row for each node, from which rigid-body modes are made"},
           {"nullspace", "FILE", "near-nullspace vectors, one in each column"},
           {"no-coordinates", "", "withhold a model problem's coordinates"},
           {"xml", "FILE", "a Teuchos parameter list; the options here override it"},
           {"backend", "auto|cuda|host", "where to solve (default: the GPU, if one is visible)"},
           {"repeat", "N", "set up and solve N times, and report the fastest"},
           {"solution", "FILE", "write x, also when it did not converge"},
           {"report", "FILE", "write the outcome as JSON"},
           {"profile", "", "time each kernel in one more run"}},
          "Model problems, with their defaults:\n" + gallery::describe_families() +
              "\nExit code: 0 converged, 1 not converged, 2 bad input or another error.\n",
          solve};
}

}  // namespace
}  // namespace plinthos::driver

int main(int argc, char** argv) {
  return plinthos::driver::run(plinthos::driver::program(), argc, argv);
}
