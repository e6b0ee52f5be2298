#include "coarsening/truncation.hpp"

#include "sparse/dense.hpp"
#include "sparse/filter.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Flags the blocks that stay.
Array<Index> large_blocks(const Exec& exec, const Matrix& X, const Index* own) {
  constexpr double least_share = 0.02;
  const auto longest = static_cast<Index>(32 + 4 * X.mean_length());
  Array<double> sizes(exec, X.entries());
  Array<Index> flags(exec, X.entries());
  const CsrView x = X.view();
  double* size = sizes.data();
  for_each_lane(exec, "block sizes", X.entries(), lanes_for(X.area(), 4),
                [=, area = X.area()] PLINTHOS_DEVICE(Index k, Group group) {
                  double most = 0;
                  for (int e = group.lane; e < area; e += group.size)
                    most = larger(most, fabs(x.block(k)[e]));
                  most = group.max(most);
                  if (group.lane == 0) size[k] = most;
                });
  for_each_lane(exec, "large blocks", X.rows, X.row_lanes(),
                [=, flag = flags.data()] PLINTHOS_DEVICE(Index i, Group group) {
                  double most = 0;
                  for (Index k = x.begin(i) + group.lane; k < x.end(i); k += group.size)
                    most = larger(most, size[k]);
                  const double least = tolerant(least_share) * group.max(most);
                  for (Index k = x.begin(i) + group.lane; k < x.end(i); k += group.size) {
                    flag[k] = k == own[i] || (size[k] > least && x.length(i) <= longest) ? 1 : 0;
                  }
                });
  return flags;
}

/// own += Σ X_iJ·B_J·B_own⁻¹ over the blocks J that go, where B are the triangular coarse modes.
void lump(const Exec& exec, Matrix& X, const Index* own, const Index* stays, const double* modes) {
  for_each(exec, "lump", X.scalar_rows(),
           [=, x = X.view(), values = X.values.data()] PLINTHOS_DEVICE(Size row) {
             const auto i = static_cast<Index>(row / x.height);
             const int n = x.width;
             const int offset = static_cast<int>(row % x.height) * n;
             if (own[i] < 0) return;
             double lost[largest_block_size];
             for (int c = 0; c < n; ++c) lost[c] = 0;
             for (Index k = x.begin(i); k < x.end(i); ++k) {
               if (stays[k] != 0) continue;
               const double* dropped = x.block(k) + offset;
               for (int c = 0; c < n; ++c) {
                 if (modes == nullptr) lost[c] += dropped[c];
                 for (int m = 0; modes != nullptr && m <= c; ++m)
                   lost[c] += dropped[m] * modes[(Size{x.columns[k]} * n + m) * n + c];
               }
             }
             if (modes != nullptr)
               divide_by_upper(n, modes + Size{x.columns[own[i]]} * n * n, lost);
             for (int c = 0; c < n; ++c)
               values[Size{own[i]} * x.height * n + offset + c] += lost[c];
           });
}

}  // namespace

Array<Index> own_entries(const Exec& exec, const Matrix& X, const Matrix& T) {
  Array<Index> entries(exec, X.rows);
  for_each(exec, "own entries", X.rows,
           [x = X.view(), t = T.view(), of_x = X.halo->numbering(), of_t = T.halo->numbering(),
            own = entries.data()] PLINTHOS_DEVICE(Index i) {
             Index found = -1;
             for (Index k = x.begin(i); k < x.end(i) && t.length(i) > 0 && found < 0; ++k) {
               if (of_x(x.columns[k]) == of_t(t.columns[t.begin(i)])) found = k;
             }
             own[i] = found;
           });
  return entries;
}

Matrix truncate(const Exec& exec, Matrix X, const Matrix& T, const Modes& coarse_modes) {
  const Array<Index> own = own_entries(exec, X, T);
  const Array<Index> flags = large_blocks(exec, X, own.data());
  const Array<double> modes = coarse_modes.are_given()
                                  ? extend(exec, *X.halo, coarse_modes.values, X.width * X.width)
                                  : Array<double>();
  lump(exec, X, own.data(), flags.data(), modes.data());
  return X.with(select_entries(
      exec, X, select(exec, X.entries(), [stays = flags.data()] PLINTHOS_DEVICE(Index k) {
        return stays[k] != 0;
      })));
}

}  // namespace plinthos::PLINTHOS_BACKEND
