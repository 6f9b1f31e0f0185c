// Writing files so that a kill or a full disk never leaves half of one in sight.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace stencilsim {

/// An open file descriptor. Failures throw OutputError, with the file's name.
class File {
 public:
  /// With the flags of open(2).
  File(std::filesystem::path path, int flags);
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  /// All of it or, as far as the file allows, none.
  void append(std::string_view bytes);
  void sync();
  void truncate();
  /// Takes a lock that ends with the process. False if another has it.
  [[nodiscard]] bool try_lock() const;

 private:
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
  int descriptor_;
};

/// Where a file lies, hidden, while it is being written.
std::filesystem::path temporary_for(const std::filesystem::path& path);

/// Lets `write` fill a temporary file, syncs it, and renames it to `path`.
void write_whole(const std::filesystem::path& path,
                 const std::function<void(const std::filesystem::path&)>& write);

void write_whole_text(const std::filesystem::path& path, std::string_view text);

}  // namespace stencilsim
