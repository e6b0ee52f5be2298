#include "gallery/shuffle.hpp"

#include <algorithm>
#include <utility>

#include "exec/threads.hpp"
#include "gallery/random.hpp"

namespace plinthos::gallery {

Shuffle::Shuffle(GlobalIndex count, GlobalIndex window, const RowRange& rows, GlobalIndex reach) {
  if (window == 1 || rows.size() == 0) return;
  const auto widened = [&](GlobalIndex begin, GlobalIndex end) {
    return RowRange{std::max<GlobalIndex>(begin, 0) / window * window,
                    std::min((end + window - 1) / window * window, count)};
  };
  const RowRange own = widened(rows.begin, rows.end);
  const RowRange known = widened(own.begin - reach, own.end + reach);
  first_ = known.begin;
  row_of_node_.resize(known.size());
  node_of_row_.resize(known.size());
  for_each_chunk(known.size(), window, [&](Size begin, Size end) {
    std::vector<std::pair<double, Size>> drawn;
    drawn.reserve(end - begin);
    for (Size i = begin; i < end; ++i) drawn.emplace_back(uniform(Stream::shuffle, first_ + i), i);
    std::sort(drawn.begin(), drawn.end());
    for (Size row = begin; row < end; ++row) {
      const Size node = drawn[row - begin].second;
      node_of_row_[row] = first_ + node;
      row_of_node_[node] = first_ + row;
    }
  });
}

}  // namespace plinthos::gallery
