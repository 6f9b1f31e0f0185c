#include "solver/output/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

#include "solver/output/formats.hpp"

namespace stencilsim {

namespace fs = std::filesystem;

File::File(fs::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail(errno);
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

void File::append(std::string_view bytes) {
  const off_t before = lseek(descriptor_, 0, SEEK_END);
  while (!bytes.empty()) {
    if (const ssize_t written = write(descriptor_, bytes.data(), bytes.size()); written >= 0) {
      bytes.remove_prefix(written);
    } else if (const int error = errno; error != EINTR) {
      // Half a row would read as a wrong number. The first error is the one to report.
      [[maybe_unused]] const int status = ftruncate(descriptor_, before);
      fail(error);
    }
  }
}

void File::sync() {
  // Some file systems cannot.
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail(errno);
}

void File::truncate(std::int64_t bytes) {
  if (ftruncate(descriptor_, bytes) != 0) fail(errno);
}

// Some cluster file systems have no locks at all; a run must still work there.
bool File::try_lock(bool is_shared) const {
  return flock(descriptor_, (is_shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void File::wait_for_lock() const {
  while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

void File::fail(int error) const {
  throw OutputError(
      fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(error)));
}

fs::path temporary_for(const fs::path& path) {
  return path.parent_path() / ("." + path.filename().string() + ".partial");
}

void write_whole(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  const fs::path temporary = temporary_for(path);
  try {
    write(temporary);
    File(temporary, O_WRONLY).sync();
    fs::rename(temporary, path);
  } catch (...) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw;
  }
}

void write_whole_text(const fs::path& path, std::string_view text) {
  write_whole_in_pieces(path, [&](const TextSink& add) { add(text); });
}

void write_whole_in_pieces(const fs::path& path, const std::function<void(const TextSink&)>& write) {
  write_whole(path, [&](const fs::path& temporary) {
    constexpr std::size_t portion = 1 << 16;
    File file(temporary, O_WRONLY | O_CREAT | O_TRUNC);
    std::string waiting;
    write([&](std::string_view piece) {
      waiting += piece;
      if (waiting.size() >= portion) file.append(std::exchange(waiting, ""));
    });
    file.append(waiting);
  });
}

std::string text_of_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace stencilsim
