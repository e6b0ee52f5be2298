#include "direct/sparse_lu.hpp"

#include <slu_ddefs.h>

#include <cmath>

#include "exec/error.hpp"

namespace plinthos {
namespace {

/// Where the order counts on the diagonal, that is the pivot unless it is below this share of its
/// column's largest entry. The Krylov method around the solve makes up for the lost digits.
constexpr double diagonal_threshold = 1e-3;

/// SuperLU's workspace is 16 bytes an unknown for each column of a panel.
constexpr int panel_columns = 6;
/// Leaves of the elimination tree are merged into supernodes of up to this many columns.
constexpr int relaxed_columns = 4;

/// After a pivot of zero, the transversal is shifted, and each further time by this much more.
constexpr double shift_growth = 1e3;

/// U's diagonal is stored with the supernodes of L.
void raise_pivots(const SuperMatrix& L, double least) {
  const auto& store = *static_cast<const SCformat*>(L.Store);
  for (int j = 0; j < L.ncol; ++j) {
    const int row_in_supernode = j - store.sup_to_col[store.col_to_sup[j]];
    double& pivot = static_cast<double*>(store.nzval)[store.nzval_colptr[j] + row_in_supernode];
    if (std::abs(pivot) < least) pivot = std::copysign(least, pivot);
  }
}

}  // namespace

struct SparseLu::Factors {
  Factors() { StatInit(&statistics); }
  Factors(const Factors&) = delete;
  Factors& operator=(const Factors&) = delete;
  ~Factors() {
    if (L.Store != nullptr) Destroy_SuperNode_Matrix(&L);
    if (U.Store != nullptr) Destroy_CompCol_Matrix(&U);
    StatFree(&statistics);
  }

  /// Returns false if a pivot was zero. SuperLU only reads the matrix, but takes no const.
  bool factor(LuAnalysis& analysis);

  SuperMatrix L{};
  SuperMatrix U{};
  SuperLUStat_t statistics{};
  std::vector<int> place_of_row;
  std::vector<int> place_of_column;
};

bool SparseLu::Factors::factor(LuAnalysis& analysis) {
  Csc& A = analysis.scaled;
  const int n = A.size();
  place_of_row.resize(n);
  place_of_column = analysis.place_of_column;
  std::vector<int> tree(n);

  superlu_options_t options;
  set_default_options(&options);
  options.ColPerm = MY_PERMC;
  if (analysis.expects_diagonal_pivots) {
    options.SymmetricMode = YES;
    options.DiagPivotThresh = diagonal_threshold;
  }
  NCformat store{A.offsets.back(), A.values.data(), A.rows.data(), A.offsets.data()};
  SuperMatrix matrix{SLU_NC, SLU_D, SLU_GE, n, n, &store};
  SuperMatrix permuted{};
  sp_preorder(&options, &matrix, place_of_column.data(), tree.data(), &permuted);
  GlobalLU_t workspace{};
  int info = 0;
  dgstrf(&options, &permuted, relaxed_columns, panel_columns, tree.data(), nullptr, 0,
         place_of_column.data(), place_of_row.data(), &L, &U, &workspace, &statistics, &info);
  Destroy_CompCol_Permuted(&permuted);
  if (L.Store == nullptr)
    throw Error(ErrorCode::out_of_memory, "out of host memory in the sparse LU factorisation");
  return info == 0;
}

SparseLu::SparseLu(LuAnalysis analysis, double least_pivot)
    : factors_(std::make_unique<Factors>()),
      row_scale_(std::move(analysis.row_scale)),
      column_scale_(std::move(analysis.column_scale)) {
  for (double shift = singular_shift; !factors_->factor(analysis); shift *= shift_growth) {
    // No finite matrix stays singular under a shift that outweighs its rows.
    if (shift > shift_growth) throw Error("the sparse LU factorisation met a NaN or an infinity");
    factors_ = std::make_unique<Factors>();
    for (const int k : analysis.transversal)
      analysis.scaled.values[k] += std::copysign(shift, analysis.scaled.values[k]);
  }
  raise_pivots(factors_->L, least_pivot);
}

SparseLu::~SparseLu() = default;

void SparseLu::solve(double* b) const {
  Factors& f = *factors_;
  const int n = f.L.ncol;
  for (int i = 0; i < n; ++i) b[i] *= row_scale_[i];
  DNformat store{n, b};
  SuperMatrix column{SLU_DN, SLU_D, SLU_GE, n, 1, &store};
  int info = 0;  // only an invalid argument sets it
  dgstrs(NOTRANS, &f.L, &f.U, f.place_of_column.data(), f.place_of_row.data(), &column,
         &f.statistics, &info);
  for (int j = 0; j < n; ++j) b[j] *= column_scale_[j];
}

}  // namespace plinthos
