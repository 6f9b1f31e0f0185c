#include "solver/output/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <fstream>
#include <set>
#include <system_error>

#include "solver/case/diagnostics.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim {
namespace {

namespace fs = std::filesystem;
constexpr const char* list_name = ".stencilsim-files";
constexpr const char* frames_folder = "snapshots";

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return exists(symlink_status(path, ignored));
}

[[noreturn]] void refuse(const fs::path& folder, std::string_view reason) {
  throw InputError({}, fmt::format("the folder {} {}", folder.string(), reason));
}

void lock(const File& list, const fs::path& folder) {
  if (!list.try_lock()) refuse(folder, "is in use by another run; wait for it, or choose another with -o");
}

/// What earlier runs listed, whether or not it is still there.
std::set<std::string> listed_files(const FolderRequest& request) {
  std::set<std::string> names;
  std::ifstream list(request.path / list_name);
  for (std::string name; getline(list, name);) {
    // The list is only a file: nothing in it may lead out of the folder.
    const fs::path parent = fs::path(name).parent_path();
    std::error_code ignored;
    if ((parent.empty() || parent == frames_folder) && !is_directory(request.path / name, ignored) &&
        !equivalent(request.path / name, request.input, ignored)) {
      names.insert(name);
    }
  }
  return names;
}

std::vector<std::string> files_named_like_frames(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / frames_folder, ignored)) {
    const std::string name = entry.path().filename();
    if (name.find_first_not_of("0123456789") == 6 && name.substr(6) == ".h5") {
      names.push_back(fmt::format("{}/{}", frames_folder, name));
    }
  }
  return names;
}

void check_contents(const FolderRequest& request, const std::set<std::string>& ours) {
  for (const std::string& name : ours) {
    if (!request.force && is_there(request.path / name)) {
      refuse(request.path, "holds earlier results; add --force to replace them, or choose another with -o");
    }
  }
  std::vector<std::string> wanted =
      request.has_frames ? files_named_like_frames(request.path) : std::vector<std::string>{};
  wanted.insert(wanted.end(), request.files.begin(), request.files.end());
  for (const std::string& name : wanted) {
    if (!ours.contains(name) && is_there(request.path / name)) {
      refuse(request.path,
             fmt::format("holds {}, which this run would write. It is not known as stencilsim's own, so even "
                         "--force leaves it; move it, or choose another folder with -o",
                         name));
    }
  }
}

File open_list(const FolderRequest& request) {
  std::error_code failure;
  create_directories(request.has_frames ? request.path / frames_folder : request.path, failure);
  if (failure)
    throw OutputError(
        fmt::format("cannot create the folder {}: {}", request.path.string(), failure.message()));
  return {request.path / list_name, O_RDWR | O_CREAT | O_APPEND};
}

}  // namespace

std::string file_names::frame(std::size_t number) {
  return fmt::format("{}/{:06}.h5", frames_folder, number);
}

void Folder::check(const FolderRequest& request) {
  if (std::error_code ignored; is_there(request.path) && !is_directory(request.path, ignored)) {
    refuse(request.path, "cannot be made: a file has that name");
  }
  if (is_there(request.path / list_name)) {
    File list(request.path / list_name, O_RDWR);
    lock(list, request.path);
  }
  check_contents(request, listed_files(request));
}

Folder::Folder(const FolderRequest& request) : path_(request.path), list_(open_list(request)) {
  lock(list_, path_);
  const std::set<std::string> ours = listed_files(request);
  check_contents(request, ours);
  // The index goes first, so that it never names a frame that is gone.
  if (ours.contains(file_names::index)) remove(path_ / file_names::index);
  for (const std::string& name : ours) {
    remove(path_ / name);
    remove(temporary_for(path_ / name));
  }
  if (std::error_code not_empty; !request.has_frames && ours.contains(file_names::frame(0))) {
    remove(path_ / frames_folder, not_empty);
  }
  list_.truncate();
  for (int copy = 2; is_there(path_ / case_name_); ++copy) case_name_ = fmt::format("case-{}.yaml", copy);
}

fs::path Folder::claim(const std::string& name) {
  const std::scoped_lock guard(mutex_);
  list_.append(name + '\n');
  return path_ / name;
}

}  // namespace stencilsim
