#include "solver/output/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <future>
#include <sstream>
#include <system_error>
#include <utility>

#include "solver/output/formats.hpp"

namespace stencilsim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& shown, int error) {
  throw OutputError(
      fmt::format("cannot write {}: {}", shown.string(), std::generic_category().message(error)));
}

}  // namespace

std::optional<FileId> FileId::of(const fs::path& path) {
  struct stat facts{};
  return stat(path.c_str(), &facts) == 0 ? std::optional(FileId{facts.st_dev, facts.st_ino}) : std::nullopt;
}

File::File(const fs::path& path, int flags, fs::path shown)
    : shown_(std::move(shown)), descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail(errno);
}

File::File(File&& other) noexcept
    : shown_(std::move(other.shown_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::int64_t File::size() const { return lseek(descriptor_, 0, SEEK_END); }

FileId File::id() const {
  struct stat facts{};
  if (fstat(descriptor_, &facts) != 0) fail(errno);
  return {facts.st_dev, facts.st_ino};
}

fs::path File::anchor() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

void File::append(std::string_view bytes) {
  const off_t before = size();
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
  // EINVAL means that this file system cannot sync.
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

void File::fail(int error) const { fail_to_write(shown_, error); }

Directory::Directory(const fs::path& path) : given_(path), file_(path, O_PATH | O_DIRECTORY, path) {}

fs::path Directory::path() const {
  std::error_code ignored;
  for (const fs::path& path : {given_, read_symlink(anchor(), ignored)}) {
    if (FileId::of(path) == file_.id()) return path;
  }
  throw OutputError(fmt::format("the folder {} has been removed during the run", given_.string()));
}

fs::path temporary_for(const fs::path& path) {
  return path.parent_path() / ("." + path.filename().string() + ".partial");
}

void write_whole(const Destination& destination, const std::function<void(const fs::path&)>& write) {
  const fs::path temporary = temporary_for(destination.path);
  try {
    write(temporary);
    File file(temporary, O_WRONLY, destination.shown);
    const bool is_worth_a_thread = file.size() > 1 << 20;
    std::future<void> examined =
        std::async(is_worth_a_thread ? std::launch::async | std::launch::deferred : std::launch::deferred,
                   destination.examine, temporary);
    file.sync();
    examined.get();
    destination.admit(temporary);
    if (std::rename(temporary.c_str(), destination.path.c_str()) != 0)
      fail_to_write(destination.shown, errno);
  } catch (...) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw;
  }
}

void write_whole_text(const Destination& destination, std::string_view text) {
  write_whole_in_pieces(destination, [&](const AddText& add) { add(text); });
}

void write_whole_in_pieces(const Destination& destination, const std::function<void(const AddText&)>& write) {
  write_whole(destination, [&](const fs::path& temporary) {
    constexpr std::size_t portion = 1 << 16;
    File file(temporary, O_WRONLY | O_CREAT | O_TRUNC, destination.shown);
    std::string waiting;
    write([&](std::string_view piece) {
      waiting += piece;
      if (waiting.size() >= portion) file.append(std::exchange(waiting, ""));
    });
    file.append(waiting);
  });
}

bool is_linked(const fs::path& path) {
  struct stat facts{};
  return lstat(path.c_str(), &facts) == 0 && (S_ISLNK(facts.st_mode) || facts.st_nlink > 1);
}

void replace_by_copy(const Destination& destination) {
  write_whole(destination, [&](const fs::path& temporary) {
    std::error_code failure;
    copy_file(destination.path, temporary, fs::copy_options::overwrite_existing, failure);
    if (failure) fail_to_write(destination.shown, failure.value());
  });
}

std::string text_of_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace stencilsim
