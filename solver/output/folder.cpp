#include "solver/output/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <system_error>
#include <utility>

#include "solver/case/text/diagnostics.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim {
namespace {

namespace fs = std::filesystem;

/// HDF5's superblock, which holds the file's length.
constexpr std::int64_t superblock_bytes = 48;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return exists(symlink_status(path, ignored));
}

[[noreturn]] void refuse(const fs::path& folder, std::string_view reason) {
  throw InputError({}, fmt::format("the folder {} {}", folder.string(), reason));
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

Folder::Folder(FolderRequest request) : request_(std::move(request)) {
  refuse_a_file(request_.path);
  if (!is_there(request_.path)) return;
  directory_.emplace(request_.path);
  if (has(FileList::file_name)) lock_and_read(request_.may_hold_results);
}

fs::path Folder::anchor() const { return directory_ ? directory_->anchor() : request_.path; }

bool Folder::has(const std::string& name) const { return is_there(anchor() / name); }

bool Folder::holds(const std::string& name) const {
  const std::scoped_lock guard(list_mutex_);
  return list_.is_own(name);
}

bool Folder::is_input(const std::string& name) const {
  const std::optional<FileId> id = FileId::of(anchor() / name);
  return id && request_.inputs.contains(*id);
}

bool Folder::may_write(const std::string& name) const {
  return !has(name) || (!is_input(name) && holds(name));
}

std::string Folder::case_name() const {
  std::string name = "case.yaml";
  for (int copy = 2; !may_write(name); ++copy) name = fmt::format("case-{}.yaml", copy);
  return name;
}

void Folder::require_free(const std::vector<std::string>& names) const {
  const auto name = std::ranges::find_if_not(names, [&](const std::string& one) { return may_write(one); });
  if (name == names.end()) return;
  const char* cause = is_input(*name)      ? "The case reads it"
                      : list_.lists(*name) ? "It is no longer the file that stencilsim wrote"
                                           : "It is not known as stencilsim's own";
  refuse(request_.path,
         fmt::format("holds {}, which this run would write. {}, so even --force leaves it; move "
                     "it, or choose another folder with -o",
                     *name, cause));
}

void Folder::require_free_frames(std::size_t first) const {
  if (!request_.has_frames) return;
  refuse_a_file(path() / file_names::frames);
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(anchor() / file_names::frames, ignored)) {
    const std::string name = entry.path().filename();
    if (name.find_first_not_of("0123456789") == 6 && name.substr(6) == ".h5" && std::stoul(name) >= first)
      names.push_back(file_names::frame(std::stoul(name)));
  }
  require_free(names);
}

void Folder::adopt(const std::string& name) {
  if (!holds(name)) list_.enter(name, FileList::fingerprint(anchor() / name, name));
}

void Folder::read_list() { list_ = FileList(anchor()); }

void Folder::lock_and_read(bool may_hold_results) {
  list_file_.emplace(directory_.value().open(FileList::file_name, O_RDWR | O_CREAT | O_APPEND));
  // Another run may have replaced the list between the opening and the locking.
  if (!list_file_->try_lock(request_.is_shared) ||
      FileId::of(anchor() / FileList::file_name) != list_file_->id())
    refuse(request_.path, "is in use by another run; wait for it, or choose another with -o");
  read_list();
  if (!may_hold_results && !request_.is_shared && list_.has_results()) {
    refuse(request_.path,
           "holds earlier results; add --resume to go on with them or --force to replace them, "
           "or choose another with -o");
  }
}

void Folder::break_link_of_list() {
  // Other processes hold the list of a shared folder open. They only add lines, which do a backup no harm.
  if (request_.is_shared || !is_linked(anchor() / FileList::file_name)) return;
  Destination list = destination_of(FileList::file_name);
  std::optional<File> copy;
  list.admit = [&](const fs::path& temporary) {
    copy.emplace(temporary, O_RDWR | O_APPEND, list.shown).wait_for_lock();
  };
  replace_by_copy(list);
  list_file_.emplace(std::move(copy.value()));
}

void Folder::take() {
  if (!directory_) {
    make_folder(request_.path);
    directory_.emplace(request_.path);
  }
  // Results that have appeared since the first look are not those that the request meant.
  if (!list_file_) lock_and_read(false);
  break_link_of_list();
  if (request_.has_frames) make_folder(path() / file_names::frames);
}

