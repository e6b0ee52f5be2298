// In each round, a row whose hash beats those of its uncoloured neighbours takes the least colour
// that no neighbour has.
#include "smoothers/colouring.hpp"

#include "exec/primitives.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

constexpr int most_colours = 64;
constexpr int most_rounds = 256;

void colour_round(const Exec& exec, const Csr& A, bool is_last, const Index* colour, Index* next) {
  for_each(exec, "colour", A.rows, [=, a = A.view(), rows = A.rows] PLINTHOS_DEVICE(Index i) {
    next[i] = colour[i];
    if (colour[i] >= 0) return;
    std::uint64_t taken = 0;
    for (Index k = a.begin(i); k < a.end(i) && a.columns[k] < rows; ++k) {
      const Index j = a.columns[k];
      if (colour[j] >= 0) {
        taken |= std::uint64_t{1} << colour[j];
      } else if (!is_last && scramble(j) > scramble(i)) {
        return;
      }
    }
    int least = 0;
    while (least + 1 < most_colours && (taken >> least & 1U) != 0) ++least;
    next[i] = least;
  });
}

}  // namespace

Colouring colour_rows(const Exec& exec, const Csr& A) {
  Colouring colouring{Array<Index>(exec, A.rows), {}};
  Array<Index> next(exec, A.rows);
  exec.queue_fill(colouring.of_row.data(), 0xff, colouring.of_row.bytes());
  for (int round = 1; round <= most_rounds; ++round) {
    colour_round(exec, A, round == most_rounds, colouring.of_row.data(), next.data());
    colouring.of_row.swap(next);
    const Index* colour = colouring.of_row.data();
    if (round % 8 == 0 &&
        find_first(exec, A.rows, [=] PLINTHOS_DEVICE(Size i) { return colour[i] < 0; }) < 0)
      break;
  }
  const Index* colour = colouring.of_row.data();
  for (Size c = 0, left = A.rows; left > 0; ++c) {
    colouring.rows.push_back(
        select(exec, A.rows, [=] PLINTHOS_DEVICE(Index i) { return colour[i] == c; }));
    left -= colouring.rows.back().size();
  }
  return colouring;
}

}  // namespace plinthos::PLINTHOS_BACKEND
