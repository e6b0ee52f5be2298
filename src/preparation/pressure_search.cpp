#include "preparation/pressure_search.hpp"

#include <algorithm>
#include <utility>

#include "sparse/block_diagonal.hpp"
#include "sparse/remote_rows.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

constexpr Index samples = 96;

constexpr double least_pressure_score = 0.6;
constexpr double most_pressure_score = 1.05;
constexpr double most_other_score = 0.4;
/// Rough rock or a short time step lowers the pressure's score. Half is enough if the others' are
/// next to nothing.
constexpr double negligible_score = 0.05;

constexpr Index sampled_cell(Index sample, Index cells) {
  return cells <= samples ? sample : static_cast<Index>(scramble(sample) % cells);
}

/// For a cell itself and the blocks of its row. One with far more than usual, such as a well, is
/// judged by the first of them.
int slots_for(const Matrix& A) {
  return 2 + static_cast<int>(1.5 * A.mean_length());
}

/// For each sampled cell its own diagonal block, and then those of the columns of its row.
Array<double> diagonals_around(const Exec& exec, const Matrix& A, Index count) {
  const int area = A.area();
  const int slots = slots_for(A);
  const Array<double> owned = diagonal_blocks(exec, A);
  const Array<double> diagonals = extend(exec, *A.halo, owned, area);
  Array<double> blocks(exec, Size{count} * slots * area);
  for_each(exec, "sample diagonals", count * slots,
           [=, a = A.view(), cells = A.rows, d = diagonals.data(),
            to = blocks.data()] PLINTHOS_DEVICE(Index t) {
             const Index i = sampled_cell(t / slots, cells);
             const Index k = a.begin(i) + t % slots - 1;
             const Index j = t % slots > 0 && k < a.end(i) ? a.columns[k] : i;
             for (int e = 0; e < area; ++e) to[Size{t} * area + e] = d[Size{j} * area + e];
           });
  return blocks;
}

Array<double> sample_scores(const Exec& exec, const Matrix& A, Index count) {
  const int size = A.height;
  const int slots = slots_for(A);
  const Array<double> inverses = invert_blocks(exec, diagonals_around(exec, A, count), size);
  const Matrix mirrored = with_ghost_rows(exec, A, *A.halo);
  Array<double> scores(exec, Size{count} * size);
  for_each_lane(
      exec, "score pressures", count * size, warp_size,
      [=, a = A.view(), mirror = mirrored.view(), cells = A.rows, inverse = inverses.data(),
       to = scores.data()] PLINTHOS_DEVICE(Index t, Group group) {
        const int c = t % size;
        const Index i = sampled_cell(t / size, cells);
        const auto pull = [=](int slot, const double* block) {
          const double* row = inverse + ((Size{t / size} * slots + slot) * size + c) * size;
          double x = 0;
          for (int m = 0; m < size; ++m) x += row[m] * block[m * size + c];
          return larger(-x, 0.0);
        };
        const Index length = smaller(a.length(i), slots - 1);
        double score = 0;
        for (int n = group.lane; n < length; n += group.size) {
          const Index k = a.begin(i) + n;
          const Index back = a.columns[k] == i ? -1 : mirror.find(a.columns[k], i);
          if (back >= 0) score += sqrt(pull(0, a.block(k)) * pull(n + 1, mirror.block(back)));
        }
        score = group.sum(score);
        if (group.lane == 0) to[t] = score;
      });
  return scores;
}

}  // namespace

std::optional<int> find_pressure(const Exec& exec, const Matrix& A, bool insists) {
  const Phase phase(exec, "pressure search");
  const int size = A.height;
  const std::vector<double> scores =
      download(exec, sample_scores(exec, A, smaller(samples, A.rows)));
  std::vector<double> sums(size + 1);  // and the number of cells that have a score
  for (auto cell = scores.begin(); cell != scores.end(); cell += size) {
    std::transform(cell, cell + size, sums.begin(), sums.begin(), std::plus<>());
    sums.back() += *std::max_element(cell, cell + size) > 0 ? 1 : 0;
  }
  sums = A.comm().reduce(std::move(sums), Reduction::sum);
  const double cells = sums.back();
  sums.pop_back();
  const auto best = std::max_element(sums.begin(), sums.end());
  const auto place = static_cast<int>(best - sums.begin());
  const double score = ratio(std::exchange(*best, 0), cells);
  const double next = ratio(*std::max_element(sums.begin(), sums.end()), cells);
  const double least = least_pressure_score / (next < negligible_score ? 2 : 1);
  const bool is_clear = score >= least && score <= most_pressure_score && next < most_other_score;
  if (!is_clear && !insists) return {};
  return place;
}

}  // namespace plinthos::PLINTHOS_BACKEND
