#include "coarsening/aggregation_coarseners.hpp"

#include "coarsening/galerkin_coarsener.hpp"
#include "coarsening/interpolation.hpp"
#include "coarsening/pairwise.hpp"
#include "coarsening/reference_diagonal.hpp"
#include "coarsening/smoothed_prolongator.hpp"
#include "coarsening/stretched_strength.hpp"
#include "sparse/fixed_rows.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A level that keeps more than this share of the unknowns costs more than it gains.
constexpr double most_kept = 0.9;

/// Each near-nullspace vector is an unknown of every aggregate. If the coarse nodes' blocks would
/// hold over twice the values of the fine ones, only so many are kept that they hold no more.
int affordable_node_size(int wanted, const Matrix& A, const Aggregates& aggregates) {
  const double nodes_each =
      ratio(static_cast<double>(A.partition.total()), static_cast<double>(aggregates.total()));
  const double even = A.height * std::sqrt(nodes_each);
  if (square<double>(wanted) <= 2 * square(even) || aggregates.total() == 0) return wanted;
  return larger(A.height, static_cast<int>(even));
}

/// The graph that is aggregated.
struct Nodes {
  Matrix pattern;  ///< with the norms of the blocks as values, if the strength is two-way
  Strength strength;
};

Nodes two_way_nodes(const Exec& exec, Matrix norms) {
  Strength strength = two_way_strength(exec, norms);
  return {std::move(norms), std::move(strength)};
}

Nodes stretched_nodes(const Exec& exec, const Problem& fine) {
  const Phase phase(exec, "strength");
  const Matrix& A = fine.A;
  if (A.height == 1 && !fine.modes.are_given())
    return {A.borrow(), stretched_strength(exec, A, fine.reference, fine.sign)};
  const Matrix traces = translation_couplings(exec, A, fine.modes);
  return {A.borrow(),
          stretched_strength(exec, traces, reference_diagonal(exec, traces), fine.sign)};
}

Aggregates aggregate_nodes(const Exec& exec, const Nodes& nodes, const Coarsening& method) {
  const Phase phase(exec, "aggregation");
  if (method.matchings > 0) {
    Pairing pairing(exec, nodes.pattern, nodes.strength, false);
    for (int pass = 0; pass < method.matchings; ++pass) pairing.merge();
    return pairing.aggregates();
  }
  const Graph strong = strong_couplings(exec, nodes.pattern, nodes.strength, method.threshold);
  return aggregate(exec, nodes.pattern, nodes.strength, strong, method);
}

Prolongator as_prolongator(Tentative tentative) {
  const bool is_orthonormal = tentative.coarse_modes.are_given();
  return {std::move(tentative.T), std::move(tentative.coarse_modes), is_orthonormal};
}

/// Keeps its aggregates for new values.
class Aggregation : public GalerkinCoarsener {
 public:
  Aggregation(const Exec& exec, const Coarsening& method)
      : GalerkinCoarsener(exec), method_(method) {}

 protected:
  std::optional<Prolongator> make_prolongator(const Problem& fine,
                                              const Scaling& smoother) override {
    const Nodes nodes = weigh_nodes(fine);
    aggregates_ = aggregates_ ? extend_aggregates(exec_, *aggregates_, *nodes.pattern.halo)
                              : aggregate_nodes(exec_, nodes, method_);
    const int wanted = coarse_node_size(fine);
    const int node_size =
        wanted == fine.modes.count ? affordable_node_size(wanted, fine.A, *aggregates_) : wanted;
    const auto unknowns = static_cast<double>(aggregates_->total() * node_size);
    if (unknowns == 0 || unknowns > most_kept * static_cast<double>(fine.A.global_unknowns()))
      return {};
    const Phase phase(exec_, "transfers");
    std::optional<Problem> fewer_modes;
    if (node_size < wanted)
      fewer_modes.emplace(fine.borrow()).modes = first_modes(exec_, fine.modes, node_size);
    Prolongator prolongator = interpolate(fewer_modes ? *fewer_modes : fine, smoother, nodes);
    // A fixed unknown is in an aggregate only for the sake of its node's free ones.
    if (fine.A.height > 1) clear_rows(exec_, fine.fixed_rows, prolongator.P);
    return prolongator;
  }

  virtual Nodes weigh_nodes(const Problem& fine) const {
    if (method_.strength == StrengthMeasure::two_way)
      return two_way_nodes(exec_, block_norms(exec_, fine.A));
    if (method_.strength == StrengthMeasure::stretched) return stretched_nodes(exec_, fine);
    Matrix A = fine.A.borrow();
    if (!fine.couplings.empty()) A.values = fine.couplings.borrow();
    Strength strength = definite_strength(exec_, A, fine.reference, fine.sign);
    if (!fine.couplings.empty())
      strength.leaks = leaks_of(exec_, fine.A, fine.reference, fine.sign);
    return {std::move(A), std::move(strength)};
  }