void Folder::clear() {
  if (!list_file_) return;
  break_link_of_list();
  std::vector<std::string> names = list_.names();
  std::erase_if(names, [&](const std::string& name) {
    const fs::path run = (anchor() / name).parent_path();
    return FileList::is_run(name) && (is_symlink(run) || !is_there(run / FileList::file_name));
  });
  const auto run_in = [&](const std::string& name) { return Folder({path() / name, request_.inputs, true}); };
  // A run that is going on refuses, before anything is removed.
  for (const std::string& name : names) {
    if (FileList::is_run(name)) run_in(name);
  }
  std::erase_if(names, [&](const std::string& name) { return !FileList::is_run(name) && !may_write(name); });
  // What speaks of other files goes first, and the case last: after a kill, it tells whose the rest are.
  std::ranges::stable_sort(names, {}, [](const std::string& name) {
    if (name == file_names::checkpoint || name == file_names::index) return 0;
    return name == file_names::summary ? 1 : (file_names::is_case(name) ? 3 : 2);
  });
  for (const std::string& name : names) {
    const fs::path path = anchor() / name;
    if (FileList::is_run(name)) {
      run_in(name).clear();
      fs::remove(path / FileList::file_name);
      rmdir(path.c_str());
    } else {
      fs::remove(path);
      fs::remove(temporary_for(path));
    }
  }
  if (!request_.has_frames && list_.lists(file_names::setup)) rmdir((anchor() / file_names::frames).c_str());
  list_file_->truncate(0);
  read_list();
}

void Folder::remove(const std::string& name) {
  if (may_write(name)) fs::remove(anchor() / name);
}

void Folder::require_still_taken() const {
  if (!list_file_) throw std::logic_error("a folder was not taken");
  // Without the list there is no lock, and another run may have moved in.
  if (FileId::of(anchor() / FileList::file_name) != list_file_->id())
    throw OutputError(fmt::format("the folder {} has been removed during the run", request_.path.string()));
}

void Folder::require_still_free(const std::string& name) const {
  require_still_taken();
  if (!has(name) || name.starts_with('.') || holds(name)) return;
  throw OutputError(fmt::format("cannot write {}: something else has written it during the run. Move it, and "
                                "add --resume to go on",
                                (request_.path / name).string()));
}

template <class Change>
void Folder::change_list(const Change& change) {
  const std::scoped_lock guard(list_mutex_);
  change();
  list_file_.value().append(list_.take_new_lines());
}

Destination Folder::destination_of(const std::string& name) const {
  Destination destination(anchor() / name);
  destination.shown = request_.path / name;
  return destination;
}

Destination Folder::claim(const std::string& name) {
  require_still_taken();
  Destination destination = destination_of(name);
  const auto fingerprint = std::make_shared<Fingerprint>();
  destination.examine = [fingerprint, name](const fs::path& temporary) {
    *fingerprint = FileList::fingerprint(temporary, name);
  };
  destination.admit = [this, fingerprint, name](const fs::path& temporary) {
    require_still_free(name);
    enter(name, *fingerprint);
    // List a checkpoint by its start too, so that --force can replace a damaged one.
    if (name == file_names::checkpoint) enter_start(name, Checksum::of(temporary, superblock_bytes));
  };
  return destination;
}

void Folder::claim_run(std::size_t index) {
  require_still_taken();
  change_list([&] { list_.enter_run(file_names::run(index)); });
}

File Folder::claim_growing(const std::string& name, Checksum start) {
  require_still_free(name);
  if (is_linked(anchor() / name)) replace_by_copy(destination_of(name));
  enter_start(name, start);
  File file = open(name, O_WRONLY | O_CREAT | O_APPEND);
  file.truncate(start.bytes);
  return file;
}

void Folder::enter_start(const std::string& name, Checksum start) {
  change_list([&] { list_.enter_start(name, start); });
}

void Folder::enter(const std::string& name, const Fingerprint& whole) {
  change_list([&] { list_.enter(name, whole); });
}

File Folder::open(const std::string& name, int flags) const {
  require_still_taken();
  return directory_.value().open(name, flags);
}

void Folder::sync() {
  if (request_.has_frames) open(file_names::frames, O_RDONLY).sync();
  open(".", O_RDONLY).sync();
  list_file_.value().sync();
}

}  // namespace stencilsim
