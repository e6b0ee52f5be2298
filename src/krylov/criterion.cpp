#include "krylov/criterion.hpp"

#include <algorithm>

namespace plinthos {
namespace {

/// A component with a smaller share of the largest scale has none of its own, and takes that one.
constexpr double negligible_share = 1e-20;

/// Where there is no solution, x grows until rounding errors hide even a large residual. So a floor
/// counts only below this share of the right-hand side.
constexpr double highest_floor = 1e-3;

double largest(const Norms& norms) {
  return *std::max_element(norms.begin(), norms.end());
}

double worst_ratio(const Norms& norms, const Norms& scales) {
  const double top = largest(scales);
  double worst = 0;
  for (std::size_t c = 0; c < norms.size() && top > 0; ++c)
    worst = std::max(worst, norms[c] / (scales[c] > negligible_share * top ? scales[c] : top));
  return worst;
}

const Norms& norms_of(const Residual& residual, int measure) {
  while (measure > whole && residual[measure].empty()) --measure;
  return residual[measure];
}

template <class Combine>
Norms combined(Norms a, const Norms& b, const Combine& combine) {
  std::transform(a.begin(), a.end(), b.begin(), a.begin(), combine);
  return a;
}

Norms least(const Norms& a, const Norms& b) {
  return combined(a, b, [](double x, double y) { return std::min(x, y); });
}

/// The scales, raised until the floor meets the tolerance, but not above the limits.
Norms raised(const Norms& scales, const Norms& floor, const Norms& limits, double tolerance) {
  if (floor.empty() || tolerance == 0) return scales;
  const Norms wanted = combined(
      floor, limits, [=](double f, double limit) { return std::min(f / tolerance, limit); });
  return combined(scales, wanted, [](double x, double y) { return std::max(x, y); });
}

}  // namespace

Criterion::Criterion(const KrylovOptions& options, const References& references)
    : tolerance_(options.tolerance),
      rule_(options.scale),
      rhs_(references.rhs),
      lifted_(references.lifted),
      absolute_scale_(options.tolerance > 0 ? options.absolute_tolerance / options.tolerance : 0) {
  const auto relative_scales = [&](int measure, const Norms& start) {
    return raised(start, norms_of(references.floor, measure), norms_of(lifted_, measure),
                  tolerance_);
  };
  switch (rule_) {
    case ResidualScale::none:
      scales_[whole] = Norms(rhs_.size(), 1);
      return;
    case ResidualScale::rhs:
      scales_[whole] = rhs_;
      return;
    case ResidualScale::initial_residual:
    case ResidualScale::largest_residual:
      scales_[settled] =
          relative_scales(settled, least(references.guess, norms_of(references.start, settled)));
      return;
    case ResidualScale::automatic:
    case ResidualScale::prepared_rhs:
      break;
  }
  scales_[whole] = rhs_;
  for (int measure = settled; measure < measures; ++measure) {
    if (measure > settled && references.start[measure].empty()) continue;
    const Norms& lifted = norms_of(lifted_, measure);
    const bool heeds_start = rule_ == ResidualScale::automatic;
    scales_[measure] = relative_scales(
        measure, heeds_start ? least(norms_of(references.start, measure), lifted) : lifted);
  }
  for (double& scale : scales_[equilibrated]) scale *= equilibrated_slack;
}

double Criterion::weigh(const Residual& residual, Measure measure) const {
  if (scales_[measure].empty()) return 0;
  const Norms& norms = norms_of(residual, measure);
  const double worst = worst_ratio(norms, scales_[measure]);
  return absolute_scale_ > 0 ? std::min(worst, largest(residual[whole]) / absolute_scale_) : worst;
}

double Criterion::weigh(const Residual& residual) const {
  return std::max({weigh(residual, whole), weigh(residual, settled), weigh(residual, scaled),
                   weigh(residual, equilibrated)});
}

double Criterion::headline(const Residual& residual) const {
  return weigh(residual, scales_[whole].empty() ? settled : whole);
}

void Criterion::observe(const Residual& residual) {
  if (rule_ != ResidualScale::largest_residual) return;
  scales_[settled] = combined(scales_[settled], norms_of(residual, settled),
                              [](double x, double y) { return std::max(x, y); });
}

void Criterion::accept_floor(const Residual& residual) {
  if (tolerance_ == 0 || worst_ratio(residual[whole], rhs_) > tolerance_) return;
  for (int measure = settled; measure < measures; ++measure) {
    if (scales_[measure].empty()) continue;
    Norms limits = norms_of(lifted_, measure);
    for (double& limit : limits) limit *= highest_floor / tolerance_;
    // Twice the floor, so that the rounding of a quotient cannot undo it.
    scales_[measure] =
        raised(scales_[measure], norms_of(residual, measure), limits, tolerance_ / 2);
  }
}

}  // namespace plinthos
