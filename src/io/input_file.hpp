#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "exec/types.hpp"

struct gzFile_s;

namespace plinthos::io {

/// The bytes of a file or a pipe, in order. What gzip has compressed comes out as it was before.
class InputFile {
 public:
  explicit InputFile(std::string path);

  /// Returns how many bytes it read: fewer than `count` only at the end of the file.
  Size read(char* bytes, Size count);

  const std::string& path() const { return path_; }
  bool is_compressed() const;
  /// An upper bound on the bytes that it can give, unless it is a pipe.
  std::optional<Size> most_bytes() const;

 private:
  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::optional<Size> stored_bytes_;
};

/// While it lives, it is told how far this thread has come in each file of known size.
class ReadObserver {
 public:
  using Callback = std::function<void(const std::string& path, double share)>;

  explicit ReadObserver(Callback callback);
  ~ReadObserver();
  ReadObserver(const ReadObserver&) = delete;
  ReadObserver& operator=(const ReadObserver&) = delete;
};

}  // namespace plinthos::io
