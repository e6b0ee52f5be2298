#include "multigrid/recipe.hpp"

namespace plinthos {

Prolongation Recipe::prolongation() const {
  const Prolongation given = options.coarsening.prolongation;
  if (given != Prolongation::automatic) return given;
  if (matchings() > 0)
    return Prolongation::plain;  // smoothing such small aggregates fills the coarse levels
  return family == Family::nonsymmetric ? Prolongation::upwind : Prolongation::smoothed;
}

int Recipe::matchings() const {
  const Aggregation given = options.coarsening.aggregation;
  if (given == Aggregation::size_8) return 3;
  if (given == Aggregation::size_4) return 2;
  return given == Aggregation::size_2 ? 1 : 0;
}

double Recipe::strength_threshold(int level, int block_size) const {
  const bool is_choosy = family == Family::saddle_point ||
                         (family == Family::definite && block_size == 1 && level > 0);
  return options.coarsening.strength_threshold.value_or(is_choosy ? 0.4 : 0.25);
}

double Recipe::relative_damping() const {
  constexpr double usual = 4.0 / 3;
  return options.coarsening.damping.value_or(usual) / usual;
}

SmootherType Recipe::smoother() const {
  if (options.smoother.type != SmootherType::automatic) return options.smoother.type;
  return family == Family::definite ? SmootherType::chebyshev : SmootherType::jacobi;
}

bool Recipe::has_polynomial_smoother() const {
  return smoother() == SmootherType::chebyshev || smoother() == SmootherType::jacobi;
}

SmoothingSides Recipe::sides() const {
  if (options.smoother.sides != SmoothingSides::automatic) return options.smoother.sides;
  return family == Family::nonsymmetric ? SmoothingSides::post : SmoothingSides::both;
}

int Recipe::sweeps(int level) const {
  if (options.smoother.sweeps) return *options.smoother.sweeps;
  if (!has_polynomial_smoother()) return 1;
  if (family == Family::definite) return level < 2 ? 2 : 4;
  return family == Family::nonsymmetric ? 3 : 2;
}

int Recipe::sweeps_before(int level) const {
  return options.smoother.sweeps_before.value_or(sides() == SmoothingSides::post ? 0
                                                                                 : sweeps(level));
}

int Recipe::sweeps_after(int level) const {
  return options.smoother.sweeps_after.value_or(sides() == SmoothingSides::pre ? 0 : sweeps(level));
}

CycleType Recipe::cycle(int level) const {
  if (options.cycle != CycleType::automatic) return options.cycle;
  if (family == Family::definite && prolongation() != Prolongation::plain) return CycleType::v;
  // Each further level doubles the visits, so only the first few of them get two.
  if (level > 2) return CycleType::v;
  return is_fixed_operator ? CycleType::w : CycleType::k;
}

bool Recipe::is_symmetric() const {
  return family == Family::definite && sweeps_before(0) == sweeps_after(0) &&
         prolongation() != Prolongation::upwind;
}

bool Recipe::takes_batches() const {
  return family != Family::saddle_point && has_polynomial_smoother() && cycle(1) != CycleType::k;
}

std::string Recipe::smoother_name() const {
  if (family == Family::saddle_point) return "Braess-Sarazin";
  if (smoother() == SmootherType::chebyshev) return "Chebyshev";
  if (smoother() == SmootherType::jacobi) return "Jacobi";
  return smoother() == SmootherType::dilu ? "DILU" : "Gauss-Seidel";
}

std::string Recipe::name() const {
  if (family == Family::saddle_point) return "monolithic aggregation";
  if (prolongation() == Prolongation::plain) return "plain aggregation";
  return prolongation() == Prolongation::upwind ? "upwind-smoothed aggregation"
                                                : "smoothed aggregation";
}

}  // namespace plinthos
