#include "trilinos/box_grid.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "comm/partition.hpp"
#include "exec/error.hpp"

namespace plinthos {
namespace {

constexpr int dimensions = 3;

Size extent(const Box& box, int d) {
  return std::max<Size>(Size{box.upper[d]} - box.lower[d] + 1, 0);
}

bool contains(const Box& box, const GridIndex& cell) {
  return cell_count(intersection(box, {cell, cell})) == 1;
}

std::string to_string(const Box& box) {
  const auto corner = [](const GridIndex& at) {
    return text('(', at[0], ", ", at[1], ", ", at[2], ')');
  };
  return text("the box from ", corner(box.lower), " to ", corner(box.upper));
}

void check_sizes(const std::vector<Box>& boxes) {
  constexpr Index most = std::numeric_limits<Index>::max();
  double cells = 0;  // a double cannot overflow
  for (const Box& box : boxes) {
    double volume = 1;
    for (int d = 0; d < dimensions; ++d) volume *= static_cast<double>(extent(box, d));
    if (volume == 0) throw InputError(to_string(box) + " is empty: give its lower corner first");
    cells += volume;
  }
  if (cells > most) throw InputError(text("a rank holds at most ", most, " cells: use more ranks"));
}

}  // namespace

Size cell_count(const Box& box) {
  return extent(box, 0) * extent(box, 1) * extent(box, 2);
}

Box intersection(const Box& a, const Box& b) {
  Box common;
  for (int d = 0; d < dimensions; ++d) {
    common.lower[d] = std::max(a.lower[d], b.lower[d]);
    common.upper[d] = std::min(a.upper[d], b.upper[d]);
  }
  return common;
}

Size position_in(const Box& box, const GridIndex& cell) {
  Size position = 0;
  for (int d = dimensions - 1; d >= 0; --d) {
    position = position * extent(box, d) + cell[d] - box.lower[d];
  }
  return position;
}

BoxGrid::BoxGrid(const Communicator& comm, const std::vector<Box>& mine, const GridIndex& periods)
    : mine_(mine), periods_(periods) {
  comm.collectively([&] { check_sizes(mine); });
  all_ = comm.all_gather(mine);
  my_first_box_ = Partition(comm, static_cast<Index>(mine.size())).first();
  origin_.fill(std::numeric_limits<int>::max());
  for (const Box& box : all_) {
    firsts_.push_back(firsts_.back() + cell_count(box));
    for (int d = 0; d < dimensions; ++d) origin_[d] = std::min(origin_[d], box.lower[d]);
  }
  comm.collectively([&] { check_my_boxes(); });
}

void BoxGrid::check_my_boxes() const {
  for (std::size_t i = my_first_box_; i < my_first_box_ + mine_.size(); ++i) {
    for (std::size_t j = i + 1; j < all_.size(); ++j) {
      if (cell_count(intersection(all_[i], all_[j])) == 0) continue;
      throw InputError(text(to_string(all_[i]), " overlaps ", to_string(all_[j]),
                            ": a box includes its upper corner"));
    }
    for (int d = 0; d < dimensions; ++d) {
      if (periods_[d] == 0 || Size{all_[i].upper[d]} - origin_[d] < periods_[d]) continue;
      throw InputError(text(to_string(all_[i]), " reaches beyond the period of dimension ", d, ", ",
                            periods_[d], ", which starts at ", origin_[d]));
    }
  }
}

std::optional<GlobalIndex> BoxGrid::number(const GridIndex& cell, const GridIndex& step) const {
  GridIndex target{};
  for (int d = 0; d < dimensions; ++d) {
    const int period = periods_[d];
    target[d] = cell[d] + step[d];
    if (period > 0) target[d] = origin_[d] + ((target[d] - origin_[d]) % period + period) % period;
  }
  for (std::size_t tried = 0; tried < all_.size(); ++tried) {
    const Box& box = all_[last_box_];
    if (contains(box, target)) return firsts_[last_box_] + position_in(box, target);
    last_box_ = (last_box_ + 1) % all_.size();
  }
  return {};
}

}  // namespace plinthos
