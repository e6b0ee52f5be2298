#include "gallery/assembly.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "exec/error.hpp"
#include "exec/threads.hpp"
#include "gallery/boxes.hpp"
#include "gallery/shuffle.hpp"

namespace plinthos::gallery {
namespace {

constexpr Size rows_in_chunk = 1 << 13;

/// Where each row's nodes lie, and which rows they are coupled to.
class Pattern {
 public:
  /// A column, and the step of the stencil that leads there.
  using Coupling = std::pair<GlobalIndex, int>;

  Pattern(const Model& model, const Boxes& boxes, const RowRange& rows)
      : model_(model),
        boxes_(boxes),
        first_row_(rows.begin),
        shuffle_(model.grid.size(), model.window, rows, boxes.reach()) {
    for (const Node& step : model.stencil) {
      strides_.emplace_back(model.grid.number(step), static_cast<int>(strides_.size()));
    }
    std::sort(strides_.begin(), strides_.end());
  }

  Node node(Size local_row) const { return boxes_.node(shuffle_.node(first_row_ + local_row)); }

  Index count(const Node& node) const {
    if (is_inner(node)) return static_cast<Index>(strides_.size());
    return static_cast<Index>(std::count_if(model_.stencil.begin(), model_.stencil.end(),
                                            [&](const Node& step) { return reaches(node, step); }));
  }

  /// Replaces `couplings` by the node's, in the order of their columns.
  void list(const Node& node, std::vector<Coupling>& couplings) const {
    const bool inner = is_inner(node);
    couplings.clear();
    for (const auto& [stride, step] : strides_) {
      if (inner || reaches(node, model_.stencil[step])) {
        couplings.emplace_back(shuffle_.row(boxes_.number(moved(node, model_.stencil[step]))),
                               step);
      }
    }
    if (!std::is_sorted(couplings.begin(), couplings.end()))
      std::sort(couplings.begin(), couplings.end());
  }

 private:
  bool reaches(const Node& node, const Node& step) const {
    return model_.grid.contains(moved(node, step));
  }
  bool is_inner(const Node& node) const {
    return reaches(node, {-1, -1, -1}) && reaches(node, {1, 1, 1});
  }

  const Model& model_;
  const Boxes& boxes_;
  GlobalIndex first_row_;
  Shuffle shuffle_;
  std::vector<Coupling> strides_;
};

HostArray<Index> row_offsets(const Pattern& pattern, Size rows) {
  HostArray<Index> offsets(rows + 1);
  offsets[0] = 0;
  for_each_chunk(rows, rows_in_chunk, [&](Size begin, Size end) {
    for (Size row = begin; row < end; ++row) offsets[row + 1] = pattern.count(pattern.node(row));
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

HostMatrix matrix_of(const Model& model, const Pattern& pattern, const RowRange& rows) {
  const Size area = model.block_size * model.block_size;
  HostMatrix matrix;
  matrix.first_row = rows.begin;
  matrix.global_rows = model.grid.size();
  matrix.block_size = model.block_size;
  matrix.offsets = row_offsets(pattern, rows.size());
  matrix.columns.resize(matrix.offsets.back());
  matrix.values.resize(matrix.offsets.back() * area);
  for_each_chunk(rows.size(), rows_in_chunk, [&](Size begin, Size end) {
    std::vector<double> blocks(model.stencil.size() * area);
    std::vector<Pattern::Coupling> couplings;
    GlobalIndex* columns = matrix.columns.data() + matrix.offsets[begin];
    double* values = matrix.values.data() + matrix.offsets[begin] * area;
    for (Size row = begin; row < end; ++row) {
      const Node node = pattern.node(row);
      std::fill(blocks.begin(), blocks.end(), 0.0);
      model.couple(node, blocks.data());
      pattern.list(node, couplings);
      for (const auto& [column, step] : couplings) {
        *columns++ = column;
        for (Size k = 0; k < area; ++k) *values++ = blocks[step * area + k];
      }
    }
  });
  return matrix;
}

HostColumns coordinates_of(const Model& model, const Pattern& pattern, Size rows) {
  HostColumns coordinates{rows, 3, HostArray<double>(3 * rows)};
  for_each_chunk(rows, rows_in_chunk, [&](Size begin, Size end) {
    for (Size row = begin; row < end; ++row) {
      const Node position = model.position(pattern.node(row));
      for (int axis = 0; axis < 3; ++axis) coordinates.values[axis * rows + row] = position[axis];
    }
  });
  return coordinates;
}

RowRange checked(const RowRange& rows, int row_length) {
  const Size most_rows = std::numeric_limits<Index>::max() / row_length;
  if (rows.size() <= most_rows) return rows;
  throw InputError(text(rows.size(), " nodes on one rank are too many: 32-bit offsets allow ",
                        most_rows, "; use a smaller size or more ranks"));
}

}  // namespace

HostArray<double> random_rhs(const HostMatrix& matrix) {
  const GlobalIndex first = matrix.first_row * matrix.block_size;
  HostArray<double> rhs(matrix.unknowns());
  for_each_chunk(matrix.unknowns(), 8 * rows_in_chunk, [&](Size begin, Size end) {
    for (Size i = begin; i < end; ++i) rhs[i] = uniform(Stream::rhs, first + i);
  });
  return rhs;
}

RowRange checked_share(GlobalIndex nodes, int row_length, int rank, int ranks) {
  return checked(even_share(nodes, rank, ranks), row_length);
}

System assemble(const Model& model, int rank, int ranks, Cut cut) {
  const Boxes boxes(model.grid, cut == Cut::boxes ? ranks : 1);
  const RowRange rows = checked(
      cut == Cut::boxes ? boxes.numbers_in(rank) : even_share(model.grid.size(), rank, ranks),
      static_cast<int>(model.stencil.size()));
  const Pattern pattern(model, boxes, rows);
  System system;
  system.matrix = matrix_of(model, pattern, rows);
  system.rhs = random_rhs(system.matrix);
  if (model.position) system.coordinates = coordinates_of(model, pattern, rows.size());
  return system;
}

}  // namespace plinthos::gallery
