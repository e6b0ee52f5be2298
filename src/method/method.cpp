#include "method/method.hpp"

#include <algorithm>
#include <utility>

namespace plinthos {

OptionalMethod::OptionalMethod() = default;
OptionalMethod::OptionalMethod(OptionalMethod&& other) noexcept = default;
OptionalMethod::~OptionalMethod() = default;

OptionalMethod::OptionalMethod(Method method)
    : held_(std::make_unique<Method>(std::move(method))) {}

OptionalMethod::OptionalMethod(const OptionalMethod& other)
    : held_(other ? std::make_unique<Method>(*other) : nullptr) {}

OptionalMethod& OptionalMethod::operator=(OptionalMethod other) noexcept {
  held_.swap(other.held_);
  return *this;
}

const Level& Multigrid::level(int number) const {
  return levels[std::min<std::size_t>(number, levels.size() - 1)];
}

}  // namespace plinthos
