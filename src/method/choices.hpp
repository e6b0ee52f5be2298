// What the users' options share with the methods of method.hpp.
#pragma once

#include <memory>

namespace plinthos {

/// A K-cycle takes two Krylov steps where a W-cycle makes two visits.
enum class CycleType { v, w, f, k };

enum class SmoothingSides { pre, post, both };

/// How a cycle stores its matrices.
enum class Precision { automatic, fp16, fp32, fp64 };

/// What a setup keeps of the last one, where only the matrix's values have changed since.
enum class Reuse {
  automatic,  ///< `transfers` until the iterations drift up, and `none` for a fixed operator
  none,
  aggregates,
  transfers,  ///< the prolongators and restrictions, and the patterns of their products
  full,
};

/// The most unknowns that a dense inverse takes.
constexpr int largest_dense_size = 2000;

/// Inverting more unknowns takes a GPU longer than another level does.
constexpr int usual_coarse_size = 128;
/// More than coarsening by three needs for 2³¹ unknowns.
constexpr int usual_max_levels = 20;

struct Method;

/// A method, or none, where its type need not be complete. Copies are deep.
class OptionalMethod {
 public:
  OptionalMethod();
  OptionalMethod(Method method);
  OptionalMethod(const OptionalMethod& other);
  OptionalMethod(OptionalMethod&& other) noexcept;
  OptionalMethod& operator=(OptionalMethod other) noexcept;
  ~OptionalMethod();

  explicit operator bool() const { return held_ != nullptr; }
  const Method& operator*() const { return *held_; }
  Method& operator*() { return *held_; }

 private:
  std::unique_ptr<Method> held_;
};

}  // namespace plinthos
