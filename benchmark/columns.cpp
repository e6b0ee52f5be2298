// Eight right-hand sides in one call, against eight calls.
#include <algorithm>

#include "study.hpp"

namespace plinthos::benchmark {
namespace {

constexpr int columns = 8;

void compare(const Trial& trial) {
  Session& session = trial.session();
  trial.measure();
  const HostArray<double>& rhs = trial.system.rhs;
  const Size size = trial.system.matrix.unknowns();
  HostArray<double> b(columns * size);
  HostArray<double> x(columns * size);
  for (int j = 0; j < columns; ++j) {
    std::rotate_copy(rhs.begin(), rhs.begin() + j * size / columns, rhs.end(),
                     b.begin() + j * size);
  }

  std::vector<std::string> cells{trial.name};
  const auto in_groups_of = [&](int width) {
    int iterations = 0;
    const double seconds = trial.fastest([&] {
      double sum = 0;
      for (int first = 0; first < columns; first += width) {
        const SolveRequest request =
            driver::from_zero(size, b.data() + first * size, x.data() + first * size);
        for (const SolveReport& report :
             session.solve_columns(request, width, size, size, trial.options.krylov)) {
          sum += solved(report).seconds;
          iterations = std::max(iterations, report.iterations);
        }
      }
      return sum;
    });
    cells.insert(cells.end(), {milliseconds(seconds), text(iterations)});
    return seconds;
  };
  const double apart = in_groups_of(1);
  const double together = in_groups_of(columns);
  cells.push_back(fixed(100 * together / apart));
  trial.table.add(cells);
}

Study study() {
  return {"columns",
          "Times eight right-hand sides, one by one and together, without the setup.",
          {"poisson27:160", "elasticity:80"},
          {"case", "one by one ms", "iters", "together ms", "iters", "%"},
          compare,
          2};
}

}  // namespace
}  // namespace plinthos::benchmark

int main(int argc, char** argv) {
  return plinthos::benchmark::run(plinthos::benchmark::study(), argc, argv);
}
