#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/decomposition/pieces.hpp"

namespace stencilsim {

/// Has an engine for each piece of a grid. One of its rounds lasts as long as the halos do.
template <class Rule>
class PiecewiseEngine final : public Engine<Rule> {
 public:
  using Make = std::unique_ptr<Engine<Rule>> (*)(const Grid&, const EngineSetup&);

  PiecewiseEngine(const Grid& grid, std::unique_ptr<Pieces> pieces, Make make)
      : Engine<Rule>(grid), pieces_(std::move(pieces)) {
    for (const Pieces::Piece& piece : pieces_->all())
      depth_ = std::min(depth_, engines_.emplace_back(make(*piece.grid, piece.setup))->depth());
    depth_ = pieces_->depth(depth_);
  }

  [[nodiscard]] int depth() const override { return depth_; }

  std::optional<Fault> take_fault() override {
    Fault::Key first = Fault::none;
    for (const auto& engine : engines_) {
      if (const std::optional<Fault> fault = engine->take_fault()) first = std::min(first, fault->key());
    }
    return Fault::from(pieces_->first_fault(first));
  }

 private:
  void run(const Series<Rule>& series) override {
    for (int round = 0; round < series.rounds; ++round) {
      const Launch<Rule> launch = series[round];
      ArrayBinding bindings[field_count<Rule>];
      for (int f = 0; f < field_count<Rule>; ++f) bindings[f] = {launch.in[f], launch.out[f]};
      pieces_->run_round(bindings, [&](std::size_t piece, std::span<const ArrayBinding> own) {
        return engines_[piece]->advance_arrays(launch.rule, own, launch.steps, launch.tables,
                                               launch.first_step);
      });
    }
  }

  std::unique_ptr<Pieces> pieces_;
  std::vector<std::unique_ptr<Engine<Rule>>> engines_;
  int depth_ = Fault::last_step;
};

}  // namespace stencilsim
