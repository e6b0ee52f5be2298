#include "preparation/block_size.hpp"

#include "comm/sums.hpp"
#include "exec/error.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Quadratic hexahedra have 27 unknowns, and an element has at least two neighbours.
constexpr int largest_element = 32;
constexpr int fewest_element_blocks = 3;
/// The unknowns of two elements that are both away from their face are not coupled.
constexpr double least_element_fill = 0.8;

constexpr int sampled_nodes = 128;
constexpr Index longest_row = 512;

/// Assembly may have dropped the zeros of a vector field's blocks.
constexpr double least_balanced_fill = 0.6;
/// Where only the pattern speaks. Dense blocks of three that are read in twos fill two thirds.
constexpr double least_fill = 0.68;
/// Blocks are also full of smaller ones, so a larger size wins within this of their fill.
constexpr double fill_margin = 0.03;
/// If each node has a constraint, at least this share of those rows are free of boundary
/// conditions.
constexpr double least_constrained_share = 0.5;

/// What a sample shows of the matrix, when it is read in blocks of one size.
struct Sample {
  double fill = 0;  ///< the share of the blocks' places that are stored; 0 if the size does not fit
  double balanced_share = 0;
};

enum Total { entries, places, rows, balanced_rows, misfits, totals };

/// Adds row r of the block row that starts at `top`. Its ghosts' local numbers do not tell their
/// places in a node, and so are left out.
PLINTHOS_INLINE void count_row(const CsrView& a, Index owned, Index top, int r, int size,
                               Index* total) {
  const Index begin = a.begin(top + r);
  const Index end =
      lower_bound(a.columns, begin, begin + smaller(a.length(top + r), longest_row), owned);
  RowBalance balance;
  Index blocks = 0;
  for (Index k = begin; k < end; ++k) {
    const Index left = a.columns[k] - a.columns[k] % size;
    bool is_first = k == begin || a.columns[k - 1] < left;  // a block counts where it first shows
    for (Index above = top; above < top + r && is_first; ++above) {
      const Index entry = lower_bound(a.columns, a.begin(above), a.end(above), left);
      is_first = entry == a.end(above) || a.columns[entry] >= left + size;
    }
    blocks += is_first ? 1 : 0;
    balance.add(a.columns[k] % size, a.values[k]);
  }
  atomic_add(total + entries, end - begin);
  atomic_add(total + places, blocks * size * size);
  if (end < a.end(top + r)) return;
  atomic_add(total + rows, 1);
  atomic_add(total + balanced_rows, balance.holds(r) ? 1 : 0);
}

/// For each size from 0 to `largest`.
std::vector<Sample> sample_blocks(const Exec& exec, const Matrix& A, int largest) {
  Array<Index> counts = zeros<Index>(exec, (largest + 1) * Size{totals});
  for_each(exec, "sample blocks", (largest + 1) * sampled_nodes * largest,
           [=, a = A.view(), owned = A.rows, count = counts.data()] PLINTHOS_DEVICE(Index t) {
             const int node = t / largest;
             const int size = node / sampled_nodes;
             if (size < 2 || owned == 0 || t % largest >= size) return;
             Index* total = count + size * totals;
             if (owned % size != 0) return atomic_max(total + misfits, 1);
             const auto top = static_cast<Index>(scramble(node) % (owned / size)) * size;
             count_row(a, owned, top, t % largest, size, total);
           });
  const std::vector<Index> own = download(exec, counts);
  const std::vector<double> sums =
      A.comm().reduce(std::vector<double>(own.begin(), own.end()), Reduction::sum);
  std::vector<Sample> samples(largest + 1);
  for (Size size = 2; size <= largest; ++size) {
    const double* total = &sums[size * totals];
    if (total[misfits] > 0) continue;
    samples[size] = {ratio(total[entries], total[places]),
                     ratio(total[balanced_rows], total[rows])};
  }
  return samples;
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

bool is_vector_field(const Exec& exec, const Matrix& A) {
  const auto counts = reduce_over_ranks<Sum, 2>(
      exec, A.comm(), "sample balance", A.rows > 0 ? sampled_nodes : 0,
      [a = A.view(), nodes = A.rows] PLINTHOS_DEVICE(Size t) {
        const auto i = static_cast<Index>(scramble(t) % nodes);
        const auto r = static_cast<int>(t % smaller(a.height, largest_found_size));
        RowBalance balance;
        for (Index k = a.begin(i); k < a.begin(i) + smaller(a.length(i), longest_row); ++k) {
          for (int c = 0; c < a.width; ++c) balance.add(c, a.block(k)[r * a.width + c]);
        }
        return Values<2>{{1, balance.holds(r) ? 1.0 : 0.0}};
      });
  return counts.at[1] >= least_balanced_share * counts.at[0];
}

BlockSizes find_block_sizes(const Exec& exec, const Matrix& A, const MatrixFacts& facts) {
  const auto length = static_cast<int>(A.comm().reduce(A.mean_length(), Reduction::max));
  const int widest_element =
      facts.seems_definite() ? smaller(length / fewest_element_blocks, largest_element) : 0;
  const std::vector<Sample> samples =
      sample_blocks(exec, A, larger(widest_element, largest_found_size));
  // The wide rows of high-order scalar elements fill blocks well too, so where the matrix is about
  // symmetric its values must agree.
  const bool needs_balance = facts.asymmetry <= largest_mild_asymmetry;
  BlockSizes found;
  double best_fill = 0;
  for (int size = 2; size <= largest_found_size; ++size) {
    const Sample& sample = samples[size];
    const bool is_balanced =
        sample.fill >= least_balanced_fill && sample.balanced_share >= least_balanced_share;
    const bool shows_nodes =
        needs_balance ? (sample.fill == 1 || is_balanced) && fits_constraints(facts, size)
                      : sample.fill >= least_fill;
    if (!shows_nodes || sample.fill < best_fill - fill_margin) continue;
    found.node = size;
    best_fill = larger(best_fill, sample.fill);
  }
  for (int size = smallest_element; size <= widest_element; ++size) {
    const Sample& sample = samples[size];
    const bool is_vector = sample.balanced_share >= least_balanced_share;
    if (sample.fill >= least_element_fill && !is_vector) found.element = size;
  }
  return found;
}

}  // namespace plinthos::PLINTHOS_BACKEND
