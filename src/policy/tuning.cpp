#include "policy/tuning.hpp"

#include "exec/error.hpp"

namespace plinthos {
namespace {

/// Up to this degree, the iterations that Chebyshev's polynomial saves nearly pay for it.
constexpr int highest_cheap_degree = 3;
/// Within these, the prolongator's step costs an iteration or two at most. MueLu's is 4/3.
constexpr double least_cheap_damping = 1;
constexpr double most_cheap_damping = 1.5;

/// Colouring for Gauss–Seidel doubles a setup, and Jacobi's sweeps are not weighted as MueLu's are.
bool is_costly(const SmootherOptions& smoother) {
  if (smoother.type == SmootherType::dilu) return false;  // which MueLu does not have
  if (smoother.sweeps_before || smoother.sweeps_after) return true;
  if (smoother.type == SmootherType::chebyshev) return smoother.sweeps > highest_cheap_degree;
  return smoother.type != SmootherType::automatic || smoother.sweeps || smoother.damping;
}

}  // namespace

bool insists(const PreconditionerOptions& options) {
  return options.method || options.type != PreconditionerType::automatic || !options.falls_back ||
         options.multigrid.max_levels == 1;
}

const char* key_of(Tuning tuning) {
  constexpr const char* keys[] = {"smoother: type", "smoother: pre or post", "cycle type",
                                  "multigrid algorithm", "sa: damping factor"};
  return keys[static_cast<int>(tuning)];
}

std::vector<Tuning> costly_tuning(const PreconditionerOptions& options) {
  if (insists(options)) return {};
  const MultigridOptions& amg = options.multigrid;
  const std::optional<double> damping = amg.coarsening.damping;
  std::vector<Tuning> costly;
  if (is_costly(amg.smoother)) costly.push_back(Tuning::smoother);
  if (amg.smoother.sides && amg.smoother.sides != SmoothingSides::both)
    costly.push_back(Tuning::sides);
  if (amg.cycle == CycleType::w) costly.push_back(Tuning::cycle);
  if (amg.coarsening.prolongation == Prolongation::plain) costly.push_back(Tuning::prolongator);
  if (damping && (*damping < least_cheap_damping || *damping > most_cheap_damping))
    costly.push_back(Tuning::prolongator_damping);
  return costly;
}

std::vector<std::string> remove_unsuited_tuning(PreconditionerOptions& options,
                                                const SystemFacts& facts) {
  if (insists(options) || facts.matrix.seems_definite()) return {};
  MultigridOptions& amg = options.multigrid;
  std::string names;
  const auto name = [&](Tuning tuning, const char* value) {
    names += text(names.empty() ? "" : ", ", '"', key_of(tuning), "\" = ", value);
  };
  if (amg.smoother.type == SmootherType::chebyshev) {
    name(Tuning::smoother, "CHEBYSHEV with its degree and sides");
    amg.smoother = {};
  }
  if (amg.cycle == CycleType::v) {
    name(Tuning::cycle, "V");
    amg.cycle.reset();
  }
  if (amg.coarsening.prolongation == Prolongation::smoothed) {
    name(Tuning::prolongator, "sa with its damping factor");
    amg.coarsening.prolongation = Prolongation::automatic;
    amg.coarsening.damping.reset();
  }
  if (names.empty()) return {};
  return {text("These options suit a symmetric definite matrix, and are not applied to this one: ",
               names, ". To insist, set \"type\" to AMG.")};
}

}  // namespace plinthos
