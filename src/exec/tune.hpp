#pragma once
#include <cstdlib>
namespace plinthos {
inline double tune(const char* name, double value) {
  const char* set = std::getenv(name);
  return set != nullptr ? std::atof(set) : value;
}
}  // namespace plinthos
