#include "preparation/decoupling.hpp"

#include "comm/sums.hpp"
#include "sparse/filter.hpp"
#include "sparse/scalar_entries.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Under a diagonal this far above the rest of its row, the row is fixed whatever its column holds:
/// it may be a penalty row that was then scaled.
constexpr double overwhelmed_share = 1e-6;

/// A dominant diagonal may come from the units of its unknown alone. So Σ |a_ij·a_ji /
/// (a_ii·a_jj)|, which no units change, must be small too. A neighbour with no diagonal counts its
/// coupling instead.
PLINTHOS_INLINE bool is_penalty(const ScalarEntries& a, Index i, double diagonal, double others) {
  double feedback = 0;
  double column = 0;
  for (Index e = 0; e < a.length(i); ++e) {
    const auto [j, value] = a.entry(i, e);
    if (j == i || value == 0) continue;
    const double back = fabs(a.at(j, i));
    const double theirs = fabs(a.diagonal(j));
    feedback += fabs(value) / diagonal * (theirs > 0 ? back / theirs : 1);
    column += back;
  }
  return feedback <= dominated_share &&
         (others <= overwhelmed_share * diagonal || column <= dominated_share * diagonal);
}

/// 1 for each fixed unknown; extended.
Array<Index> flag_fixed(const Exec& exec, const Matrix& A, const Examined& examined) {
  std::optional<ScalarReader> reader;
  if (examined.facts.dominant_diagonals > 0) reader.emplace(exec, A);
  Array<Index> flags(exec, Size{A.halo->extended()} * A.height);
  for_each(exec, "flag fixed rows", static_cast<Index>(A.scalar_rows()),
           [a = reader ? reader->view() : ScalarEntries{}, d = examined.diagonal.data(),
            others = examined.off_diagonal.data(), flag = flags.data()] PLINTHOS_DEVICE(Index i) {
             const bool stands_out = d[i] > 0 && others[i] <= dominated_share * d[i];
             flag[i] = stands_out && (others[i] == 0 || is_penalty(a, i, d[i], others[i])) ? 1 : 0;
           });
  A.halo->update(exec, flags.data(), A.height);
  return flags;
}

FixedRows list_fixed(const Exec& exec, const Matrix& A, const Index* is_fixed) {
  FixedRows fixed;
  fixed.rows = select(exec, static_cast<Index>(A.scalar_rows()),
                      [=] PLINTHOS_DEVICE(Index i) { return is_fixed[i] != 0; });
  fixed.diagonal = Array<double>(exec, fixed.rows.size());
  for_each(
      exec, "fixed diagonal", fixed.rows.size(),
      [a = A.view(), row = fixed.rows.data(), d = fixed.diagonal.data()] PLINTHOS_DEVICE(Size t) {
        const Index i = row[t] / a.height;
        d[t] = a.block(a.find(i, i))[row[t] % a.height * (a.width + 1)];
      });
  fixed.exist = A.comm().any(!fixed.rows.empty());
  return fixed;
}

/// Tells what of each entry stays in the decoupled matrix.
struct Decoupler {
  CsrView a;
  const Index* is_fixed;
  const double* diagonal;

  /// A diagonal far above those of its node's free unknowns would hide them in the norm of the
  /// block. So only as much of it stays as the largest of them.
  PLINTHOS_INLINE double tamed(Index row, double value) const {
    const Index first = row - row % a.height;
    double largest = 0;
    for (Index other = first; other < first + a.height; ++other)
      largest = larger(largest, is_fixed[other] != 0 ? 0 : diagonal[other]);
    return largest > 0 && largest < dominated_share * fabs(value) ? copysign(largest, value)
                                                                  : value;
  }

  PLINTHOS_INLINE double kept(Index row, Index column, double value) const {
    if (is_fixed[row] == 0 && is_fixed[column] == 0) return value;
    return row == column ? tamed(row, value) : 0;
  }

