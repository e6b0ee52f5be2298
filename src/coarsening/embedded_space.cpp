#include "coarsening/embedded_space.hpp"

#include "coarsening/galerkin_coarsener.hpp"
#include "sparse/filter.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Below this share of √(reference_i·reference_j), a coarse entry is what is left of terms that
/// cancel.
constexpr double cancelled_share = 1e-13;

Array<Index> uncancelled_entries(const Exec& exec, const Problem& coarse) {
  const Matrix& A = coarse.A;
  const Array<double> references = extend(exec, *A.halo, coarse.reference);
  const Array<Index> rows = entry_rows(exec, A);
  return select(
      exec, A.entries(),
      [a = A.view(), row = rows.data(), reference = references.data()] PLINTHOS_DEVICE(Index k) {
        const double unit = sqrt(reference[row[k]]) * sqrt(reference[a.columns[k]]);
        return row[k] == a.columns[k] || fabs(a.values[k]) > cancelled_share * unit;
      });
}

class EmbeddedCoarsener : public GalerkinCoarsener {
 public:
  using GalerkinCoarsener::GalerkinCoarsener;

 private:
  std::optional<Prolongator> make_prolongator(const Problem& fine,
                                              const Scaling& /*smoother*/) override {
    if (!space_) space_ = fine.embedded_space;
    if (!space_) return {};
    return Prolongator{space_->P.borrow(), space_->coarse_modes.borrow()};
  }

  /// A continuous function has no jumps, so the face terms of a discontinuous method cancel,
  /// whatever their values.
  void complete(const Problem& fine, const Matrix& /*R*/, Problem& coarse) override {
    if (coarse.A.height == fine.A.height) return;
    if (!kept_entries_) kept_entries_ = uncancelled_entries(exec_, coarse);
    coarse.A = coarse.A.with(select_entries(exec_, coarse.A, *kept_entries_));
  }

  std::shared_ptr<const EmbeddedSpace> space_;
  std::optional<Array<Index>> kept_entries_;
};

}  // namespace

std::unique_ptr<Coarsener> make_embedded_coarsener(const Exec& exec) {
  return std::make_unique<EmbeddedCoarsener>(exec);
}

}  // namespace plinthos::PLINTHOS_BACKEND
