#pragma once

#include <memory>
#include <vector>

#include "solver/fdtd/stepping/fields.hpp"
#include "solver/fdtd/stepping/signal_queue.hpp"
#include "solver/fdtd/watches/growth.hpp"
#include "solver/fdtd/watches/settling.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::fdtd {

/// Steps the fields in chunks: signals are tabulated ahead, and traces come back afterwards.
class WaveModel final : public Model {
 public:
  WaveModel(const Setup& setup, Precision precision, Device& device);

  [[nodiscard]] Counters counters() const override;
  [[nodiscard]] Rows own_rows() const override { return fields_->own_rows(); }
  [[nodiscard]] int slabs() const override { return fields_->grid().slabs(); }
  bool advance_toward(double stop, int effort) override;
  [[nodiscard]] bool has_ended_early() const override { return settling_.has_settled(); }
  [[nodiscard]] double expected_end() const override { return settling_.expected_end(step_); }
  void pack(int field, const Window& window, std::byte* out) override;
  void randomize() override {
    fields_->randomize();
    growth_.forget();
  }
  void serialize(const Archive& archive) override;

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] Fields& fields() { return *fields_; }
  /// The host threads that monitors may use.
  [[nodiscard]] int threads() const { return fields_->grid().device().options().threads; }
  [[nodiscard]] const Settling& settling() const { return settling_; }

  /// A trace in the case's units, at the time of E in a step of the last chunk.
  [[nodiscard]] double trace(const Component& component, int index, std::int64_t step) const;

 private:
  /// Hands the fields the signals that they lack up to this step.
  void load_signals(std::int64_t last);
  /// The first step after the present one at which a watch looks at the fields.
  [[nodiscard]] std::int64_t next_look() const;
  /// Shows the fields to the watches whose turn it is. Throws BlowUp.
  void look();

  const Setup& setup_;
  Precision precision_;
  std::unique_ptr<Fields> fields_;
  Settling settling_;
  GrowthWatch growth_;
  /// The last step taken. Step 0 is one too: it sets hard sources at t = 0, and H half a step later.
  std::int64_t step_ = -1;
  SignalQueue signals_;
  /// The last step whose signals the fields have.
  std::int64_t last_loaded_ = -1;
  /// A row of traces for each step, from the one before the last chunk on.
  std::vector<double> traces_;
  std::int64_t first_traced_ = -1;
};

}  // namespace stencilsim::fdtd
