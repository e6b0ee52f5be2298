#include "multigrid/fill.hpp"

#include "smoothers/preconditioner.hpp"
#include "sparse/filter.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// In blocks, over those of the finest level. Coarsening a mesh along lines comes near the first.
constexpr double suspicious_share = 1;
constexpr double most_share = 2;
/// Dropping zeros costs the next setup its reuse, so it must leave no more than this share.
constexpr double most_left_by_dropping = 0.75;

bool is_smoothed(const Coarsening& method) {
  return method.space == CoarseSpace::smoothed_aggregation ||
         method.space == CoarseSpace::upwind_aggregation ||
         (method.space == CoarseSpace::field_aggregation && method.damping > 0);
}

Matrix without_zero_blocks(const Exec& exec, const Matrix& A) {
  return filter(exec, A, [a = A.view()] PLINTHOS_DEVICE(Index i, Index k) -> bool {
    bool is_kept = a.columns[k] == i;
    for (int e = 0; e < a.height * a.width; ++e) is_kept = is_kept || a.block(k)[e] != 0;
    return is_kept;
  });
}

double blocks_of(const LevelSummary& level) {
  return static_cast<double>(level.stored_values) / square(level.block_size);
}

}  // namespace

FillGuard::FillGuard(const Exec& exec, const Matrix& finest)
    : exec_(exec), levels_{summarize(finest)} {}

double FillGuard::share_of_finest(const LevelSummary& level) const {
  return ratio(blocks_of(level), blocks_of(levels_.front()));
}

Coarsening FillGuard::allowed(Coarsening planned) const {
  if (!has_overflowed_ || !is_smoothed(planned)) return planned;
  if (planned.space != CoarseSpace::field_aggregation)
    planned.space = CoarseSpace::plain_aggregation;
  planned.damping = 0;
  return planned;
}

bool FillGuard::admits(const Coarsening& made_by, Matrix& coarse) {
  LevelSummary level = summarize(coarse);
  if (is_smoothed(made_by) && share_of_finest(level) > suspicious_share) {
    Matrix lean = without_zero_blocks(exec_, coarse);
    const LevelSummary lean_level = summarize(lean);
    if (blocks_of(lean_level) <= most_left_by_dropping * blocks_of(level)) {
      coarse = std::move(lean);
      level = lean_level;
      has_dropped_zeros_ = true;
    }
    has_overflowed_ = share_of_finest(level) > most_share;
    if (has_overflowed_) return false;
  }
  levels_.push_back(level);
  return true;
}

void FillGuard::add(const Matrix& coarse) {
  levels_.push_back(summarize(coarse));
}

}  // namespace plinthos::PLINTHOS_BACKEND
