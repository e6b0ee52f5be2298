#include "sparse/pack_steps.hpp"

#include <optional>
#include <utility>

#include "sparse/rounding.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// How a part's steps are coded.
struct StepCode {
  Index leap = 0;
  bool has_anchors = false;
  Index reach = -1;
};

/// One that suits a sample of the rows with room to spare, if any does.
std::optional<StepCode> choose_code(const Exec& exec, const Csr& A, Selection selection,
                                    int lanes) {
  constexpr Index half_range = SteppedEntry::half_range;
  constexpr Index samples = 1024;
  constexpr Index most_entries = 256;
  constexpr double least_anchored_length = 12;  // a shorter lane would save no bytes
  // Beside a longer lane its first column hardly counts, and an irregular one would not fit.
  constexpr double most_reaching_length = 12;
  if (A.column_count <= UINT16_MAX || A.rows == 0) return StepCode{};
  // The second is of the shortest long step, and the last is how far a row starts before itself.
  enum Extreme { longest, nearness, jumps, reach, extremes };
  const auto found = reduce_to_host<Largest, extremes>(
      exec, "sample steps", samples * lanes,
      [=, column = A.columns.data(), rows = A.rows] PLINTHOS_DEVICE(Size t) {
        const auto i = static_cast<Index>(scramble(t / lanes) % rows);
        const Index begin = selection.begins[i];

        Values<extremes> mine{};
        mine.at[reach] = selection.length(i) > 0 ? larger(i - column[begin], 0) : 0;
        walk<8>(
            Stride{static_cast<int>(t % lanes), lanes}, begin + lanes,
            begin + smaller(selection.length(i), most_entries * lanes),
            [=](Index k) { return column[k] - column[k - lanes]; },
            [&](Index /*k*/, Index step) {
              if (step < half_range) return;
              mine.at[longest] = larger<double>(mine.at[longest], step);
              mine.at[nearness] = larger<double>(mine.at[nearness], largest_index - step);
              mine.at[jumps] += step >= Anchors::first_code ? 1 : 0;
            });
        return mine;
      });
  const Index leap = larger(static_cast<Index>(found.at[longest]) - 7 * half_range / 4, 0);
  if (largest_index - found.at[nearness] >= half_range + leap) {
    const bool may_reach = lanes == 1 && A.column_count >= A.rows &&
                           A.mean_length() < most_reaching_length &&
                           found.at[reach] < 2 * half_range + leap;
    return StepCode{leap, false, may_reach ? static_cast<Index>(found.at[reach]) : -1};
  }
  if (found.at[jumps] > Anchors::most_jumps || A.mean_length() < least_anchored_length * lanes)
    return {};
  return StepCode{0, true};
}

/// Returns whether every step fits.
bool fill_coded(const Exec& exec, const Source& source, Selection selection, Index entries,
                StepCode code, PackedPart& part) {
  const Size lane_count = code.reach >= 0 ? 0 : Size{part.row_count} * part.lanes;
  Array<char> stepped(exec, entries * Size{sizeof(SteppedEntry)});
  Array<Anchors> anchors = zeros<Anchors>(exec, code.has_anchors ? lane_count : 0);
  // Each lane's first column or, with anchors, its count of jumps. Then a flag.
  Array<Index> lane_words = zeros<Index>(exec, lane_count + 1);
  Index* has_misfit = lane_words.data() + lane_count;
  Half* remainders = make_remainders(exec, source, entries, part);
  for_each_place(
      exec, source.A, selection, part,
      [=, a = source.A.view(), left = source.left, right = source.right, lanes = part.lanes,
       leap = code.leap, reach = code.reach, anchor = anchors.data(), word = lane_words.data(),
       to = reinterpret_cast<SteppedEntry*>(
           stepped.data())] PLINTHOS_DEVICE(Index k, const LaneEntries&, Origin from) {
        if (from.entry < 0 && remainders != nullptr) remainders[k] = Half{};
        if (from.entry < 0) return void(to[k] = {});
        const Index j = a.columns[from.entry];
        const Index start = reach >= 0 ? larger(from.row - reach, 0) : j;
        const Index step = j - (from.is_first ? start : a.columns[from.entry - lanes]);
        const double value = left == nullptr ? a.values[from.entry]
                                             : left[from.row] * a.values[from.entry] * right[j];
        const Rounded<Half> rounded = round_to<Half>(value, remainders != nullptr, k);
        if (remainders != nullptr) remainders[k] = rounded.remainder;
        SteppedEntry entry{
            static_cast<std::uint16_t>(step < SteppedEntry::half_range ? step : step - leap),
            rounded.value};
        bool fits = entry.step(leap) == step;
        if (anchor != nullptr && step >= Anchors::first_code) {
          const Index jump = atomic_add(word + from.lane, 1);
          fits = jump < Anchors::most_jumps;
          if (fits) anchor[from.lane].jumps[jump] = step;
          entry.code = static_cast<std::uint16_t>(Anchors::first_code + jump);
        }
        to[k] = entry;
        if (from.is_first && reach < 0)
          (anchor != nullptr ? anchor[from.lane].first_column : word[from.lane]) = j;
        if (!fits) atomic_max(has_misfit, 1);
      });
  if (source.A.column_count > UINT16_MAX && fetch(exec, has_misfit) != 0) return false;
  part.leap = code.leap;
  part.values = std::move(stepped);
  part.anchors = std::move(anchors);
  part.reach = code.reach;
  if (!code.has_anchors && code.reach < 0) part.first_columns = std::move(lane_words);
  return true;
}

}  // namespace

bool fill_stepped(const Exec& exec, const Source& source, Selection selection, Index entries,
                  PackedPart& part) {
  std::optional<StepCode> code = choose_code(exec, source.A, selection, part.lanes);
  if (!code) return false;
  if (fill_coded(exec, source, selection, entries, *code, part)) return true;
  // The sample may have missed a row that starts further back.
  return std::exchange(code->reach, -1) >= 0 &&
         fill_coded(exec, source, selection, entries, *code, part);
}

}  // namespace plinthos::PLINTHOS_BACKEND
