#include "method/properties.hpp"

#include <algorithm>
#include <type_traits>

namespace plinthos {
namespace {

/// Calls visit on the method and on every method inside it. M is Method or const Method.
template <class M, class Visit>
void for_each_method(M& method, const Visit& visit) {
  visit(method);
  const auto enter = [&](auto& box) {
    if (box) for_each_method(*box, visit);
  };
  if (auto* multigrid = std::get_if<Multigrid>(&method.kind)) {
    for (auto& level : multigrid->levels) {
      enter(level.smoother);
      enter(level.post_smoother);
    }
    enter(multigrid->coarsest);
  } else if (auto* composite = std::get_if<Composite>(&method.kind)) {
    for (auto& part : composite->parts) for_each_method(part, visit);
  } else if (auto* subspace = std::get_if<Subspace>(&method.kind)) {
    enter(subspace->inner);
  } else if (auto* split = std::get_if<FieldSplit>(&method.kind)) {
    enter(split->free_field);
    enter(split->constraints);
    enter(split->laplacian);
  } else if (auto* auxiliary = std::get_if<AuxiliarySpace>(&method.kind)) {
    enter(auxiliary->nodal);
  }
}

/// Changes the parts that have a precision of their own.
template <class Change>
Method with_each_narrow_part(Method method, const Change& change) {
  for_each_method(method, [&](Method& part) {
    if (auto* multigrid = std::get_if<Multigrid>(&part.kind)) change(*multigrid);
    if (auto* auxiliary = std::get_if<AuxiliarySpace>(&part.kind)) change(*auxiliary);
  });
  return method;
}

/// Whether R = Pᵀ, for a matrix that is taken to be definite.
bool is_symmetric(const Coarsening& coarsening) {
  return coarsening.strength != StrengthMeasure::two_way &&
         coarsening.space != CoarseSpace::pressure &&
         coarsening.space != CoarseSpace::upwind_aggregation &&
         coarsening.space != CoarseSpace::field_aggregation;
}

RelaxationType reversed(RelaxationType type) {
  if (type == RelaxationType::forward_gauss_seidel) return RelaxationType::backward_gauss_seidel;
  if (type == RelaxationType::backward_gauss_seidel) return RelaxationType::forward_gauss_seidel;
  return type;
}

bool are_adjoint(const Relaxation& a, const Relaxation& b) {
  return a.type == reversed(b.type) && a.type != RelaxationType::braess_sarazin &&
         a.diagonal == b.diagonal &&
         (a.diagonal == Diagonal::l1 || a.diagonal == Diagonal::spectral) &&
         a.lower_end == b.lower_end && a.sweeps == b.sweeps && a.damping == b.damping;
}

bool smooths_symmetrically(const Level& level) {
  if (level.sides != SmoothingSides::both) return false;
  if (!level.post_smoother) return is_symmetric(*level.smoother);
  const auto* before = std::get_if<Relaxation>(&(*level.smoother).kind);
  const auto* after = std::get_if<Relaxation>(&(*level.post_smoother).kind);
  return before != nullptr && after != nullptr && are_adjoint(*before, *after);
}

bool aggregates_fields(const Level& level) {
  return level.coarsening.space == CoarseSpace::field_aggregation;
}

}  // namespace

bool is_symmetric(const Multigrid& method) {
  const auto holds = [](const Level& level) {
    return is_symmetric(level.coarsening) && smooths_symmetrically(level);
  };
  return std::all_of(method.levels.begin(), method.levels.end(), holds) &&
         (!method.coarsest || is_symmetric(*method.coarsest));
}

bool is_symmetric(const Method& method) {
  const auto of_composite = [](const Composite& composite) {
    const auto holds = [](const Method& part) { return is_symmetric(part); };
    return composite.how != Combination::multiplicative &&
           std::all_of(composite.parts.begin(), composite.parts.end(), holds);
  };
  return std::visit(
      Overloaded{[](const Identity&) { return true; }, [](const Direct&) { return true; },
                 [](const SparseDirect&) { return true; },
                 [](const Relaxation& relaxation) { return are_adjoint(relaxation, relaxation); },
                 [](const Multigrid& multigrid) { return is_symmetric(multigrid); }, of_composite,
                 [](const Subspace& subspace) {
                   return is_symmetric(subspace.transfer) && is_symmetric(*subspace.inner);
                 },
                 [](const AuxiliarySpace& auxiliary) {
                   return are_adjoint(auxiliary.smoother, auxiliary.smoother) &&
                          is_symmetric(*auxiliary.nodal);
                 },
                 [](const auto&) { return false; }},
      method.kind);
}

bool is_cut_short(const Multigrid& method, std::size_t levels, std::int64_t last_unknowns) {
  return levels > 1 && static_cast<int>(levels) == method.max_levels &&
         last_unknowns > method.coarse_size && method.coarsest &&
         std::holds_alternative<Direct>((*method.coarsest).kind);
}

Multigrid remainder(Multigrid method) {
  const int above = std::min(method.max_levels, static_cast<int>(method.levels.size())) - 1;
  method.levels.erase(method.levels.begin(), method.levels.begin() + above);
  method.max_levels = std::max(usual_max_levels, method.max_levels);
  return method;
}

bool needs_constraints(const Method& method) {
  const Overloaded needs_them{
      [](const Relaxation& part) { return part.type == RelaxationType::braess_sarazin; },
      [](const Subspace& part) { return part.transfer.space == CoarseSpace::field_aggregation; },
      [](const Multigrid& part) {
        return std::any_of(part.levels.begin(), part.levels.end(), aggregates_fields);
      },
      [](const auto&) { return false; }};
  bool found = false;
  for_each_method(method,
                  [&](const Method& part) { found = found || std::visit(needs_them, part.kind); });
  return found;
}

bool needs_host(const Method& method) {
  bool found = false;
  for_each_method(method, [&](const Method& part) {
    found = found || std::holds_alternative<SparseDirect>(part.kind);
  });
  return found;
}

bool uses_modes(const Method& method) {
  const auto fits_modes = [](const Coarsening& coarsening) {
    return coarsening.space == CoarseSpace::smoothed_aggregation ||
           coarsening.space == CoarseSpace::plain_aggregation;
  };
  bool found = false;
  for_each_method(method, [&](const Method& part) {
    if (const auto* multigrid = std::get_if<Multigrid>(&part.kind)) {
      for (const Level& level : multigrid->levels) found = found || fits_modes(level.coarsening);
    } else if (const auto* subspace = std::get_if<Subspace>(&part.kind)) {
      found = found || fits_modes(subspace->transfer);
    }
  });
  return found;
}

Method in_double_precision(Method method) {
  return with_each_narrow_part(std::move(method), [](auto& part) {
    if (part.precision == Precision::automatic) part.precision = Precision::fp64;
  });
}

bool takes_copies(const Method& method) {
  const auto is_polynomial = [](const OptionalMethod& smoother) {
    const auto* relaxation = std::get_if<Relaxation>(&(*smoother).kind);
    return relaxation != nullptr && (relaxation->type == RelaxationType::chebyshev ||
                                     relaxation->type == RelaxationType::jacobi);
  };
  const auto holds = [&](const Level& level) {
    return is_polynomial(level.smoother) && !level.post_smoother;
  };
  const auto* multigrid = std::get_if<Multigrid>(&method.kind);
  return multigrid != nullptr &&
         std::all_of(multigrid->levels.begin(), multigrid->levels.end(), holds) &&
         (!multigrid->coarsest || std::holds_alternative<Direct>((*multigrid->coarsest).kind));
}

Method as_fixed_operator(Method method, bool replaces_k_cycles) {
  return with_each_narrow_part(std::move(method), [=](auto& part) {
    part.has_double_vectors = true;
    if constexpr (std::is_same_v<decltype(part), Multigrid&>) {
      for (Level& level : part.levels) {
        if (replaces_k_cycles && level.cycle == CycleType::k) level.cycle = CycleType::w;
      }
    }
  });
}

std::string name_of(const Relaxation& method) {
  switch (method.type) {
    case RelaxationType::chebyshev:
      return "Chebyshev";
    case RelaxationType::jacobi:
      return "Jacobi";
    case RelaxationType::dilu:
      return "DILU";
    case RelaxationType::braess_sarazin:
      return "Braess-Sarazin";
    default:
      return "Gauss-Seidel";
  }
}

std::string name_of(const Multigrid& method) {
  switch (method.levels.front().coarsening.space) {
    case CoarseSpace::plain_aggregation:
      return "plain aggregation";
    case CoarseSpace::upwind_aggregation:
      return "upwind-smoothed aggregation";
    case CoarseSpace::field_aggregation:
      return "monolithic aggregation";
    case CoarseSpace::pressure:
      return "CPR";
    case CoarseSpace::given:
      return "imported hierarchy";
    case CoarseSpace::embedded:
      return "linear elements and smoothed aggregation";
    case CoarseSpace::tied:
    case CoarseSpace::smoothed_aggregation:
      break;
  }
  return "smoothed aggregation";
}

std::string name_of(const FieldSplit& method) {
  if (method.factorization == Factorization::simple) return "SIMPLE";
  if (method.factorization == Factorization::bordered) return "bordering";
  return method.schur == SchurForm::augmented ? "augmented Lagrangian" : "field split";
}

std::string name_of(const Method& method) {
  using Name = std::string;
  const Overloaded of_kind{[](const Identity&) -> Name { return "no preconditioner"; },
                           [](const Patches&) -> Name { return "Schwarz"; },
                           [](const Direct&) -> Name { return "dense inverse"; },
                           [](const SparseDirect&) -> Name { return "sparse LU"; },
                           [](const AuxiliarySpace&) -> Name { return "auxiliary space"; },
                           [](const Composite& part) { return name_of(part.parts.front()); },
                           [](const Subspace& part) { return name_of(*part.inner); },
                           [](const auto& part) { return name_of(part); }};
  return std::visit(of_kind, method.kind);
}

}  // namespace plinthos
