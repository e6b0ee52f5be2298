#include "amgx/methods.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "exec/error.hpp"

namespace plinthos::amgx {
namespace {

using Substitutions = std::vector<std::string>;

constexpr int most_sweeps = 16;
constexpr int most_levels = 100;

struct Counterpart {
  SmootherType type;
  const char* stand_in;  ///< what to call it, if it is not the same method
};

std::optional<Counterpart> counterpart(const std::string& name) {
  static const std::map<std::string, Counterpart> smoothers = {
      {"BLOCK_JACOBI", {SmootherType::jacobi, nullptr}},
      {"JACOBI_L1", {SmootherType::jacobi, nullptr}},
      {"CF_JACOBI", {SmootherType::jacobi, "Jacobi"}},
      {"MULTICOLOR_GS", {SmootherType::gauss_seidel, nullptr}},
      {"FIXCOLOR_GS", {SmootherType::gauss_seidel, "multicolour Gauss-Seidel"}},
      {"GS", {SmootherType::gauss_seidel, "multicolour Gauss-Seidel"}},
      {"MULTICOLOR_DILU", {SmootherType::dilu, nullptr}},
      {"MULTICOLOR_ILU", {SmootherType::dilu, "DILU"}},
      {"CHEBYSHEV", {SmootherType::chebyshev, nullptr}},
      {"CHEBYSHEV_POLY", {SmootherType::chebyshev, nullptr}},
      {"POLYNOMIAL", {SmootherType::chebyshev, "Chebyshev"}},
      {"KPZ_POLYNOMIAL", {SmootherType::chebyshev, "Chebyshev"}}};
  const auto found = smoothers.find(name);
  return found != smoothers.end() ? std::optional(found->second) : std::nullopt;
}

struct Sweeps {
  int before;
  int after;
};

/// A smoother that is only named has the default scope. What that leaves unset is taken from
/// `parent`, where users write it.
SmootherOptions map_smoother(const std::string& name, const Scope& own, const Scope& parent,
                             Sweeps sweeps, Substitutions& substitutions) {
  const auto scope = [&](const char* key) -> const Scope& {
    return own.name() == default_scope && !own.has(key) ? parent : own;
  };
  SmootherOptions options;
  const std::optional<Counterpart> known = counterpart(name);
  if (!known) {
    substitutions.push_back("its own smoother for " + name);
    return options;
  }
  if (known->stand_in != nullptr) substitutions.push_back(text(known->stand_in, " for ", name));
  options.type = known->type;
  if (options.type == SmootherType::gauss_seidel && scope("symmetric_GS").flag("symmetric_GS"))
    options.type = SmootherType::symmetric_gauss_seidel;
  Size degree = 1;
  if (options.type == SmootherType::chebyshev) {
    degree = std::max(scope("chebyshev_polynomial_order").integer("chebyshev_polynomial_order"), 1);
  } else {
    // A row's ℓ1 sum is about twice its diagonal.
    options.damping =
        scope("relaxation_factor").real("relaxation_factor") / (name == "JACOBI_L1" ? 2 : 1);
  }
  options.sweeps_before = std::min<Size>(degree * sweeps.before, most_sweeps);
  options.sweeps_after = std::min<Size>(degree * sweeps.after, most_sweeps);
  if (const Size asked = degree * std::max(sweeps.before, sweeps.after); asked > most_sweeps)
    substitutions.push_back(text(most_sweeps, " sweeps for ", asked));
  return options;
}

CoarseningOptions map_aggregation(const Scope& amg, Substitutions& substitutions) {
  CoarseningOptions options;
  options.prolongation = Prolongation::plain;
  std::string selector = amg.word("selector");
  if (selector == "MULTI_PAIRWISE") {
    const int passes = std::clamp(amg.integer("aggregation_passes"), 1, 3);
    selector = text("SIZE_", 1 << passes);
    substitutions.push_back(selector + " for MULTI_PAIRWISE");
  }
  if (selector == "SIZE_2") {
    options.aggregation = Aggregation::size_2;
  } else if (selector == "SIZE_4") {
    options.aggregation = Aggregation::size_4;
  } else if (selector == "SIZE_8") {
    options.aggregation = Aggregation::size_8;
  } else {
    substitutions.push_back("its own aggregates for " + selector);
  }
  return options;
}

MultigridOptions map_multigrid(const Scope& amg, int block_size, Substitutions& substitutions) {
  static const std::map<std::string, CycleType> cycles = {{"V", CycleType::v},
                                                          {"W", CycleType::w},
                                                          {"F", CycleType::f},
                                                          {"CG", CycleType::k},
                                                          {"CGF", CycleType::k}};
  MultigridOptions options;
  options.cycle = cycles.at(amg.word("cycle"));
  options.max_levels = std::min(amg.integer("max_levels"), most_levels);
  const std::string& smoother = amg.word("smoother");
  const bool aggregates = amg.word("algorithm") == "AGGREGATION";
  // Sweeps of Jacobi that suit classical AMG's slow coarsening are too weak for large aggregates.
  const bool keeps_smoother = aggregates || smoother.find("JACOBI") == std::string::npos;
  if (aggregates) {
    options.coarsening = map_aggregation(amg, substitutions);
  } else {
    substitutions.push_back(text("smoothed aggregation",
                                 keeps_smoother ? "" : " with its own smoother", " for ",
                                 amg.word("algorithm"), " AMG"));
  }
  if (keeps_smoother) {
    options.smoother =
        map_smoother(smoother, amg.inner("smoother"), amg,
                     {amg.integer("presweeps"), amg.integer("postsweeps")}, substitutions);
  }
  const std::string& coarse = amg.word("coarse_solver");
  options.inverts_coarsest = coarse != "NOSOLVER";
  if (options.inverts_coarsest && coarse != "DENSE_LU_SOLVER")
    substitutions.push_back("a dense coarse solve for " + coarse);
  const Size unknowns =
      std::max(Size{amg.integer("min_coarse_rows")} * block_size,
               Size{options.inverts_coarsest ? amg.integer("dense_lu_num_rows") : 0});
  options.coarse_size = static_cast<int>(std::clamp<Size>(unknowns, 1, largest_dense_size));
  return options;
}

}  // namespace

PreconditionerOptions map_preconditioner(const ConfiguredMethod& method, int block_size,
                                         Substitutions& substitutions) {
  PreconditionerOptions options;
  if (method.name == "NOSOLVER") {
    options.type = PreconditionerType::none;
  } else if (method.name == "AMG") {
    options.type = PreconditionerType::multigrid;
    options.multigrid = map_multigrid(method.scope, block_size, substitutions);
    if (method.repeats != 1)
      substitutions.push_back(text("one cycle for the preconditioner's ", method.repeats));
  } else if (counterpart(method.name)) {
    options.type = PreconditionerType::multigrid;
    options.multigrid.max_levels = 1;
    options.multigrid.inverts_coarsest = false;
    options.multigrid.smoother = map_smoother(method.name, method.scope, method.scope,
                                              {std::max(method.repeats, 1), 0}, substitutions);
  } else {
    options.multigrid.coarse_size = largest_dense_size;
    substitutions.push_back("its own multigrid for " + method.name);
  }
  return options;
}

}  // namespace plinthos::amgx
