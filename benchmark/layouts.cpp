#include "layouts.hpp"

#include <algorithm>
#include <limits>

#include "exec/error.hpp"
#include "exec/threads.hpp"

namespace plinthos::benchmark {

Layout in_slices(const HostMatrix& A, int height) {
  const Size b = A.block_size;
  const Size slices = (A.unknowns() + height - 1) / height;
  const auto length = [&](Size row) {
    return row < A.unknowns() ? b * (A.offsets[row / b + 1] - A.offsets[row / b]) : 0;
  };
  Layout layout{{0}, {}, {}};
  for (Size slice = 0; slice < slices; ++slice) {
    Size width = 0;
    for (int lane = 0; lane < height; ++lane)
      width = std::max(width, length(slice * height + lane));
    const Size end = layout.offsets.back() + width * height;
    if (end > std::numeric_limits<Index>::max()) throw InputError("too large for 32-bit offsets");
    layout.offsets.push_back(static_cast<Index>(end));
  }
  layout.columns.resize(layout.offsets.back());
  layout.values.resize(layout.offsets.back());
  for_each_chunk(slices * height, 1 << 13, [&](Size begin, Size end) {
    for (Size row = begin; row < end; ++row) {
      const Size count = length(row);
      Size place = layout.offsets[row / height] + row % height;
      for (Size k = 0; place < layout.offsets[row / height + 1]; ++k, place += height) {
        const Size block = k < count ? A.offsets[row / b] + k / b : -1;
        layout.columns[place] = static_cast<Index>(block < 0 ? -1 : A.columns[block] * b + k % b);
        layout.values[place] = block < 0 ? 0 : A.values[(block * b + row % b) * b + k % b];
      }
    }
  });
  return layout;
}

}  // namespace plinthos::benchmark
