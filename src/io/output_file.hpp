#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace plinthos::io {

/// A file that appears whole or not at all: it is written under another name and renamed by
/// `commit`. A device, a pipe or standard output is written directly. Every failure, a full disk
/// too, is an Error.
class OutputFile {
 public:
  /// Throws an InputError if `path` plainly cannot be written, and creates nothing.
  static void check_writable(const std::string& path);

  /// The name under which this process writes `path`, for a handler of signals to remove.
  static std::string draft_of(const std::string& path);

  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  void check(bool succeeded) const;

  std::string path_;
  std::string target_;  ///< the path, with its links followed
  std::string draft_;   ///< empty if there is nothing to rename or remove
  std::FILE* stream_ = nullptr;
};

}  // namespace plinthos::io
