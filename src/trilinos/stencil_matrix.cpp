#include "Plinthos_StencilMatrix.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "exec/error.hpp"
#include "trilinos/array_input.hpp"
#include "trilinos/box_grid.hpp"

namespace Plinthos {

using plinthos::Size;

struct StencilMatrix::State {
  MPI_Comm callers;
  plinthos::Communicator comm;
  plinthos::BoxGrid grid;
  std::vector<GridIndex> stencil;
  Size area;
  std::vector<double> values;  ///< for each cell, a block for each entry
  std::string mistake;         ///< of setBoxValues, kept until all ranks can throw together
  plinthos::HostMatrix result;

  State(MPI_Comm ranks, const std::vector<Box>& boxes, std::vector<GridIndex> steps, int block_size,
        const GridIndex& periods)
      : callers(ranks),
        comm(ranks),
        grid(comm, boxes, periods),
        stencil(std::move(steps)),
        area(Size{block_size} * block_size) {
    require_one_block_size(comm, block_size);
    result.block_size = block_size;
    comm.collectively([&] {
      plinthos::require_countable(grid.my_cell_count() * entry_count(), "blocks");
      values.resize(grid.my_cell_count() * entry_count() * area);
    });
  }

  Size entry_count() const { return static_cast<Size>(stencil.size()); }
  double* block(Size row, Size entry) { return &values[(row * entry_count() + entry) * area]; }

  void append_row(const GridIndex& cell) {
    for (Size entry = 0; entry < entry_count(); ++entry) {
      const auto column = grid.number(cell, stencil[entry]);
      if (!column) continue;
      const double* first = block(result.rows(), entry);
      result.columns.push_back(*column);
      result.values.insert(result.values.end(), first, first + area);
    }
    result.offsets.push_back(static_cast<plinthos::Index>(result.columns.size()));
  }
};

StencilMatrix::StencilMatrix(MPI_Comm comm, const std::vector<Box>& myBoxes,
                             const std::vector<GridIndex>& stencil, int blockSize,
                             const GridIndex& periods)
    : state_(std::make_unique<State>(comm, myBoxes, stencil, blockSize, periods)) {}

StencilMatrix::~StencilMatrix() = default;

void StencilMatrix::setBoxValues(const Box& box, const std::vector<int>& entries,
                                 const double* values) {
  State& state = *state_;
  for (const int entry : entries) {
    if (entry >= 0 && entry < state.entry_count()) continue;
    state.mistake = plinthos::text("setBoxValues was given entry ", entry,
                                   ", but the stencil's are 0 to ", state.entry_count() - 1);
    return;
  }
  const Size values_per_cell = static_cast<Size>(entries.size()) * state.area;
  for (const Box& mine : state.grid.my_boxes()) {
    plinthos::for_each_cell(plinthos::intersection(mine, box), [&](const GridIndex& cell) {
      const int row = getLocalRow(cell);
      const double* next = values + plinthos::position_in(box, cell) * values_per_cell;
      for (const int entry : entries) {
        std::copy_n(next, state.area, state.block(row, entry));
        next += state.area;
      }
    });
  }
}

void StencilMatrix::setConstantValues(const double* values) {
  const Size count = state_->entry_count() * state_->area;
  for (auto row = state_->values.begin(); row != state_->values.end(); row += count) {
    std::copy_n(values, count, row);
  }
}

int StencilMatrix::getLocalRow(const GridIndex& cell) const {
  const plinthos::BoxGrid& grid = state_->grid;
  const Size row = grid.number(cell).value_or(-1) - grid.my_first_cell();
  return row >= 0 && row < grid.my_cell_count() ? static_cast<int>(row) : -1;
}

BlockCrsArrays StencilMatrix::assemble() {
  State& state = *state_;
  state.comm.collectively([&] {
    if (!state.mistake.empty()) throw plinthos::InputError(std::exchange(state.mistake, {}));
    state.result.offsets = {0};
    state.result.columns.clear();
    state.result.values.clear();
    for (const Box& box : state.grid.my_boxes()) {
      plinthos::for_each_cell(box, [&](const GridIndex& cell) { state.append_row(cell); });
    }
  });
  return as_arrays(state.result, state.callers);
}

}  // namespace Plinthos
