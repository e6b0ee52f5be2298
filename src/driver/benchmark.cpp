// plinthos-benchmark: many cases in one warm process, against the peers' times.
#include <cmath>
#include <cstdlib>
#include <ostream>

#include "driver/benchmark_case.hpp"
#include "driver/benchmark_table.hpp"
#include "driver/parameter_file.hpp"
#include "driver/peer_times.hpp"
#include "driver/profile_table.hpp"
#include "driver/program.hpp"
#include "exec/error.hpp"

namespace plinthos::driver {
namespace {

struct Variant {
  std::string name;
  Options options;
};

struct Plan {
  std::vector<Variant> variants;
  PeerTimes peers;
  int repeats = 1;
  bool profiles = false;
};

Plan plan_of(const Arguments& arguments) {
  Plan plan;
  for (const std::string& file : arguments.values("xml")) {
    plan.variants.push_back({file, file == "defaults" ? Options{} : read_parameter_file(file)});
  }
  if (plan.variants.empty()) plan.variants.emplace_back();
  if (arguments.has("peers")) {
    plan.peers = read_peer_times(arguments.value("peers"));
  } else if (const char* data = std::getenv("PLINTHOS_TEST_DATA"); data != nullptr && *data != 0) {
    plan.peers = read_peer_times(text(data, "/benchmark/peers.tsv"));
  }
  plan.repeats = arguments.count("repeat", most_repeats).value_or(4);
  plan.profiles = arguments.has("profile");
  return plan;
}

/// ‖b − Ax‖ of a whole system, over what the tolerance is relative to when the guess is zero.
double host_residual(const System& system, const HostArray<double>& x, ResidualScale scale) {
  const HostArray<double> product = multiply(system.matrix, x.data());
  long double residual = 0;
  long double rhs = 0;
  for (std::size_t i = 0; i < product.size(); ++i) {
    const long double b = system.rhs[i];
    residual += (b - product[i]) * (b - product[i]);
    rhs += b * b;
  }
  const bool is_absolute = scale == ResidualScale::none || rhs == 0;
  return static_cast<double>(std::sqrt(is_absolute ? residual : residual / rhs));
}

Result solve(Session& session, const Case& loaded, const Options& options, const Plan& plan) {
  const HostMatrix& matrix = loaded.system.matrix;
  const Communicator& world = session.communicator();
  session.set_matrix({matrix.input()}, options.storage);
  HostArray<double> x;
  Result result;
  result.run = measure(session, loaded.system, options, plan.repeats, x);
  result.residual = world.size() == 1 ? host_residual(loaded.system, x, options.krylov.scale)
                                      : result.run.solve.residual;
  // The two recomputations round differently.
  result.is_solved =
      result.run.solve.converged() && result.residual <= 1.01 * options.krylov.tolerance;
  result.stored_values = world.reduce(static_cast<double>(matrix.values.size()), Reduction::sum);
  result.rows = static_cast<double>(matrix.global_rows * matrix.block_size);
  result.matrix_bytes = static_cast<double>(8 * matrix.values.size() +
                                            4 * (matrix.columns.size() + matrix.offsets.size()));
  if (plan.peers.count(loaded.problem) != 0) result.peer_ms = plan.peers.at(loaded.problem);
  return result;
}

void run_case(const std::string& name, const Plan& plan, Session& session, BenchmarkTable& table,
              std::ostream& out) {
  const Communicator& world = session.communicator();
  Case loaded;
  try {
    loaded = load_case(name, world);
  } catch (const std::exception& error) {
    for (const Variant& v : plan.variants) table.add_failure(name, v.name, explain(error));
    return;
  }
  for (const auto& [variant, given] : plan.variants) {
    const Options options = loaded.with_block_size(given);
    try {
      table.add(name, variant, solve(session, loaded, options, plan));
      if (plan.profiles) {
        out << session.setup_report() << profile_table(profile(session, loaded.system, options))
            << std::flush;
      }
    } catch (const std::exception& error) {
      session.set_profiling(false);
      table.add_failure(name, variant, explain(error));
    }
  }
  session.set_matrix({}, {});  // the session may have borrowed the case's arrays
}

std::vector<std::string> cases_of(const Arguments& arguments) {
  if (!arguments.has("suite") && arguments.operands().empty()) return suite("main");
  std::vector<std::string> cases;
  for (const std::string& name : arguments.values("suite")) {
    for (const std::string& member : suite(name)) cases.push_back(member);
  }
  cases.insert(cases.end(), arguments.operands().begin(), arguments.operands().end());
  return cases;
}

int benchmark(const Arguments& arguments, const Communicator& world, std::ostream& out) {
  const std::vector<std::string> cases = cases_of(arguments);
  Plan plan;
  world.collectively([&] { plan = plan_of(arguments); });
  const auto session = std::make_unique<Session>(
      MPI_COMM_WORLD, arguments.backend().value_or(plan.variants[0].options.backend));
  out << "Back end: " << (session->backend() == Backend::cuda ? "cuda" : "host")
      << ". Ranks: " << world.size() << ". Fastest of " << plan.repeats << ".\n";
  BenchmarkTable table(out, cases);
  for (const std::string& name : cases) run_case(name, plan, *session, table, out);
  table.print_means();
  return table.all_solved() ? exit_converged : exit_not_converged;
}

Program program() {
  return {
      "plinthos-benchmark",
      "Usage: [mpirun -n RANKS] plinthos-benchmark [CASE...] [OPTION...]\n"
      "Times setup and solve on each case, or on the main suite.\n",
      {{"suite", "main|general", "run these cases first", true},
       {"repeat", "N", "report the fastest of N runs (default: 4)"},
       backend_flag(),
       {"xml", "FILE", "parameters, or 'defaults'; give several to compare them", true},
       {"peers", "FILE", "their times (default: $PLINTHOS_TEST_DATA/benchmark/peers.tsv)"},
       {"profile", "", "print the hierarchy, and time each kernel in one more run"}},
      describe_cases() + "\nExit code: 0 every case was solved, 1 not every case, 2 an error.\n",
      benchmark};
}

}  // namespace
}  // namespace plinthos::driver

int main(int argc, char** argv) {
  return plinthos::driver::run(plinthos::driver::program(), argc, argv);
}
