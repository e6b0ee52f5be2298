#include "preparation/flow_search.hpp"

#include "comm/sums.hpp"
#include "sparse/examine.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

constexpr int smallest_node = 3;
constexpr int largest_node = 4;
constexpr int samples = 128;
constexpr int neighbours = 32;

/// For a pressure's row, in units of its diagonal.
constexpr double most_asymmetry = 1e-6;
constexpr double least_skew_coupling = 0.02;

}  // namespace

bool is_stabilised_flow(const Exec& exec, const Matrix& A) {
  const int size = A.height;
  if (size < smallest_node || size > largest_node) return false;
  const Phase phase(exec, "flow search");
  // For each place its asymmetry, then for each its skew couplings, and then the nodes.
  const auto sums = reduce_over_ranks<Sum, 2 * largest_node + 1>(
      exec, A.comm(), "sample flow", A.rows > 0 ? samples * neighbours : 0,
      [=, a = A.view(), nodes = A.rows] PLINTHOS_DEVICE(Size t) {
        Values<2 * largest_node + 1> mine{};
        mine.at[2 * largest_node] = 1.0 / neighbours;
        const auto i = static_cast<Index>(scramble(t / neighbours) % nodes);
        const Index k = a.begin(i) + static_cast<int>(t % neighbours);
        const Index j = k < a.end(i) ? a.columns[k] : nodes;
        if (j >= nodes || j == i) return mine;
        const Index own = a.find(i, i);
        const Index back = a.find(j, i);
        const Index theirs = a.find(j, j);
        const auto at = [&](Index entry, int r, int c) {
          return entry < 0 ? 0 : a.block(entry)[r * size + c];
        };
        PLINTHOS_UNROLL
        for (int p = 0; p < largest_node; ++p) {
          if (p >= size) continue;
          mine.at[p] = fabs(ratio(at(k, p, p) - at(back, p, p), at(own, p, p)));
          for (int c = 0; c < size; ++c) {
            if (c == p) continue;
            mine.at[largest_node + p] +=
                skew_coupling(at(k, p, c), at(back, c, p), at(own, p, p), at(theirs, c, c));
          }
        }
        return mine;
      });
  const double nodes = sums.at[2 * largest_node];
  for (int p = 0; p < size; ++p) {
    if (sums.at[p] < most_asymmetry * nodes &&
        sums.at[largest_node + p] > least_skew_coupling * nodes)
      return true;
  }
  return false;
}

}  // namespace plinthos::PLINTHOS_BACKEND
