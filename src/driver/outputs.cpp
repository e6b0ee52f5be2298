#include "driver/outputs.hpp"

#include <nlohmann/json.hpp>
#include <numeric>

#include "io/matrix_market_writer.hpp"
#include "io/output_file.hpp"

namespace plinthos::driver {

void write_solution(const std::string& path, HostArray<double> x, const Communicator& world) {
  const std::vector<Size> sizes = world.all_gather_sizes(static_cast<Size>(x.size()));
  const auto part_of = [&](int owner, int partner) {
    return Neighbours{{partner, 0, static_cast<Index>(sizes[owner])}};
  };
  if (world.rank() != 0) {
    world.deliver(part_of(world.rank(), 0), x.data(), {});
    return;
  }
  io::OutputFile file(path);
  io::write_array_header(file, std::accumulate(sizes.begin(), sizes.end(), Size{0}));
  io::write_values(file, x);
  for (int owner = 1; owner < world.size(); ++owner) {
    const std::vector<double> part = world.deliver({}, x.data(), part_of(owner, owner));
    x.assign(part.begin(), part.end());
    io::write_values(file, x);
  }
  file.commit();
}

void write_report(const std::string& path, const std::string& input, int ranks,
                  const Measurement& run) {
  using Json = nlohmann::ordered_json;
  Json report;
  report["input"] = input;
  report["converged"] = run.solve.converged();
  report["status"] = to_string(run.solve.status);
  report["iterations"] = run.solve.iterations;
  report["residual"] = run.solve.residual;
  report["setup_seconds"] = run.setup.seconds;
  report["solve_seconds"] = run.solve.seconds;
  report["transfer_seconds"] = run.setup.transfer_seconds + run.solve.transfer_seconds;
  report["levels"] = run.setup.levels.size();
  report["operator_complexity"] = run.setup.operator_complexity;
  report["backend"] = run.setup.backend;
  report["transport"] = run.setup.transport;
  report["method"] = run.setup.method;
  report["krylov"] = run.solve.krylov;
  report["precision"] = run.setup.precision;
  report["ranks"] = ranks;
  report["peak_bytes"] = run.solve.peak_bytes;
  report["krylov_bytes"] = run.solve.krylov_bytes;
  report["notes"] = run.setup.notes;
  for (const std::string& note : run.solve.notes) report["notes"].push_back(note);
  report["hierarchy"] = Json::array();
  for (const LevelSummary& level : run.setup.levels) {
    Json& row = report["hierarchy"].emplace_back();
    row["unknowns"] = level.unknowns;
    row["block_size"] = level.block_size;
    row["stored_values"] = level.stored_values;
    row["ranks"] = level.ranks;
  }
  for (const auto& [name, traffic] : {std::pair("setup_traffic", run.setup.traffic),
                                      std::pair("solve_traffic", run.solve.traffic)}) {
    report[name]["messages"] = traffic.messages;
    report[name]["bytes"] = traffic.bytes;
    report[name]["reductions"] = traffic.reductions;
  }
  report["history"] = run.solve.history;
  io::OutputFile file(path);
  file.write(report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  file.commit();
}

}  // namespace plinthos::driver