  virtual int coarse_node_size(const Problem& fine) const {
    return fine.modes.are_given() ? fine.modes.count : fine.A.height;
  }

  virtual Prolongator interpolate(const Problem& fine, const Scaling& smoother,
                                  const Nodes& nodes) const = 0;

  Coarsening method_;
  std::optional<Aggregates> aggregates_;
};

class PlainAggregation : public Aggregation {
 public:
  using Aggregation::Aggregation;

 private:
  Prolongator interpolate(const Problem& fine, const Scaling& /*smoother*/,
                          const Nodes& /*nodes*/) const override {
    return as_prolongator(fit_near_nullspace(exec_, fine.A, *aggregates_, fine.modes));
  }

  bool restricts_first() const override { return true; }
};

class SmoothedAggregation : public Aggregation {
 public:
  using Aggregation::Aggregation;

 private:
  Prolongator interpolate(const Problem& fine, const Scaling& smoother,
                          const Nodes& nodes) const override {
    const Matrix& A = fine.A;
    const bool is_definite = method_.strength != StrengthMeasure::two_way;
    if (is_definite && A.height == 1 && !fine.modes.are_given()) {
      return {filtered_interpolation(exec_, A, nodes.strength, *aggregates_,
                                     method_.interpolation_share, method_.damping)};
    }
    Tentative tentative = fit_near_nullspace(exec_, A, *aggregates_, fine.modes);
    const Array<double> inverse_diagonal =
        multiply_blocks(exec_, smoother.right, smoother.left, A.height);
    // Smoothing along the weak directions of stretched elements would fill the coarse levels.
    const Matrix filtered = method_.strength == StrengthMeasure::stretched
                                ? filter_keeping_modes(exec_, A, nodes.strength,
                                                       method_.interpolation_share, fine.modes)
                                : A.borrow();
    tentative.T = smooth_prolongator(exec_, A, filtered, inverse_diagonal, tentative,
                                     method_.damping, is_definite);
    return as_prolongator(std::move(tentative));
  }
};

class UpwindAggregation : public Aggregation {
 public:
  using Aggregation::Aggregation;

 private:
  Nodes weigh_nodes(const Problem& fine) const override {
    return two_way_nodes(exec_, block_norms(exec_, fine.A));
  }

  int coarse_node_size(const Problem& fine) const override { return fine.A.height; }

  Prolongator interpolate(const Problem& fine, const Scaling& /*smoother*/,
                          const Nodes& nodes) const override {
    Matrix weights =
        upwind_interpolation(exec_, nodes.pattern, nodes.strength, *aggregates_, method_.damping);
    return {times_identity(exec_, std::move(weights), fine.A.height)};
  }

  Matrix make_restriction(const Problem& fine, const Matrix& /*P*/) override {
    const Phase phase(exec_, "transfers");
    return transpose(exec_, fit_near_nullspace(exec_, fine.A, *aggregates_, {}).T);
  }

  bool restricts_first() const override { return true; }

  void complete(const Problem& /*fine*/, const Matrix& /*R*/, Problem& coarse) override {
    coarse.is_symmetric = false;
  }
};

class FieldAggregation : public Aggregation {
 public:
  using Aggregation::Aggregation;

  /// Its patterns leave out zeros, and so depend on the values.
  bool can_reuse() const override { return false; }

 private:
  Nodes weigh_nodes(const Problem& fine) const override {
    const SchurApproximation& schur = fine.schur_approximation(exec_);
    return two_way_nodes(exec_, node_norms(exec_, schur, fine.fields->node_size));
  }

  int coarse_node_size(const Problem& fine) const override { return fine.fields->node_size; }

  Prolongator interpolate(const Problem& fine, const Scaling& /*smoother*/,
                          const Nodes& nodes) const override {
    return {field_prolongator(exec_, fine.schur_approximation(exec_), *fine.fields, nodes.pattern,
                              *aggregates_, method_.damping)};
  }

  void complete(const Problem& fine, const Matrix& R, Problem& coarse) override {
    coarse.fields = restrict_fields(exec_, R, *fine.fields, coarse.A);
  }
};

}  // namespace

std::unique_ptr<Coarsener> make_plain_aggregation(const Exec& exec, const Coarsening& method) {
  return std::make_unique<PlainAggregation>(exec, method);
}

std::unique_ptr<Coarsener> make_smoothed_aggregation(const Exec& exec, const Coarsening& method) {
  return std::make_unique<SmoothedAggregation>(exec, method);
}

std::unique_ptr<Coarsener> make_upwind_aggregation(const Exec& exec, const Coarsening& method) {
  return std::make_unique<UpwindAggregation>(exec, method);
}

std::unique_ptr<Coarsener> make_field_aggregation(const Exec& exec, const Coarsening& method) {
  return std::make_unique<FieldAggregation>(exec, method);
}

}  // namespace plinthos::PLINTHOS_BACKEND
