#include "multigrid/recipe.hpp"

#include "exec/tune.hpp"

namespace plinthos {

Prolongation Recipe::prolongation() const {
  const Prolongation given = options.coarsening.prolongation;
  if (given != Prolongation::automatic) return given;
  return family == Family::nonsymmetric ? Prolongation::upwind : Prolongation::smoothed;
}

double Recipe::strength_threshold(int level, int block_size) const {
  const bool is_coarse_scalar = family == Family::definite && block_size == 1 && level > 0;
  return options.coarsening.strength_threshold.value_or(is_coarse_scalar ? tune("THETA1", 0.4)
                                                                         : tune("THETA0", 0.25));
}

double Recipe::relative_damping() const {
  constexpr double usual = 4.0 / 3;
  return tune("DAMPING", 1) * options.coarsening.damping.value_or(usual) / usual;
}

SmootherType Recipe::smoother() const {
  if (options.smoother.type != SmootherType::automatic) return options.smoother.type;
  return family == Family::definite ? SmootherType::chebyshev : SmootherType::jacobi;
}

SmoothingSides Recipe::sides() const {
  if (options.smoother.sides != SmoothingSides::automatic) return options.smoother.sides;
  return family == Family::nonsymmetric ? SmoothingSides::post : SmoothingSides::both;
}

int Recipe::sweeps(int level) const {
  if (options.smoother.sweeps) return *options.smoother.sweeps;
  if (family == Family::definite)
    return level == 0 ? tune("DEG0", 2) : level == 1 ? tune("DEG1", 2) : tune("DEG2", 4);
  return family == Family::nonsymmetric ? tune("POST", 3) : 2;
}

int Recipe::sweeps_before(int level) const {
  return sides() == SmoothingSides::post ? 0 : sweeps(level);
}

int Recipe::sweeps_after(int level) const {
  return sides() == SmoothingSides::pre ? 0 : sweeps(level);
}

CycleType Recipe::cycle(int level) const {
  if (options.cycle != CycleType::automatic) return options.cycle;
  const bool is_v = family == Family::definite || is_fixed_operator || level > tune("KLEVELS", 2);
  return is_v ? CycleType::v : CycleType::k;
}

bool Recipe::is_symmetric() const {
  return family == Family::definite && sides() == SmoothingSides::both &&
         prolongation() != Prolongation::upwind;
}

std::string Recipe::name() const {
  if (family == Family::saddle_point) return "monolithic aggregation";
  if (prolongation() == Prolongation::plain) return "plain aggregation";
  return prolongation() == Prolongation::upwind ? "upwind-smoothed aggregation"
                                                : "smoothed aggregation";
}

}  // namespace plinthos