  /// Whether anything leaves block k, which is in block row i.
  PLINTHOS_INLINE bool changes(Index i, Index k) const {
    const int size = a.height;
    const Index j = a.columns[k];
    bool is_touched = false;
    for (int r = 0; r < size; ++r)
      is_touched = is_touched || is_fixed[i * size + r] != 0 || is_fixed[j * size + r] != 0;
    for (int e = 0; is_touched && e < size * size; ++e) {
      const double value = a.block(k)[e];
      if (kept(i * size + e / size, j * size + e % size, value) != value) return true;
    }
    return false;
  }
};

bool changes_anything(const Exec& exec, const Matrix& A, const Decoupler& decoupler,
                      bool only_diagonal) {
  const int log_lanes = only_diagonal ? 0 : ceil_log2(A.row_lanes());
  const auto found = reduce_over_ranks<Largest, 1>(
      exec, A.comm(), "find fixed couplings", Size{A.rows} << log_lanes,
      [=] PLINTHOS_DEVICE(Size t) {
        const CsrView& a = decoupler.a;
        const auto i = static_cast<Index>(t >> log_lanes);
        const int lanes = 1 << log_lanes;
        bool changes = false;
        if (only_diagonal) {
          for (int r = 0; r < a.height; ++r) {
            const Index row = i * a.height + r;
            const double value = decoupler.diagonal[row];
            changes = changes || decoupler.kept(row, row, value) != value;
          }
        } else {
          for (Index k = a.begin(i) + static_cast<int>(t & (lanes - 1)); k < a.end(i); k += lanes)
            changes = changes || decoupler.changes(i, k);
        }
        return Values<1>{{changes ? 1.0 : 0.0}};
      });
  return found.at[0] > 0;
}

Split split(const Exec& exec, const Matrix& A, const Decoupler& decoupler) {
  const Array<Index> rows = entry_rows(exec, A);
  const Index* row = rows.data();
  const Array<Index> entries = select(
      exec, A.entries(), [=] PLINTHOS_DEVICE(Index k) { return decoupler.changes(row[k], k); });
  Split parts{A.with(A.same_pattern(exec, A.height, A.width)),
              A.with(select_entries(exec, A, entries))};
  copy_items(exec, parts.decoupled.values.data(), A.values.data(), A.values.size());
  for_each(exec, "decouple", parts.couplings.values.size(),
           [=, entry = entries.data(), stays = parts.decoupled.values.data(),
            leaves = parts.couplings.values.data()] PLINTHOS_DEVICE(Size t) {
             const int size = decoupler.a.height;
             const Index k = entry[t / (size * size)];
             const auto e = static_cast<int>(t % (size * size));
             const double kept = decoupler.kept(
                 row[k] * size + e / size, decoupler.a.columns[k] * size + e % size, leaves[t]);
             stays[Size{k} * size * size + e] = kept;
             leaves[t] -= kept;
           });
  return parts;
}

}  // namespace

Decoupling decouple_fixed_rows(const Exec& exec, const Matrix& A, const Examined& examined) {
  const MatrixFacts& facts = examined.facts;
  if (facts.lone_diagonals + facts.dominant_diagonals == 0) return {};
  const Phase phase(exec, "fixed rows");
  const Array<Index> flags = flag_fixed(exec, A, examined);
  Decoupling result{list_fixed(exec, A, flags.data()), {}};
  // In a symmetric matrix, a row with nothing else in it has such a column too.
  const bool has_empty_columns = facts.is_symmetric && facts.dominant_diagonals == 0;
  if (!result.fixed.exist || (has_empty_columns && A.height == 1)) return result;
  const Decoupler decoupler{A.view(), flags.data(), examined.diagonal.data()};
  if (changes_anything(exec, A, decoupler, has_empty_columns))
    result.split = split(exec, A, decoupler);
  return result;
}

}  // namespace plinthos::PLINTHOS_BACKEND
