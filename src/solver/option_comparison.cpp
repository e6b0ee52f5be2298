#include "solver/option_comparison.hpp"

#include <tuple>

#include "solver/method_list.hpp"

namespace plinthos {
namespace {

// The bindings name every member, so that a new one cannot be forgotten here.
auto method_of(const PreconditionerOptions& options) {
  const auto& [block_size, type, falls_back, direct_seconds, reuse, multigrid, method] = options;
  const auto& [levels, coarse_size, max_size, inverts, factors, cycle, precision, coarsening,
               smoother] = multigrid;
  const auto& [aggregation, prolongation, threshold, step] = coarsening;
  const auto& [relaxation, sides, sweeps, before, after, damping] = smoother;
  return std::make_tuple(block_size, type, falls_back, direct_seconds, levels, coarse_size,
                         max_size, inverts, factors, cycle, precision, aggregation, prolongation,
                         threshold, step, relaxation, sides, sweeps, before, after, damping,
                         method ? to_list(*method) : OptionList());
}

}  // namespace

bool have_same_method(const PreconditionerOptions& a, const PreconditionerOptions& b) {
  return method_of(a) == method_of(b);
}

}  // namespace plinthos
