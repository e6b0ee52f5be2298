#include "direct/lu_analysis.hpp"

#include <amd.h>
#include <btf.h>
#include <colamd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <new>
#include <numeric>

namespace plinthos {
namespace {

/// Each sweep scales the columns and then the rows, so that the units of neither choose the pivots.
constexpr int scaling_sweeps = 4;

/// A diagonal entry below this share of its column's largest is likely to be passed over as a
/// pivot. If more than a few are, an order that counts on the diagonal would fill in unpredictably.
constexpr double weak_diagonal = 0.01;
constexpr double most_weak_share = 0.01;

template <class Visit>
void for_each_entry(const Csc& A, const Visit& visit) {
  for (int j = 0; j < A.size(); ++j) {
    for (int k = A.offsets[j]; k < A.offsets[j + 1]; ++k) visit(A.rows[k], j, k);
  }
}

/// Divides each row, or each column, by its ℓ1 norm.
void normalise(Csc& A, bool is_of_rows, std::vector<double>& scale) {
  std::vector<double> norms(A.size());
  for_each_entry(A,
                 [&](int i, int j, int k) { norms[is_of_rows ? i : j] += std::abs(A.values[k]); });
  for (int i = 0; i < A.size(); ++i) {
    if (!std::isnormal(norms[i])) norms[i] = 1;
    scale[i] /= norms[i];
  }
  for_each_entry(A, [&](int i, int j, int k) { A.values[k] /= norms[is_of_rows ? i : j]; });
}

bool has_strong_diagonal(const Csc& A) {
  std::vector<double> largest(A.size());
  for_each_entry(
      A, [&](int, int j, int k) { largest[j] = std::max(largest[j], std::abs(A.values[k])); });
  int weak = A.size();
  for_each_entry(A, [&](int i, int j, int k) {
    if (i == j && std::abs(A.values[k]) >= weak_diagonal * largest[j]) --weak;
  });
  return weak <= most_weak_share * A.size();
}

/// A different row for each column, with as many entries at those places as there can be.
std::vector<int> matched_rows(Csc& A) {
  const int n = A.size();
  std::vector<int> column_of_row(n);
  std::vector<int> work(5 * column_of_row.size());
  double work_done = 0;
  btf_maxtrans(n, n, A.offsets.data(), A.rows.data(), /*maxwork=*/0, &work_done,
               column_of_row.data(), work.data());
  std::vector<int> rows(n, -1);
  for (int i = 0; i < n; ++i) {
    if (column_of_row[i] >= 0) rows[column_of_row[i]] = i;
  }
  for (int i = 0, j = 0; i < n; ++i) {
    if (column_of_row[i] >= 0) continue;
    while (rows[j] >= 0) ++j;
    rows[j] = i;
  }
  return rows;
}

/// Sets the analysis's matrix and its transversal.
void complete_transversal(Csc A, LuAnalysis& analysis) {
  std::vector<int> rows(A.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (!analysis.expects_diagonal_pivots) rows = matched_rows(A);
  Csc& whole = analysis.scaled = {{0}, {}, {}};
  whole.rows.reserve(A.rows.size() + rows.size());
  whole.values.reserve(whole.rows.capacity());
  for (int j = 0; j < A.size(); ++j) {
    const int begin = A.offsets[j];
    const int end = A.offsets[j + 1];
    whole.rows.insert(whole.rows.end(), A.rows.begin() + begin, A.rows.begin() + end);
    whole.values.insert(whole.values.end(), A.values.begin() + begin, A.values.begin() + end);
    const auto entry = std::find(whole.rows.begin() + whole.offsets[j], whole.rows.end(), rows[j]);
    analysis.transversal.push_back(static_cast<int>(entry - whole.rows.begin()));
    if (entry == whole.rows.end()) {
      whole.rows.push_back(rows[j]);
      whole.values.push_back(singular_shift);
    }
    whole.offsets.push_back(static_cast<int>(whole.rows.size()));
  }
}

/// The columns, in the order of elimination. With valid input these fail only for lack of memory.
std::vector<int> amd_columns(const Csc& A) {
  std::vector<int> order(A.size());
  if (amd_order(A.size(), A.offsets.data(), A.rows.data(), order.data(), nullptr, nullptr) < AMD_OK)
    throw std::bad_alloc();
  return order;
}

std::vector<int> colamd_columns(const Csc& A) {
  const int n = A.size();
  std::vector<int> work = A.rows;
  work.resize(colamd_recommended(A.offsets.back(), n, n));
  std::vector<int> order = A.offsets;
  std::array<int, COLAMD_STATS> statistics{};
  if (colamd(n, n, static_cast<int>(work.size()), work.data(), order.data(), nullptr,
             statistics.data()) == 0)
    throw std::bad_alloc();
  order.pop_back();
  return order;
}

/// A graph whose Cholesky factor holds the pattern of U, and as many entries as L.
struct FillGraph {
  std::vector<int> offsets;
  std::vector<int> earlier;  ///< for each step of the elimination, its neighbours before it
  int dense_rows = 0;        ///< which are left out, and fill a row of L each
};

/// That is A + Aᵀ for diagonal pivots, and AᵀA for any. A row of A makes a clique in AᵀA, which
/// fills in just as the star around its first column does.
FillGraph fill_graph(const LuAnalysis& analysis) {
  const Csc& A = analysis.scaled;
  const std::vector<int>& place = analysis.place_of_column;
  const int n = A.size();
  FillGraph graph{std::vector<int>(n + 2), {}};
  std::vector<int> centre = place;  // of each row's star, or n for a dense row
  if (!analysis.expects_diagonal_pivots) {
    std::vector<int> lengths(n);
    std::fill(centre.begin(), centre.end(), n);
    for_each_entry(A, [&](int i, int j, int) {
      centre[i] = std::min(centre[i], place[j]);
      ++lengths[i];
    });
    const double dense_length = std::max(16.0, 10 * std::sqrt(n));  // as COLAMD has it
    for (int i = 0; i < n; ++i) centre[i] = lengths[i] > dense_length ? n : centre[i];
    graph.dense_rows = static_cast<int>(std::count(centre.begin(), centre.end(), n));
  }
  for_each_entry(A, [&](int i, int j, int) { ++graph.offsets[std::max(centre[i], place[j])]; });
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  graph.earlier.resize(A.rows.size());
  for_each_entry(A, [&](int i, int j, int) {
    graph.earlier[--graph.offsets[std::max(centre[i], place[j])]] = std::min(centre[i], place[j]);
  });
  return graph;
}

/// Row k of the factor holds the paths up the elimination tree from k's earlier neighbours.
Forecast count_fill(const FillGraph& graph, int n, const Allowance& allowance) {
  Forecast cost{static_cast<double>(n), static_cast<double>(graph.earlier.size()),
                n * (1.0 + graph.dense_rows)};
  std::vector<int> parent(n, -1);
  std::vector<int> last_visit(n, -1);
  std::vector<int> column_count(n);
  for (int k = 0; k < n; ++k) {
    last_visit[k] = k;
    for (int e = graph.offsets[k]; e < graph.offsets[k + 1]; ++e) {
      for (int j = graph.earlier[e]; last_visit[j] != k; j = parent[j]) {
        if (parent[j] < 0) parent[j] = k;
        last_visit[j] = k;
        // A column of c entries takes 2c² operations.
        cost.operations += 4.0 * ++column_count[j] + 2.0 * graph.dense_rows;
        cost.factor_entries += 2;
      }
    }
    if (!allowance.covers(cost)) return cost;
  }
  cost.is_complete = true;
  return cost;
}

}  // namespace

LuAnalysis analyse_lu(Csc A, const Allowance& allowance) {
  const int n = A.size();
  LuAnalysis analysis;
  analysis.row_scale = analysis.column_scale = std::vector<double>(n, 1);
  normalise(A, true, analysis.row_scale);
  for (int sweep = 0; sweep < scaling_sweeps; ++sweep) {
    normalise(A, false, analysis.column_scale);
    normalise(A, true, analysis.row_scale);
  }
  analysis.expects_diagonal_pivots = has_strong_diagonal(A);
  complete_transversal(std::move(A), analysis);
  const std::vector<int> order =
      (analysis.expects_diagonal_pivots ? amd_columns : colamd_columns)(analysis.scaled);
  analysis.place_of_column.resize(n);
  for (int k = 0; k < n; ++k) analysis.place_of_column[order[k]] = k;
  analysis.forecast = count_fill(fill_graph(analysis), n, allowance);
  return analysis;
}

}  // namespace plinthos
