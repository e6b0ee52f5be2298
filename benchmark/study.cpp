#include "study.hpp"

#include <algorithm>
#include <ctime>
#include <ostream>

#include "exec/stopwatch.hpp"

namespace plinthos::benchmark {
namespace {

int run_cases(const Study& study, const driver::Arguments& arguments, const Communicator& world,
              std::ostream& out) {
  const auto& cases = arguments.operands().empty() ? study.cases : arguments.operands();
  const int repeats = arguments.count("repeat", driver::most_repeats).value_or(study.repeats);
  Options options;
  options.backend = study.backend.value_or(arguments.backend().value_or(Backend::automatic));
  std::size_t name_width = 0;
  for (const std::string& name : cases) name_width = std::max(name_width, name.size());
  Table table(out, study.titles, name_width);

  std::unique_ptr<Session> session;
  int code = driver::exit_converged;
  for (const std::string& name : cases) {
    driver::Case loaded;
    bool has_matrix = false;
    const auto session_with_matrix = [&]() -> Session& {
      if (!session) session = std::make_unique<Session>(MPI_COMM_WORLD, options.backend);
      if (!has_matrix) session->set_matrix({loaded.system.matrix.input()}, options.storage);
      has_matrix = true;
      return *session;
    };
    try {
      loaded = driver::load_case(name, world);
      study.run({name, loaded.system, loaded.with_block_size(options), repeats, world, arguments,
                 table, session_with_matrix});
    } catch (const Error& error) {
      table.add({name, text("FAILED: ", error.what())});
      code = driver::exit_not_converged;
    }
    if (session) session->set_matrix({}, {});  // it may have borrowed the case's arrays
  }
  out << (session ? "\nBack end: " + session->setup_report().backend + ". " : "\n")
      << "Ranks: " << world.size() << ". Fastest of " << repeats
      << (arguments.has("cpu-time") ? ", in processor time" : "") << ".\n";
  return code;
}

}  // namespace

double Trial::seconds(const std::function<void()>& work) const {
  world.checkpoint();
  const std::clock_t start = std::clock();
  const Stopwatch watch;
  work();
  const double elapsed = watch.seconds();
  const double used = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  return world.reduce(arguments.has("cpu-time") ? used : elapsed, Reduction::max);
}

double Trial::fastest(const std::function<double()>& run) const {
  double least = run();
  for (int repeat = 1; repeat < repeats; ++repeat) least = std::min(least, run());
  return least;
}

driver::Measurement Trial::measure() const {
  HostArray<double> x;
  driver::Measurement fastest = driver::measure(session(), system, options, repeats, x);
  solved(fastest.solve);
  return fastest;
}

SolveReport Trial::solve(const KrylovOptions& krylov) const {
  HostArray<double> x(system.rhs.size());
  return session().solve(driver::from_zero(system.matrix.unknowns(), system.rhs.data(), x.data()),
                         krylov);
}

int run(const Study& study, int argc, char** argv) {
  driver::Program program;
  program.name = "plinthos-benchmark-" + study.name;
  program.introduction = text("Usage: ", program.name, " [CASE...] [OPTION...]\n", study.purpose,
                              "\nThe default cases are");
  for (const std::string& name : study.cases) program.introduction += ' ' + name;
  program.introduction += ".\n";
  program.flags = {
      {"repeat", "N", text("report the fastest of N runs (default: ", study.repeats, ")")}};
  program.flags.insert(program.flags.end(), study.flags.begin(), study.flags.end());
  if (!study.backend) program.flags.push_back(driver::backend_flag());
  if (study.backend == Backend::host) {
    program.flags.push_back({"cpu-time", "", "count processor time, for a busy machine"});
  }
  program.epilogue = driver::describe_cases();
  program.body = [&](const driver::Arguments& arguments, const Communicator& world,
                     std::ostream& out) { return run_cases(study, arguments, world, out); };
  return driver::run(program, argc, argv);
}

const SolveReport& solved(const SolveReport& report) {
  if (!report.converged()) throw Error(text("the solve ended with: ", to_string(report.status)));
  return report;
}

}  // namespace plinthos::benchmark
