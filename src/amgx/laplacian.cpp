#include "amgx/laplacian.hpp"

#include <algorithm>
#include <climits>

#include "exec/error.hpp"

namespace plinthos::amgx {
namespace {

constexpr int most_points = INT_MAX / 7;

/// 0 if an extent is not positive.
double volume(const Extents& extents) {
  if (*std::min_element(extents.begin(), extents.end()) < 1) return 0;
  return 1.0 * extents[0] * extents[1] * extents[2];
}

Extents strides(const Extents& extents) {
  return {1, extents[0], extents[0] * extents[1]};
}

}  // namespace

HostMatrix laplacian_box(const Extents& points, const Extents& boxes, int rank, int ranks) {
  if (volume(boxes) != ranks) {
    throw InputError(text("px, py and pz are ", boxes[0], ", ", boxes[1], " and ", boxes[2],
                          ", but their product must be the number of ranks, ", ranks));
  }
  if (volume(points) == 0 || volume(points) > most_points)
    throw InputError(
        text("nx, ny and nz must be positive, with a product of at most ", most_points));
  const auto rows = static_cast<GlobalIndex>(volume(points));
  HostMatrix matrix;
  matrix.first_row = rank * rows;
  matrix.global_rows = ranks * rows;
  const auto add = [&](GlobalIndex column, double value) {
    matrix.columns.push_back(column);
    matrix.values.push_back(value);
  };
  for (GlobalIndex row = matrix.first_row; row < matrix.first_row + rows; ++row) {
    add(row, 6);
    for (int axis = 0; axis < 3; ++axis) {
      const GlobalIndex stride = strides(points)[axis];
      for (const int step : {-1, 1}) {
        const GlobalIndex point = row % rows / stride % points[axis] + step;
        const int box = rank / strides(boxes)[axis] % boxes[axis] + step;
        if (0 <= point && point < points[axis]) {
          add(row + step * stride, -1);
        } else if (0 <= box && box < boxes[axis]) {
          add(row + step * (strides(boxes)[axis] * rows - (points[axis] - 1) * stride), -1);
        }
      }
    }
    matrix.offsets.push_back(static_cast<Index>(matrix.columns.size()));
  }
  return matrix;
}

}  // namespace plinthos::amgx
