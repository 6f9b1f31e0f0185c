#include "solver/output/bare_names.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <optional>
#include <set>

#include "solver/output/archive.hpp"
#include "solver/output/checksum.hpp"
#include "solver/output/file_names.hpp"
#include "solver/output/hdf5_handle.hpp"

namespace stencilsim {
namespace {

namespace fs = std::filesystem;

std::string start_of(const fs::path& file) {
  std::string start(128, '\0');
  start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return start;
}

bool has_format_attribute(const fs::path& file) {
  const auto lock = hdf5::lock_library();
  const hid_t opened = H5Fopen(file.c_str(), H5F_ACC_RDONLY, hdf5::unlocked_access());
  return opened >= 0 && H5Aexists(hdf5::Handle(opened, H5Fclose), "format") > 0;
}

/// True if the file carries stencilsim's mark, as all its files do except the tables.
bool is_marked(const fs::path& file) {
  using namespace std::string_view_literals;
  if (file.extension() == ".h5") return has_format_attribute(file);
  for (const auto& [ending, mark] : {std::pair{".json"sv, "\"format\": 1,\n  \"version\": "sv},
                                     {".yaml", "# The case as stencilsim"},
                                     {".xdmf", "<Information Name=\"format\""},
                                     {".png", "Software\0stencilsim"sv},
                                     {".stencilsim-sweep", "format 1"}}) {
    if (file.native().ends_with(ending)) return start_of(file).find(mark) != std::string::npos;
  }
  return false;
}

/// What a checkpoint says of the other files.
struct Testimony {
  std::optional<std::string> case_text;
  /// The checksum of each table as far as it had been written.
  std::vector<Checksum> tables;
};

Testimony testimony_of(const fs::path& checkpoint) {
  Testimony said;
  try {
    Archive::load(checkpoint, [&](const Archive& top) {
      top.serialize("case", said.case_text.emplace());
      if (!top.has_part("written")) return;
      const Archive written = top.part("written");
      for (std::string name; written.has_part(name = fmt::format("table_{}", said.tables.size()));)
        serialize_checksum(written.part(name), said.tables.emplace_back());
    });
  } catch (const OutputError&) {
    return {};
  }
  return said;
}

/// The files of a run from which to judge whether its tables are still its own.
class Witnesses {
 public:
  Witnesses(const fs::path& folder, const std::set<std::string>& marked)
      : has_summary_(marked.contains(file_names::summary)),
        has_ended_(has_summary_ &&
                   start_of(folder / file_names::summary).find("running") == std::string::npos),
        checkpoint_(marked.contains(file_names::checkpoint) ? testimony_of(folder / file_names::checkpoint)
                                                            : Testimony{}) {
    for (const std::string& name : marked)
      last_write_ = std::max(last_write_, last_write_time(folder / name));
  }

  [[nodiscard]] bool vouch_for_table(const fs::path& table) const {
    // A copied folder's files may have been written in any order, so allow a minute.
    const bool is_in_time = !has_ended_ || last_write_time(table) <= last_write_ + std::chrono::minutes(1);
    if (checkpoint_.tables.empty()) return has_summary_ && is_in_time;
    return std::ranges::any_of(checkpoint_.tables, [&](const Checksum& start) {
      return start.bytes > 0 && (is_in_time || std::cmp_equal(file_size(table), start.bytes)) &&
             Checksum::of(table, start.bytes) == start;
    });
  }

  /// The mark is not enough for a case, since a case that the user has edited still has it.
  [[nodiscard]] bool vouch_for_case(const fs::path& file) const {
    return checkpoint_.case_text ? text_of_file(file) == *checkpoint_.case_text : has_summary_;
  }

 private:
  bool has_summary_;
  bool has_ended_;
  Testimony checkpoint_;
  fs::file_time_type last_write_ = fs::file_time_type::min();
};

}  // namespace

std::vector<std::string> own_among_bare_names(const fs::path& folder, const std::vector<std::string>& names) {
  std::vector<std::string> files;
  std::set<std::string> marked;
  bool has_runs = false;
  for (const std::string& name : names) {
    std::error_code ignored;
    const fs::file_status found = status(folder / name, ignored);
    has_runs = has_runs || (name.ends_with('/') && is_directory(found));
    if (!is_regular_file(found)) continue;
    files.push_back(name);
    if (is_marked(folder / name)) marked.insert(name);
  }
  const Witnesses witnesses(folder, marked);
  std::erase_if(files, [&](const std::string& name) {
    const fs::path file = folder / name;
    if (name.ends_with(".csv"))
      return has_runs ? !start_of(file).starts_with("index,") : !witnesses.vouch_for_table(file);
    return !marked.contains(name) || (file_names::is_case(name) && !witnesses.vouch_for_case(file));
  });
  return files;
}

}  // namespace stencilsim
