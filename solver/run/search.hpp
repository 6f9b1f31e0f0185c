// Work that comes before a case's run, and decides what that run simulates: an optimisation.
#pragma once

#include <span>

#include "solver/run/case.hpp"
#include "solver/run/request.hpp"
#include "solver/run/sink.hpp"

namespace stencilsim {

/// All ranks make the same calls on it.
class Search {
 public:
  virtual ~Search() = default;

  /// Its table has a row for each evaluation, which begins with its number and its objective.
  [[nodiscard]] virtual const TableFormat& table() const = 0;
  [[nodiscard]] virtual std::span<const double> rows() const = 0;
  [[nodiscard]] std::int64_t iterations() const { return std::ssize(rows()) / std::ssize(table().columns); }
  [[nodiscard]] virtual int most_rows() const = 0;
  [[nodiscard]] virtual bool is_over() const = 0;

  /// Goes on to the end, and hands the result to its problem. It calls `look` several times a second, which
  /// may serialize it, or throw. Only an evaluation that has not ended is then lost.
  virtual void go_on(Device& device, const std::function<void()>& look) = 0;
  virtual void serialize(const Archive& archive) = 0;
};

/// Takes a case's search to its end, from the sink's checkpoint if it has one. Returns a summary only if it
/// had to stop.
std::optional<Summary> run_search(const Case& job, Device& device, Sink& sink, const RunRequest& request);

}  // namespace stencilsim
