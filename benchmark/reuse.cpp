// Setup after new values, for each kind of reuse, against a setup from nothing.
#include "study.hpp"

namespace plinthos::benchmark {
namespace {

void compare(const Trial& trial) {
  Session& session = trial.session();
  const System& system = trial.system;
  trial.measure();  // warms the memory pool
  std::vector<std::string> cells{trial.name};
  double from_nothing = 0;
  for (const auto& [reuse, name] : {std::pair(Reuse::none, "none"),
                                    {Reuse::aggregates, "tP"},
                                    {Reuse::transfers, "RP"},
                                    {Reuse::full, "full"}}) {
    Options options = trial.options;
    options.preconditioner.reuse = reuse;
    const double seconds = trial.fastest([&] {
      session.set_values(system.matrix.values.data());  // the session takes them to be new
      session.setup(options.preconditioner, {system.nullspace.input(), system.coordinates.input()},
                    Role::inside_solver);
      return session.setup_report().seconds;
    });
    const std::string kept = session.setup_report().reuse;
    if (kept != name) throw Error(text("asked to reuse ", name, ", the setup reused ", kept));
    solved(trial.solve(options.krylov));
    cells.push_back(milliseconds(seconds));
    if (reuse == Reuse::none) {
      from_nothing = seconds;
    } else {
      cells.push_back(fixed(100 * seconds / from_nothing));
    }
  }
  trial.table.add(cells);
}

Study study() {
  return {"reuse",
          "Times the setup after new values, for each 'reuse: type'.",
          {"poisson27:160", "reservoir:200", "tetrahedra:160", "convection:200", "elasticity:80"},
          {"case", "none ms", "tP ms", "tP %", "RP ms", "RP %", "full ms", "full %"},
          compare};
}

}  // namespace
}  // namespace plinthos::benchmark

int main(int argc, char** argv) {
  return plinthos::benchmark::run(plinthos::benchmark::study(), argc, argv);
}
