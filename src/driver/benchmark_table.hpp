// The benchmark's table.
#pragma once

#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driver/measure.hpp"

namespace plinthos::driver {

/// One case, solved with one set of options.
struct Result {
  Measurement run;
  double residual = 0;  ///< recomputed outside the engine where that is possible
  bool is_solved = false;
  double rows = 0;  ///< of scalars
  double stored_values = 0;
  double matrix_bytes = 0;  ///< of this rank, as fp64 block CSR with 32-bit indices
  std::optional<double> peer_ms;
};

/// Prints each line as soon as it is known.
class BenchmarkTable {
 public:
  BenchmarkTable(std::ostream& out, const std::vector<std::string>& cases);

  void add(const std::string& name, const std::string& variant, const Result& result);
  void add_failure(const std::string& name, const std::string& variant, const std::string& cause);
  void print_means() const;
  bool all_solved() const { return all_solved_; }

 private:
  struct Tally {
    double sum_of_logs = 0;
    int ratios = 0;
    int failures = 0;
  };
  std::string padded(const std::string& name) const;
  void count_failure(const std::string& variant);

  std::ostream& out_;
  std::size_t name_width_ = 4;
  std::map<std::string, Tally> tallies_;
  bool all_solved_ = true;
};

}  // namespace plinthos::driver
