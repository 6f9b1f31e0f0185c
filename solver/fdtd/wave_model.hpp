#pragma once

#include <memory>
#include <vector>

#include "solver/fdtd/fields.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::fdtd {

/// Steps the fields in chunks: waveforms are tabulated ahead, and taps come back afterwards.
class WaveModel final : public Model {
 public:
  WaveModel(const Setup& setup, std::unique_ptr<Fields> fields);

  [[nodiscard]] Counters counters() const override;
  bool advance_toward(double stop, int effort) override;
  void pack(int field, const Window& window, std::byte* out) override;

  /// A tap as the rule stores it, after a step of the last chunk or the one step before that.
  [[nodiscard]] double tap(std::int64_t step, int column) const {
    return taps_[(step - first_tapped_) * setup_.taps.size() + column];
  }
  [[nodiscard]] double energy() { return fields_->energy(); }

 private:
  [[nodiscard]] std::vector<double> tabulate_signals(int steps) const;

  const Setup& setup_;
  std::unique_ptr<Fields> fields_;
  /// The last step taken. Step 0 is one too: it sets hard sources at t = 0, and H half a step later.
  std::int64_t step_ = -1;
  std::int64_t first_tapped_ = -1;
  std::vector<double> taps_;
};

}  // namespace stencilsim::fdtd
