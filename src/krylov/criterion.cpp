#include "krylov/criterion.hpp"

#include <algorithm>
#include <utility>

namespace plinthos {
namespace {

/// A component with a smaller share of the largest scale has none of its own, and takes that one.
constexpr double negligible_share = 1e-20;

double largest(const Norms& norms) {
  return *std::max_element(norms.begin(), norms.end());
}

}  // namespace

Criterion::Criterion(const KrylovOptions& options, Norms scales)
    : scales_(std::move(scales)),
      follows_largest_(options.scale == ResidualScale::largest_residual),
      absolute_scale_(options.tolerance > 0 ? options.absolute_tolerance / options.tolerance : 0) {}

double Criterion::weigh(const Norms& norms) const {
  const double top = largest(scales_);
  double worst = 0;
  for (std::size_t c = 0; c < norms.size() && top > 0; ++c)
    worst = std::max(worst, norms[c] / (scales_[c] > negligible_share * top ? scales_[c] : top));
  return absolute_scale_ > 0 ? std::min(worst, largest(norms) / absolute_scale_) : worst;
}

void Criterion::observe(const Norms& norms) {
  if (!follows_largest_) return;
  for (std::size_t c = 0; c < norms.size(); ++c) scales_[c] = std::max(scales_[c], norms[c]);
}

}  // namespace plinthos
