#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "solver/case/schema/held_files.hpp"
#include "solver/run/model.hpp"
#include "solver/run/snapshots.hpp"

namespace stencilsim {

/// Opens the device on first use.
class DeviceSource {
 public:
  /// `foretell` returns the options that the device will have, without waiting for it. It may start the
  /// device on another thread.
  template <class Open>
    requires std::is_invocable_r_v<Device&, Open> && (!std::is_same_v<Open, DeviceSource>)
  DeviceSource(Open open, std::function<DeviceOptions()> foretell = {})
      : open_(std::move(open)), foretell_(std::move(foretell)) {}

  Device& operator()() const { return open_(); }
  /// A model asks for this, or for the device, before it reads anything as large as the grid.
  [[nodiscard]] DeviceOptions options() const { return foretell_ ? foretell_() : open_().options(); }

 private:
  std::function<Device&()> open_;
  std::function<DeviceOptions()> foretell_;
};

/// A row of the table of models.
struct ModelKind {
  /// The model's own keys, as a variant of `model`.
  schema::Key keys;
  /// Reads a case of this model. Errors that leave the rest readable go to the diagnostics.
  std::unique_ptr<Problem> (*read)(Value& root, const DeviceSource& device,
                                   Diagnostics& diagnostics) = nullptr;
};

/// A case that has been read and checked.
struct Case {
  /// The key table that the case was checked against.
  schema::Type keys;
  Value values;
  Diagnostics diagnostics;
  std::unique_ptr<Problem> problem;
  std::optional<SnapshotPlan> snapshots;
  /// Wall time between checkpoints. Empty if one is written only when the run is stopped.
  std::optional<double> checkpoint_minutes;
};

schema::Key precision_key(const std::string& default_precision);
Precision read_precision(const Value& root);

/// The whole key table: each model's own keys, and the keys that all models share.
schema::Type key_table(const std::vector<ModelKind>& models);

/// Throws InputError with all of the case's errors. `source` names the text in messages.
Case read_case(const std::string& text, const std::string& source, std::span<const std::string> overrides,
               const std::vector<ModelKind>& models, const DeviceSource& device, const HeldFiles& held = {});

}  // namespace stencilsim
