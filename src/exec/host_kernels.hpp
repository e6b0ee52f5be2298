// The host's bodies of the loops in kernels.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <type_traits>

#include "exec/exec.hpp"
#include "exec/math.hpp"

namespace plinthos::on_host {

inline Index atomic_add(Index* total, Index more) {  // NOLINT(readability-non-const-parameter)
  return __atomic_fetch_add(total, more, __ATOMIC_RELAXED);
}

inline void atomic_max(Index* largest, Index value) {  // NOLINT(readability-non-const-parameter)
  Index seen = __atomic_load_n(largest, __ATOMIC_RELAXED);
  while (seen < value && !__atomic_compare_exchange_n(largest, &seen, value, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
}

using Team = Alone;

struct Group : Alone {
  static bool any_in_warp(bool mine) { return mine; }
  template <class T>
  static T sum(T mine) {
    return mine;
  }
  template <class T>
  static T max(T mine) {
    return mine;
  }
  template <class T>
  static T from_lane(T mine, int /*lane*/) {
    return mine;
  }
  static Index append(bool keep, Index& count) { return std::exchange(count, count + int{keep}); }
  static Index reserve(Index* used, Index count) { return atomic_add(used, count); }
  static bool collides(Index* slot, Index empty, Index key) {
    if (*slot == empty) *slot = key;
    return key != empty && *slot != key;
  }
  template <int N>
  static Group of_size() {
    return {};
  }
};

/// Shares out [0, count) as calls of range(body, begin, end), on Kokkos's host execution space.
void run_ranges(const Exec& exec, const char* name, Size count, const void* body,
                void (*range)(const void* body, Size begin, Size end));

template <class Count, class Body>
void for_each(const Exec& exec, const char* name, Count count, const Body& body) {
  run_ranges(exec, name, count, &body, [](const void* erased, Size begin, Size end) {
    const Body local = *static_cast<const Body*>(erased);  // lets the captures live in registers
    for (auto i = static_cast<Count>(begin); i < end; ++i) local(i);
  });
}

template <class Body>
void for_each_lane(const Exec& exec, const char* name, Index count, int /*lanes*/,
                   const Body& body) {
  for_each(exec, name, count, [=](Index i) { body(i, Group{}); });
}

template <class Body>
void for_each_lane(const Exec& exec, const char* name, Index count, int /*lanes*/, Size bytes,
                   const Body& body) {
  const std::pair<Body, Size> work{body, bytes};
  run_ranges(exec, name, count, &work, [](const void* erased, Size begin, Size end) {
    const auto [local, size] = *static_cast<const std::pair<Body, Size>*>(erased);
    std::vector<double> scratch(divide_up(size, Size{8}));
    for (auto i = static_cast<Index>(begin); i < end; ++i) local(i, Group{}, scratch.data());
  });
}

template <class Body>
void for_each_team(const Exec& exec, const char* name, Index count, int /*lanes*/, Size /*bytes*/,
                   const Body& body) {
  for_each(exec, name, count, [=](Index i) { body(i, Team{}, nullptr); });
}

template <class Op, int N, class Body>
void reduce(const Exec& exec, const char* name, Size count, Values<N>* result, const Body& body) {
  constexpr Size most_parts = 128;
  const Size parts = std::min(most_parts, divide_up(count, Size{1024}));
  std::array<Values<N>, most_parts> partial;
  for_each(exec, name, parts, [=, partial = partial.data()](Size part) {
    Values<N> total{};
    const Size end = count * (part + 1) / parts;
    for (Size i = count * part / parts; i < end; ++i) combine_into<Op>(total, body(i));
    partial[part] = total;
  });
  *result = {};
  for (Size part = 0; part < parts; ++part) combine_into<Op>(*result, partial[part]);
}

}  // namespace plinthos::on_host
