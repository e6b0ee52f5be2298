// plinthos-solve: one system, from files or from the gallery.
#include <unistd.h>

#include <filesystem>
#include <iostream>

#include "amgx/plan.hpp"
#include "driver/interrupts.hpp"
#include "driver/measure.hpp"
#include "driver/outputs.hpp"
#include "driver/parameter_file.hpp"
#include "driver/parameter_xml.hpp"
#include "driver/profile_table.hpp"
#include "driver/program.hpp"
#include "exec/error.hpp"
#include "gallery/gallery.hpp"
#include "io/config_text.hpp"
#include "io/hypre_ij.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "io/system_files.hpp"
#include "io/words.hpp"

namespace plinthos::driver {
namespace {

void check_combination(const Arguments& arguments) {
  if (!arguments.operands().empty()) {
    throw InputError(text("'", arguments.operands()[0], "' belongs to no option; see --help"));
  }
  if (!arguments.has("matrix") && !arguments.has("problem") && !arguments.has("print-xml")) {
    throw InputError("give --matrix=FILE or --problem=NAME:SIZE; see --help");
  }
  for (const auto& [one, other] : {std::pair("matrix", "problem"),
                                   {"xml", "amgx-config"},
                                   {"coordinates", "nullspace"},
                                   {"coordinates", "no-coordinates"}}) {
    if (arguments.has(one) && arguments.has(other)) {
      throw InputError(text("give --", one, " or --", other, ", not both"));
    }
  }
}

/// Whether writing the output would replace the other file, or one of its parts.
bool would_replace(const std::string& output, const std::string& other) {
  namespace fs = std::filesystem;
  if (fs::is_other(other)) return false;
  std::vector<std::string> files = io::hypre_parts(other);
  files.push_back(other);
  return std::any_of(files.begin(), files.end(), [&](const std::string& file) {
    return fs::weakly_canonical(fs::absolute(file)) == fs::weakly_canonical(fs::absolute(output));
  });
}

/// Finds out before the solve whether its results can be kept, and that they destroy nothing.
void prepare_outputs(const Arguments& arguments) {
  std::vector<std::string> files;
  for (const std::string output : {"solution", "report", "save-method"}) {
    if (!arguments.has(output)) continue;
    const std::string path = arguments.value(output);
    io::OutputFile::check_writable(path);
    if (std::filesystem::is_other(path)) continue;
    files.push_back(path);
    for (const char* other :
         {"matrix", "rhs", "guess", "coordinates", "nullspace", "gradient", "curl", "fields",
          "schur", "xml", "amgx-config", "report", "save-method"}) {
      if (other != output && arguments.has(other) && would_replace(path, arguments.value(other)))
        throw InputError(text("--", output, " and --", other, " name the same file"));
    }
  }
  remove_drafts_on_interrupt(files);
}

std::optional<amgx::Config> amgx_config_of(const Arguments& arguments) {
  if (!arguments.has("amgx-config")) return {};
  amgx::Config config;
  config.add(io::read_config_file(arguments.value("amgx-config")), arguments.value("amgx-config"));
  return config;
}

/// An AMGX configuration's meaning depends on the matrix's block size.
amgx::Plan plan_of(const Arguments& arguments, const std::optional<amgx::Config>& config,
                   Options listed, int block_size) {
  const std::optional<int> given_size = arguments.count("block-size", largest_block_size);
  amgx::Plan plan;
  plan.options = listed;
  if (config) plan = amgx::make_plan(*config, std::max(block_size, given_size.value_or(1)));
  Options& options = plan.options;
  options.backend = arguments.backend().value_or(options.backend);
  if (given_size) options.preconditioner.block_size = given_size;
  return plan;
}

io::Triangle triangle_of(const Arguments& arguments) {
  if (!arguments.has("triangle")) return io::Triangle::unknown;
  const std::string word = arguments.value("triangle");
  if (word == "symmetric") return io::Triangle::symmetric;
  if (word == "general") return io::Triangle::general;
  throw InputError("--triangle must be symmetric or general, not '" + word + "'");
}

io::StoredSystem system_of(const Arguments& arguments, std::optional<int> block_size,
                           const Communicator& world, ProgressLine& progress) {
  const io::ReadObserver observer([&](const std::string& path, double share) {
    const std::string name = std::filesystem::path(path).filename();
    progress.show(text("read ", static_cast<int>(100 * share), "% of ", io::excerpt(name)));
  });
  progress.show(arguments.has("matrix") ? "reading" : "generating the problem");
  const io::SystemFiles files{arguments.value("matrix"),      arguments.value("rhs"),
                              arguments.value("coordinates"), arguments.value("nullspace"),
                              triangle_of(arguments),         arguments.value("gradient"),
                              arguments.value("curl"),        arguments.value("fields"),
                              arguments.value("schur"),       arguments.value("guess")};
  if (arguments.has("matrix")) {
    return io::read_system(files, block_size, world.rank(), world.size());
  }
  io::StoredSystem system{
      gallery::create(arguments.value("problem"), world.rank(), world.size()), {}, true};
  if (arguments.has("no-coordinates")) system.coordinates = {};
  io::read_companions(files, block_size.value_or(system.matrix.block_size), world.rank(),
                      world.size(), system);
  return system;
}

void print_outcome(std::ostream& out, const Measurement& run) {
  out << run.setup;
  if (run.columns.size() > 1) {
    int number = 0;
    for (SolveReport column : run.columns) {
      column.notes.clear();
      out << "column " << ++number << ": " << column;
    }
    out << "the worst of all: ";
  }
  out << run.solve << std::flush;
}

int solve(const Arguments& arguments, const Communicator& world, std::ostream& out) {
  check_combination(arguments);
  const int repeats = arguments.count("repeat", most_repeats).value_or(1);
  std::optional<amgx::Config> config;
  amgx::Plan plan;
  const Options& options = plan.options;
  world.collectively([&] {
    config = amgx_config_of(arguments);
    plan =
        plan_of(arguments, config,
                arguments.has("xml") ? read_parameter_file(arguments.value("xml")) : Options{}, 1);
    if (world.rank() == 0) prepare_outputs(arguments);
  });
  if (arguments.has("print-xml")) {
    if (world.rank() == 0) std::cerr << plan.notice();
    out << parameter_xml(options);
    return 0;
  }
  io::StoredSystem system;  // outlives the session, which borrows its arrays
  const auto session = std::make_unique<Session>(MPI_COMM_WORLD, options.backend);
  const bool shows_progress =
      world.rank() == 0 && (arguments.has("progress") || isatty(STDERR_FILENO) != 0);
  ProgressLine progress(shows_progress);
  world.collectively(
      [&] { system = system_of(arguments, options.preconditioner.block_size, world, progress); });
  progress.hide();
  plan = plan_of(arguments, config, options, system.matrix.block_size);
  out << plan.notice();

  progress.show("checking the matrix");
  session->set_matrix({system.matrix.input()}, options.storage);
  HostArray<double> x;
  Start start{std::move(system.guess), plan.role, &out, system.rhs_columns,
              world.any(shows_progress) ? &progress : nullptr};
  Measurement run = measure(*session, system, options, repeats, x, start);
  run.solve.notes.insert(run.solve.notes.begin(), system.notes.begin(), system.notes.end());
  progress.hide();
  print_outcome(out, run);
  start.notes = nullptr;

  world.collectively([&] {
    if (arguments.has("solution")) {
      const std::string path = arguments.value("solution");
      if (!std::filesystem::is_other(path)) progress.show("writing the solution");
      write_solution(path, x, system.rhs_columns, world);
      progress.hide();
    }
    if (arguments.has("save-method") && world.rank() == 0) {
      io::OutputFile file(arguments.value("save-method"));
      file.write(parameter_xml(as_run(options, run.setup, run.solve)));
      file.commit();
    }
    if (arguments.has("report") && world.rank() == 0) {
      const std::string input = arguments.value(arguments.has("matrix") ? "matrix" : "problem");
      write_report(arguments.value("report"), input, world.size(), run);
    }
  });
  if (arguments.has("profile")) out << profile_table(profile(*session, system, options, start));
  return run.solve.converged() ? exit_converged : exit_not_converged;
}

Program program() {
  return {
      "plinthos-solve",
      "Usage: [mpirun -n RANKS] plinthos-solve (--matrix=FILE | --problem=SPEC) [OPTION...]\n"
      "Solves A x = b by a Krylov method with algebraic multigrid. Files are in the forms of\n"
      "Matrix Market, Harwell-Boeing, Rutherford-Boeing, hypre, AMGX or PETSc, with gzip or not.\n",
      {{"matrix", "FILE", "a real, square matrix, and any b and guess stored with it"},
       {"problem", "SPEC", "a model problem from the list below, such as elasticity:20"},
       {"rhs", "FILE", "b, in one column or several (default: the system's own, or all ones)"},
       {"guess", "FILE", "the first x, with a column for each of b's (default: the file's, or 0)"},
       {"triangle", "KIND", "a PETSc matrix with only an upper triangle is: symmetric, general"},
       {"block-size", "N", "unknowns per node, in consecutive rows (1 to 64)"},
       {"coordinates", "FILE", "a row for each node, from which rigid-body modes are made"},
       {"nullspace", "FILE", "near-nullspace vectors, one in each column"},
       {"gradient", "FILE", "edges x vertices, for Maxwell; the coordinates are the vertices'"},
       {"curl", "FILE", "faces x edges, for H(div), together with the gradient"},
       {"fields", "FILE", "the field of each unknown, from 0; any constraints are the last"},
       {"schur", "FILE", "about minus the Schur complement, on the last field"},
       {"no-coordinates", "", "withhold a model problem's coordinates"},
       {"xml", "FILE", "a Teuchos parameter list; the options here override it"},
       {"amgx-config", "FILE", "an AMGX configuration, in place of --xml"},
       {"print-xml", "", "print the options as a parameter list, and solve nothing"},
       backend_flag(),
       {"repeat", "N", "set up and solve N times, and report the fastest"},
       {"solution", "FILE", "write x, also when it did not converge"},
       {"report", "FILE", "write the outcome as JSON"},
       {"save-method", "FILE", "write the method that ran as a parameter list, for --xml"},
       {"progress", "",
        "show the progress even where standard error is no terminal, as under mpirun"},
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
