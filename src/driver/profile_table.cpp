#include "driver/profile_table.hpp"

#include <algorithm>
#include <iomanip>

#include "exec/error.hpp"

namespace plinthos::driver {
namespace {

using Entries = std::vector<ProfileEntry>;

ProfileEntry sum(const Entries& entries) {
  ProfileEntry total;
  for (const ProfileEntry& entry : entries) {
    total.calls += entry.calls;
    total.seconds += entry.seconds;
  }
  return total;
}

std::vector<Entries> by_phase(const Entries& entries) {
  std::vector<Entries> phases;
  for (const ProfileEntry& entry : entries) {
    const auto phase = std::find_if(phases.begin(), phases.end(), [&](const Entries& known) {
      return known.front().phase == entry.phase;
    });
    (phase == phases.end() ? phases.emplace_back() : *phase).push_back(entry);
  }
  return phases;
}

}  // namespace

std::string profile_table(const Entries& entries) {
  using std::setw;
  const ProfileEntry whole = sum(entries);
  const auto row = [&](const ProfileEntry& entry, const std::string& label) {
    const double share = whole.seconds > 0 ? entry.seconds / whole.seconds : 0;
    return text(std::fixed, std::setprecision(3), setw(11), 1e3 * entry.seconds,
                std::setprecision(1), setw(7), 100 * share, setw(8), entry.calls, "  ", label,
                '\n');
  };
  std::string table = "         ms      %   calls  phase and kernel, each timed alone\n";
  for (Entries& phase : by_phase(entries)) {
    table += row(sum(phase), phase.front().phase);
    std::sort(phase.begin(), phase.end(),
              [](const ProfileEntry& a, const ProfileEntry& b) { return a.seconds > b.seconds; });
    for (const ProfileEntry& entry : phase) table += row(entry, "    " + entry.kernel);
  }
  Entries outermost = entries;
  for (ProfileEntry& entry : outermost) entry.phase = entry.phase.substr(0, entry.phase.find('/'));
  for (const Entries& phase : by_phase(outermost)) {
    table += row(sum(phase), "all of " + phase.front().phase);
  }
  return table + row(whole, "all kernels");
}

}  // namespace plinthos::driver
