#include "kernels/jit/kernel_cache.hpp"

#include <algorithm>
#include <fstream>
#include <optional>
#include <random>
#include <sstream>
#include <vector>

#include "kernels/jit/user_cache.hpp"

namespace stencilsim::jit {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".kernel";

std::string hash_of(std::string_view bytes) { return std::to_string(std::hash<std::string_view>()(bytes)); }

// A file holds the key, the symbol, a checksum of the symbol and the image, and the image. The first three
// each end with a null. The key tells a collision of names, and the checksum a file that a crash has damaged.
std::optional<CompiledKernel> read(const fs::path& path, const std::string& key) {
  std::ifstream file(path, std::ios::binary);
  std::string stored_key;
  std::string checksum;
  CompiledKernel kernel;
  for (std::string* part : {&stored_key, &kernel.symbol, &checksum}) std::getline(file, *part, '\0');
  if (!file || stored_key != key) return std::nullopt;
  std::ostringstream image;
  image << file.rdbuf();
  kernel.image = image.str();
  return hash_of(kernel.symbol + kernel.image) == checksum ? std::optional(kernel) : std::nullopt;
}

/// Others see the whole file or none of it.
void write(const fs::path& path, const std::string& key, const CompiledKernel& kernel) {
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  const fs::path draft =
      fs::path(path).replace_extension(std::to_string(std::random_device()()) + std::string(extension));
  std::ofstream file(draft, std::ios::binary);
  file << key << '\0' << kernel.symbol << '\0' << hash_of(kernel.symbol + kernel.image) << '\0'
       << kernel.image;
  file.close();
  if (file) fs::rename(draft, path, ignored);
  fs::remove(draft, ignored);
}

}  // namespace

KernelCache KernelCache::of_user() { return KernelCache(in_user_cache("kernels")); }

CompiledKernel KernelCache::fetch(const std::string& key, const std::function<CompiledKernel()>& make) const {
  if (folder_.empty()) return make();
  const fs::path path = folder_ / (hash_of(key) + std::string(extension));
  if (std::optional<CompiledKernel> stored = read(path, key)) {
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return *std::move(stored);
  }
  CompiledKernel kernel = make();
  write(path, key, kernel);
  trim();
  return kernel;
}

void KernelCache::trim() const {
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  std::error_code failure;
  for (fs::directory_iterator entry(folder_, failure); entry != fs::directory_iterator();
       entry.increment(failure)) {
    if (entry->path().extension() == extension)
      files.emplace_back(entry->last_write_time(failure), entry->path());
  }
  std::ranges::sort(files, std::greater());
  for (std::size_t i = capacity; i < files.size(); ++i) fs::remove(files[i].second, failure);
}

CompiledKernel cached_or_compiled(const KernelSource& source) {
  return KernelCache::of_user().fetch(describe(source) + digest_of_embedded_headers(),
                                      [&] { return compile(source); });
}

}  // namespace stencilsim::jit
