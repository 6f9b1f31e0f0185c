#include "solver/output/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <fstream>
#include <system_error>
#include <utility>

#include "solver/case/diagnostics.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim {
namespace {

namespace fs = std::filesystem;
constexpr const char* list_name = ".stencilsim-files";
constexpr const char* decimal_digits = "0123456789";

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return exists(symlink_status(path, ignored));
}

[[noreturn]] void refuse(const fs::path& folder, std::string_view reason) {
  throw InputError({}, fmt::format("the folder {} {}", folder.string(), reason));
}

bool names_a_run(const std::string& name) {
  return name.size() > 1 && name.back() == '/' && name.find_first_not_of(decimal_digits) == name.size() - 1;
}

std::vector<std::string> files_named_like_frames(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / file_names::frames, ignored)) {
    const std::string name = entry.path().filename();
    if (name.find_first_not_of(decimal_digits) == 6 && name.substr(6) == ".h5") {
      names.push_back(fmt::format("{}/{}", file_names::frames, name));
    }
  }
  return names;
}

void check_free(const fs::path& folder, const std::vector<std::string>& wanted,
                const std::set<std::string>& ours) {
  for (const std::string& name : wanted) {
    if (!ours.contains(name) && is_there(folder / name)) {
      refuse(folder,
             fmt::format("holds {}, which this run would write. It is not known as stencilsim's own, so even "
                         "--force leaves it; move it, or choose another folder with -o",
                         name));
    }
  }
}

void check_contents(const FolderRequest& request, const std::set<std::string>& ours) {
  // Others may be writing at this moment.
  if (request.is_shared) return;
  for (const std::string& name : ours) {
    if (!request.may_hold_results && is_there(request.path / name)) {
      refuse(request.path,
             "holds earlier results; add --resume to go on with them or --force to replace them, "
             "or choose another with -o");
    }
  }
  if (request.has_frames) check_free(request.path, files_named_like_frames(request.path), ours);
  check_free(request.path, request.files, ours);
}

void refuse_a_file(const fs::path& folder) {
  if (std::error_code ignored; is_there(folder) && !is_directory(folder, ignored))
    refuse(folder, "cannot be made: a file has that name");
}

}  // namespace

void make_folder(const fs::path& path) {
  refuse_a_file(path);
  std::error_code failure;
  create_directories(path, failure);
  if (failure)
    throw OutputError(fmt::format("cannot create the folder {}: {}", path.string(), failure.message()));
}

std::string file_names::frame(std::size_t number) { return fmt::format("{}/{:06}.h5", frames, number); }
std::string file_names::run(std::size_t number) { return fmt::format("{:04}/", number); }

std::set<std::string> Folder::listed_in(const fs::path& folder) {
  std::set<std::string> names;
  std::ifstream list(folder / list_name);
  for (std::string name; getline(list, name);) {
    // The list is only a file: nothing in it may lead out of the folder.
    const fs::path parent = fs::path(name).parent_path();
    std::error_code ignored;
    const bool is_inside = names_a_run(name) ? !is_symlink(folder / parent, ignored)
                                             : (parent.empty() || parent == file_names::frames) &&
                                                   !is_directory(folder / name, ignored);
    if (is_inside) names.insert(name);
  }
  return names;
}

Folder::Folder(FolderRequest request) : request_(std::move(request)) {
  refuse_a_file(path());
  if (is_there(path() / list_name)) {
    lock_and_check();
  } else {
    check_contents(request_, {});
  }
}

void Folder::lock_and_check() {
  list_.emplace(path() / list_name, O_RDWR | O_CREAT | O_APPEND);
  if (!list_->try_lock(request_.is_shared))
    refuse(path(), "is in use by another run; wait for it, or choose another with -o");
  read_list();
  check_contents(request_, earlier_);
}

void Folder::read_list() {
  earlier_ = listed_in(path());
  std::erase_if(earlier_, [&](const std::string& name) {
    std::error_code ignored;
    return equivalent(path() / name, request_.input, ignored);
  });
}

void Folder::require_free(const std::vector<std::string>& names) {
  read_list();
  check_free(path(), names, earlier_);
}

void Folder::take() {
  make_folder(path());
  if (!list_) lock_and_check();
  if (request_.has_frames) make_folder(path() / file_names::frames);
}

void Folder::clear() {
  const auto run_in = [&](const std::string& name) { return Folder({path() / name, request_.input, true}); };
  // A run that is going on refuses, before anything is removed.
  for (const std::string& name : earlier_) {
    if (names_a_run(name)) run_in(name);
  }
  // These go first, so that they never speak of files that are gone.
  for (const char* name : {file_names::summary, file_names::checkpoint, file_names::index}) {
    if (earlier_.contains(name)) remove(path() / name);
  }
  std::error_code not_empty;
  for (const std::string& name : earlier_) {
    if (names_a_run(name)) {
      run_in(name).clear();
      remove(path() / name / list_name);
      remove(path() / name, not_empty);
    } else {
      remove(path() / name);
      remove(temporary_for(path() / name));
    }
  }
  if (!request_.has_frames && earlier_.contains(file_names::index))
    remove(path() / file_names::frames, not_empty);
  if (list_) list_->truncate(0);
  earlier_.clear();
}

fs::path Folder::claim(const std::string& name) {
  const std::scoped_lock guard(mutex_);
  if (!list_) throw std::logic_error("a folder was not taken");
  if (!earlier_.contains(name)) list_->append(name + '\n');
  return path() / name;
}

bool Folder::holds(const std::string& name) const {
  return earlier_.contains(name) && is_there(path() / name);
}

std::string Folder::case_name() const {
  std::string name = "case.yaml";
  for (int copy = 2; is_there(path() / name) && !holds(name); ++copy)
    name = fmt::format("case-{}.yaml", copy);
  return name;
}

}  // namespace stencilsim
