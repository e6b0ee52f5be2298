// The input is a problem, made alone and as the last of very many ranks, whose numbers are the
// largest. Memory is kept short, so that large problems end soon.
#include "gallery/gallery.hpp"

#include <climits>
#include <cmath>
#include <cstdlib>
#include <new>

#include "fuzz.hpp"

namespace {
thread_local bool is_memory_short = false;
}

void* operator new(std::size_t bytes) {
  if (is_memory_short && bytes > 1 << 14) throw std::bad_alloc();
  return std::malloc(bytes);
}
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  return std::malloc(bytes);
}
void operator delete(void* memory) noexcept {
  std::free(memory);
}
void operator delete(void* memory, std::size_t) noexcept {
  std::free(memory);
}

void plinthos::fuzz::take(std::string_view input) {
  if (input.find('/') != std::string_view::npos) return;  // open no file outside this folder
  const std::string spec(input);
  for (const int ranks : {1, INT_MAX}) {
    std::optional<System> system;
    is_memory_short = true;
    try {
      system = unless_refused("problem", [&] { return gallery::create(spec, ranks - 1, ranks); });
    } catch (const std::bad_alloc&) {
    }
    is_memory_short = false;
    if (!system) continue;
    check_matrix(system->matrix);
    for (const double value : system->matrix.values)
      require(std::isfinite(value), "the values are finite");
  }
}
