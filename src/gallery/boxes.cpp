#include "gallery/boxes.hpp"

namespace plinthos::gallery {
namespace {

/// Part p of a side starts at ⌈p·side/parts⌉.
int start_of(int part, int side, int parts) {
  return static_cast<int>((GlobalIndex{part} * side + parts - 1) / parts);
}

int part_of(GlobalIndex index, int side, int parts) {
  return static_cast<int>(index * parts / side);
}

}  // namespace

Boxes::Boxes(const Grid& grid, int count) : grid_(grid) {
  std::vector<int> primes;
  for (int factor = 2; count > 1; ++factor) {
    for (; count % factor == 0; count /= factor) primes.insert(primes.begin(), factor);
  }
  const auto length = [&](int axis) { return 1.0 * grid.sides[axis] / places_.sides[axis]; };
  for (const int prime : primes) {
    int longest = 2;
    for (const int axis : {1, 0}) longest = length(axis) > length(longest) ? axis : longest;
    places_.sides[longest] *= prime;
  }
}

Boxes::Box Boxes::box_at(const Node& place) const {
  Box box{};
  for (int axis = 0; axis < 3; ++axis) {
    box.corner[axis] = start_of(place[axis], grid_.sides[axis], places_.sides[axis]);
    box.nodes.sides[axis] =
        start_of(place[axis] + 1, grid_.sides[axis], places_.sides[axis]) - box.corner[axis];
  }
  // The layers below it, the rows of boxes before it in its layer, and the boxes in its row.
  box.first = grid_.number({0, 0, box.corner[2]}) +
              box.nodes.sides[2] * (GlobalIndex{box.corner[1]} * grid_.sides[0] +
                                    GlobalIndex{box.corner[0]} * box.nodes.sides[1]);
  return box;
}

RowRange Boxes::numbers_in(int box) const {
  const Box found = box_at(places_.node(box));
  return {found.first, found.first + found.nodes.size()};
}

GlobalIndex Boxes::number(const Node& node) const {
  if (places_.size() == 1) return grid_.number(node);
  Node place{};
  for (int axis = 0; axis < 3; ++axis)
    place[axis] = part_of(node[axis], grid_.sides[axis], places_.sides[axis]);
  const Box box = box_at(place);
  return box.first + box.nodes.number(step_between(box.corner, node));
}

Node Boxes::node(GlobalIndex number) const {
  if (places_.size() == 1) return grid_.node(number);
  Node place{};
  GlobalIndex stride = GlobalIndex{grid_.sides[0]} * grid_.sides[1];
  for (const int axis : {2, 1, 0}) {
    const Box first_of_run = box_at(place);
    if (axis == 1) stride = GlobalIndex{grid_.sides[0]} * first_of_run.nodes.sides[2];
    if (axis == 0) stride = GlobalIndex{first_of_run.nodes.sides[1]} * first_of_run.nodes.sides[2];
    place[axis] =
        part_of((number - first_of_run.first) / stride, grid_.sides[axis], places_.sides[axis]);
  }
  const Box box = box_at(place);
  return moved(box.corner, box.nodes.node(number - box.first));
}

GlobalIndex Boxes::reach() const {
  return places_.size() == 1 ? grid_.number({1, 1, 1})
                             : grid_.number({0, 0, 2 * box_at({}).nodes.sides[2]});
}

}  // namespace plinthos::gallery
