// Small functions for kernels.
#pragma once

#include <cmath>
#include <cstdint>

#include "exec/backend.hpp"
#include "exec/types.hpp"

namespace plinthos::PLINTHOS_BACKEND {

template <class T>
constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
constexpr void exchange(T& a, T& b) {
  const T held = a;
  a = b;
  b = held;
}

template <class T>
constexpr T square(T a) {
  return a * a;
}

template <class T>
constexpr T divide_up(T a, T b) {
  return (a + b - 1) / b;
}

/// a / b, or 0 where b is 0.
template <class T>
constexpr T ratio(T a, T b) {
  return b == 0 ? T{0} : a / b;
}

/// The least k with 2^k ≥ n.
constexpr int ceil_log2(Size n) {
  int k = 0;
  while ((Size{1} << k) < n) ++k;
  return k;
}

/// Well-mixed bits. It is a bijection on the numbers below 2³².
constexpr std::uint32_t scramble(GlobalIndex number) {
  auto h =
      static_cast<std::uint32_t>(number) + static_cast<std::uint32_t>(number >> 32) * 0x9e3779b9U;
  h = (h ^ (h >> 16U)) * 0x85ebca6bU;
  h = (h ^ (h >> 13U)) * 0xc2b2ae35U;
  return h ^ (h >> 16U);
}

/// A repeatable pseudo-random number in (−1, 1).
constexpr double noise(GlobalIndex number) {
  return (scramble(number) + 0.5) * 0x1p-31 - 1;
}

/// The first position in the sorted items[begin, end) that holds at least `wanted`, or else end.
template <class T>
constexpr Index lower_bound(const T* items, Index begin, Index end, T wanted) {
  while (begin < end) {
    const Index middle = begin + (end - begin) / 2;
    const bool is_before = items[middle] < wanted;
    begin = is_before ? middle + 1 : begin;
    end = is_before ? end : middle;
  }
  return begin;
}

/// How many of the keys are smaller. Counting has no branches, and beats sorting a few.
constexpr Index rank_among(const Index* keys, Index count, Index key) {
  Index rank = 0;
  for (Index k = 0; k < count; ++k) rank += keys[k] < key ? 1 : 0;
  return rank;
}

template <class First, class Second>
struct Pair {
  First first;
  Second second;
};

template <class First, class Second>
constexpr Pair<First, Second> pair_of(First first, Second second) {
  return {first, second};
}

/// The result of a reduction.
template <int N>
struct Values {
  double at[N];
};

struct Sum {
  static constexpr double combine(double a, double b) { return a + b; }
};

/// For numbers that are not negative. A NaN wins.
struct Largest {
  static constexpr double combine(double a, double b) { return a < b || b != b ? b : a; }
};

template <class Op, int N>
PLINTHOS_INLINE void combine_into(Values<N>& total, const Values<N>& more) {
  PLINTHOS_UNROLL
  for (int k = 0; k < N; ++k) total.at[k] = Op::combine(total.at[k], more.at[k]);
}

/// A candidate in a search for the largest value. Of equal ones the lowest position wins.
struct Candidate {
  double value = -1;
  int position = 0;

  constexpr Candidate best_of(Candidate other) const {
    const bool loses = value < other.value || (value == other.value && other.position < position);
    return loses ? other : *this;
  }
};

/// One of `size` threads that take turns along a row, and need not know of each other.
struct Stride {
  int lane;
  int size;
};

/// A team of one thread.
struct Alone {
  static constexpr int lane = 0;
  static constexpr int size = 1;
  static constexpr void sync() {}
  static constexpr Candidate best(Candidate mine) { return mine; }
};

}  // namespace plinthos::PLINTHOS_BACKEND
