#include "preparation/block_size.hpp"

#include "exec/error.hpp"
#include "exec/kernels.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

constexpr int largest_found_size = 8;
constexpr int sampled_nodes = 128;
constexpr Index longest_row = 512;

/// Couplings that sum to less than this share of their row count as summing to nothing.
constexpr double balance_tolerance = 0.01;
/// Rows at a boundary are not balanced, and on a small mesh they are the most.
constexpr double least_balanced_share = 1.0 / 3;
/// Assembly may have dropped the zeros of a vector field's blocks.
constexpr double least_balanced_fill = 0.6;
/// Where only the pattern speaks. Dense blocks of three that are read in twos fill two thirds.
constexpr double least_fill = 0.68;
/// Blocks are also full of smaller ones, so a larger size wins within this of their fill.
constexpr double fill_margin = 0.03;
/// If each node has a constraint, at least this share of those rows are free of boundary
/// conditions.
constexpr double least_constrained_share = 0.5;

struct Counts {
  float entries;
  float places;
  float rows;
  float balanced_rows;
};

/// For row r of the block row that starts at `top`.
PLINTHOS_INLINE Counts count_row(const CsrView& a, Index owned, Index top, int r, int size) {
  Counts counts{};
  double sums[largest_found_size] = {};
  double magnitude = 0;
  const Index begin = a.begin(top + r);
  const Index end = begin + smaller(a.length(top + r), longest_row);
  for (Index k = begin; k < end; ++k) {
    const Index column = a.columns[k];
    // The ghosts' local numbers do not tell their places in a node.
    if (column >= owned) return counts;
    const Index left = column - column % size;
    bool is_first = k == begin || a.columns[k - 1] < left;  // a block counts where it first shows
    for (Index above = top; above < top + r && is_first; ++above) {
      const Index entry = lower_bound(a.columns, a.begin(above), a.end(above), left);
      is_first = entry == a.end(above) || a.columns[entry] >= left + size;
    }
    counts.entries += 1;
    counts.places += is_first ? static_cast<float>(size * size) : 0;
    PLINTHOS_UNROLL
    for (int c = 0; c < largest_found_size; ++c) sums[c] += c == column % size ? a.values[k] : 0;
    magnitude += fabs(a.values[k]);
  }
  double imbalance = 0;
  PLINTHOS_UNROLL
  for (int c = 0; c < largest_found_size; ++c) imbalance += c == r ? 0 : fabs(sums[c]);
  counts.rows = 1;
  counts.balanced_rows = imbalance < balance_tolerance * magnitude ? 1 : 0;
  return counts;
}

/// A saddle point whose constraints are too few for one in each node has no nodes of that size.
bool fits_constraints(const MatrixFacts& facts, int size) {
  const auto constraints = static_cast<double>(
      facts.zero_diagonals + smaller(facts.positive_diagonals, facts.negative_diagonals));
  return constraints == 0 ||
         constraints * size >= least_constrained_share * static_cast<double>(facts.unknowns);
}

void check_block_size(const Matrix& A, int size) {
  if (size == 1) return;
  if (size < 1 || size > largest_block_size || size % A.height != 0) {
    throw InputError(text("the block size (number of equations) is ", size,
                          ", but must be a multiple of the matrix's own, ", A.height,
                          ", and at most ", largest_block_size));
  }
  if (A.scalar_rows() % size != 0) {
    throw InputError(text("the block size (number of equations) is ", size,
                          ", which does not divide the ", A.scalar_rows(), " rows"));
  }
}

std::optional<int> size_from_coordinates(const Matrix& A, const ColumnsInput& coordinates) {
  const GlobalIndex nodes =
      A.comm().reduce(coordinates.columns > 0 ? coordinates.rows : 0, Reduction::sum);
  if (nodes == 0) return {};
  const GlobalIndex size = A.global_unknowns() / nodes;
  return size * nodes == A.global_unknowns() && size <= largest_block_size ? static_cast<int>(size)
                                                                           : 1;
}

}  // namespace

std::optional<int> stated_block_size(const Matrix& A, std::optional<int> block_size,
                                     const ColumnsInput& coordinates) {
  if (!block_size) block_size = A.height > 1 ? A.height : size_from_coordinates(A, coordinates);
  if (!block_size) return {};
  check_block_size(A, *block_size);
  return larger(*block_size, A.height);
}

std::vector<BlockSample> sample_blocks(const Exec& exec, const Matrix& A, int largest) {
  // A group takes one block row of one size.
  const Index count = (largest + 1) * sampled_nodes;
  Array<Counts> counts = zeros<Counts>(exec, count);
  for_each_lane(
      exec, "sample blocks", A.rows > 0 ? count : 0, lanes_for(largest, 1),
      [a = A.view(), rows = A.rows, to = counts.data()] PLINTHOS_DEVICE(Index t, Group group) {
        const int size = t / sampled_nodes;
        const bool fits = size > 1 && rows % size == 0;
        const Index top = fits ? static_cast<Index>(scramble(t) % (rows / size)) * size : 0;
        Counts sum{};
        for (int r = group.lane; fits && r < size; r += group.size) {
          const Counts row = count_row(a, rows, top, r, size);
          sum = {sum.entries + row.entries, sum.places + row.places, sum.rows + row.rows,
                 sum.balanced_rows + row.balanced_rows};
        }
        sum = {group.sum(sum.entries), group.sum(sum.places), group.sum(sum.rows),
               group.sum(sum.balanced_rows)};
        if (group.lane == 0) to[t] = sum;
      });
  enum Total { entries, places, rows, balanced_rows, misfits, totals };
  std::vector<double> sums((largest + 1) * Size{totals});
  Size t = 0;
  for (const Counts& node : download(exec, counts)) {
    const Size size = t++ / sampled_nodes;
    double* total = &sums[size * totals];
    total[entries] += node.entries;
    total[places] += node.places;
    total[rows] += node.rows;
    total[balanced_rows] += node.balanced_rows;
    total[misfits] = size > 1 && A.rows % size == 0 ? 0 : 1;
  }
  sums = A.comm().reduce(std::move(sums), Reduction::sum);
  std::vector<BlockSample> samples(largest + 1);
  for (Size size = 2; size <= largest; ++size) {
    const double* total = &sums[size * totals];
    if (total[misfits] > 0) continue;
    samples[size] = {ratio(total[entries], total[places]),
                     ratio(total[balanced_rows], total[rows])};
  }
  return samples;
}

int find_block_size(const Exec& exec, const Matrix& A, const MatrixFacts& facts) {
  const std::vector<BlockSample> samples = sample_blocks(exec, A, largest_found_size);
  // The wide rows of high-order scalar elements fill blocks well too, so where the matrix is about
  // symmetric its values must agree.
  const bool needs_balance = facts.asymmetry <= largest_mild_asymmetry;
  int found = 1;
  double best_fill = 0;
  for (int size = 2; size <= largest_found_size; ++size) {
    const BlockSample& sample = samples[size];
    const bool is_balanced =
        sample.fill >= least_balanced_fill && sample.balanced_share >= least_balanced_share;
    const bool shows_nodes =
        needs_balance ? (sample.fill == 1 || is_balanced) && fits_constraints(facts, size)
                      : sample.fill >= least_fill;
    if (!shows_nodes || sample.fill < best_fill - fill_margin) continue;
    found = size;
    best_fill = larger(best_fill, sample.fill);
  }
  return found;
}

}  // namespace plinthos::PLINTHOS_BACKEND
