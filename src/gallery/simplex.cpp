#include "gallery/simplex.hpp"

#include <algorithm>

namespace plinthos::gallery {

Star kuhn_star() {
  Star star;
  const auto position_of = [&steps = star.steps](const Node& step) {
    const auto position = std::find(steps.begin(), steps.end(), step) - steps.begin();
    if (position == static_cast<Size>(steps.size())) steps.push_back(step);
    return static_cast<int>(position);
  };
  std::array<int, 3> axes{0, 1, 2};
  do {
    // A tetrahedron is a walk from (0, 0, 0) to (1, 1, 1), and the node may be any of its corners.
    std::array<Node, 4> walk{};
    for (int k = 0; k < 3; ++k) {
      walk[k + 1] = walk[k];
      walk[k + 1][axes[k]] = 1;
    }
    for (int own = 0; own < 4; ++own) {
      auto& corners = star.tetrahedra.emplace_back();
      for (int k = 0; k < 4; ++k) {
        corners[k] = position_of(step_between(walk[own], walk[(own + k) % 4]));
      }
    }
  } while (std::next_permutation(axes.begin(), axes.end()));
  return star;
}

}  // namespace plinthos::gallery
