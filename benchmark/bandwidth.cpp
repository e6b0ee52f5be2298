// The profile's main phases, against the least bytes that the levels' sizes say they must move.
#include <algorithm>
#include <map>

#include "study.hpp"

namespace plinthos::benchmark {
namespace {

/// Bytes read plus bytes written in a second, by a large copy within the back end's memory.
double copy_rate(const Trial& trial) {
  Session& session = trial.session();
  const Size bytes = Size{1} << (session.backend() == Backend::cuda ? 31 : 27);
  const std::shared_ptr<void> from = session.allocate(bytes);
  const std::shared_ptr<void> to = session.allocate(bytes);
  const auto copy = [&] {
    return trial.seconds([&] { session.copy(to.get(), from.get(), bytes); });
  };
  return 2 * static_cast<double>(bytes) / std::min(copy(), trial.fastest(copy));
}

/// A level's matrix with these bytes for a value and for a block's column, and some vectors.
double bytes_of(const LevelSummary& level, int value, int column, int per_unknown = 0) {
  const GlobalIndex blocks = level.stored_values / level.block_size / level.block_size;
  return static_cast<double>(value * level.stored_values + column * blocks +
                             per_unknown * level.unknowns);
}

struct Phase {
  double seconds = 0;
  double bytes = 0;
};

std::map<std::string, Phase> phases_of(const std::vector<ProfileEntry>& profile,
                                       const SetupReport& setup) {
  const std::vector<LevelSummary>& levels = setup.levels;
  const int narrow = std::stoi(setup.precision.substr(2)) / 8;
  std::map<std::string, Phase> phases;
  for (std::size_t l = 0; l + 1 < levels.size(); ++l) {
    const double matrix = bytes_of(levels[l], 8, 4);
    phases["aggregation"].bytes += matrix;
    phases["transfers"].bytes += matrix;
    phases["galerkin"].bytes += matrix + bytes_of(levels[l + 1], 8, 4);
    phases["packing"].bytes += matrix + bytes_of(levels[l], narrow, 2);
  }
  const bool is_in_floats =
      std::any_of(profile.begin(), profile.end(),
                  [](const ProfileEntry& entry) { return entry.kernel == "narrow"; });
  const int krylov = is_in_floats ? 4 : 8;
  phases["packing"].bytes += is_in_floats ? bytes_of(levels[0], krylov - narrow, 0)
                                          : bytes_of(levels[0], 8, 4) + bytes_of(levels[0], 8, 2);

  // Other methods run Krylov steps on coarse levels too, and the profile does not tell them apart.
  const bool has_one_krylov_matrix = setup.method == "smoothed aggregation";
  const std::string smoothing = "solve/smoothing ";
  for (const ProfileEntry& entry : profile) {
    const int products = entry.kernel == "product" ? entry.calls : 0;
    const auto add = [&](const char* name, double bytes) {
      phases[name].seconds += entry.seconds;
      phases[name].bytes += bytes;
    };
    if (entry.phase.rfind(smoothing, 0) == 0) {
      const int l = std::stoi(entry.phase.substr(smoothing.size()));
      add(l == 0 ? "finest" : "coarse", products * bytes_of(levels.at(l), narrow, 2, 3 * 4));
    } else if (entry.phase == "solve" && products > 0 && has_one_krylov_matrix) {
      add("product", products * bytes_of(levels[0], krylov, 2, 2 * krylov));
    }
    for (const char* name : {"aggregation", "transfers", "galerkin", "packing"}) {
      if (entry.phase.find(name) != std::string::npos) add(name, 0);
    }
  }
  return phases;
}

void compare(const Trial& trial) {
  if (trial.world.size() > 1) throw InputError("the model is of one rank");
  const driver::Measurement run = trial.measure();
  auto phases = phases_of(driver::profile(trial.session(), trial.system, trial.options), run.setup);
  const double rate = copy_rate(trial);
  std::vector<std::string> cells{trial.name, fixed(1e-9 * rate)};
  for (const char* name :
       {"aggregation", "transfers", "galerkin", "packing", "product", "finest", "coarse"}) {
    const auto [seconds, bytes] = phases[name];
    cells.push_back(
        seconds > 0 ? text(fixed(1e3 * seconds, 1), " (", fixed(100 * bytes / rate / seconds), "%)")
                    : "-");
  }
  trial.table.add(cells);
}

Study study() {
  return {"bandwidth",
          "Gives each phase's milliseconds, and its least bytes as a share of the copy rate.",
          {"poisson7:256", "poisson27:160", "tetrahedra:160", "convection:200", "elasticity:80"},
          {"case", "copy GB/s", "aggregation", "prolongator", "Galerkin product", "packing",
           "Krylov product", "finest smoother", "coarse smoothers"},
          compare,
          1};
}

}  // namespace
}  // namespace plinthos::benchmark

int main(int argc, char** argv) {
  return plinthos::benchmark::run(plinthos::benchmark::study(), argc, argv);
}
