#include "driver/outputs.hpp"

#include <nlohmann/json.hpp>
#include <numeric>

#include "io/matrix_market_writer.hpp"
#include "io/output_file.hpp"

namespace plinthos::driver {
namespace {

/// Only rank 0 has the file. `sizes` has each rank's rows.
void write_column(std::optional<io::OutputFile>& file, const double* own,
                  const std::vector<Size>& sizes, const Communicator& world) {
  const auto part_of = [&](int owner, int partner) {
    return Neighbours{{partner, 0, static_cast<Index>(sizes[owner])}};
  };
  if (!file) {
    world.deliver(part_of(world.rank(), 0), own, {});
    return;
  }
  io::write_values(*file, {own, own + sizes[0]});
  for (int owner = 1; owner < world.size(); ++owner) {
    const std::vector<double> part = world.deliver({}, own, part_of(owner, owner));
    io::write_values(*file, {part.begin(), part.end()});
  }
}

}  // namespace

void write_solution(const std::string& path, const HostArray<double>& x, int columns,
                    const Communicator& world) {
  const Size rows = static_cast<Size>(x.size()) / columns;
  const std::vector<Size> sizes = world.all_gather_sizes(rows);
  std::optional<io::OutputFile> file;
  if (world.rank() == 0) {
    io::write_array_header(file.emplace(path), std::accumulate(sizes.begin(), sizes.end(), Size{0}),
                           columns);
  }
  for (int column = 0; column < columns; ++column)
    write_column(file, x.data() + column * rows, sizes, world);
  if (file) file->commit();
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
  for (const SolveReport& column : run.columns) {
    report["columns"].push_back({{"converged", column.converged()},
                                 {"status", to_string(column.status)},
                                 {"iterations", column.iterations},
                                 {"residual", column.residual}});
  }
  report["history"] = run.solve.history;
  io::OutputFile file(path);
  file.write(report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  file.commit();
}

}  // namespace plinthos::driver
