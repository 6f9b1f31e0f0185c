#include "kernels/decomposition/piecewise_engine.hpp"

#include <algorithm>
#include <vector>

#include "kernels/decomposition/pieces.hpp"

namespace stencilsim {
namespace {

/// Has an engine for each piece of a grid. One of its rounds lasts as long as the halos do.
class PiecewiseEngine final : public EngineCore {
 public:
  PiecewiseEngine(const Grid& grid, const RuleSpec& rule, std::unique_ptr<Pieces> pieces, MakeEngine make)
      : EngineCore(grid, rule), pieces_(std::move(pieces)) {
    for (const Pieces::Piece& piece : pieces_->all()) {
      // Margins copy cells of other pieces.
      EngineSetup setup = piece.setup;
      setup.margins = nullptr;
      engines_.push_back(make_in_pieces(*piece.grid, setup, rule, make));
      depth_ = std::min(depth_, engines_.back()->depth());
    }
    depth_ = pieces_->depth(depth_);
  }

  [[nodiscard]] int depth() const override { return depth_; }

  Fault::Key take_fault() override {
    Fault::Key first = Fault::none;
    for (const auto& engine : engines_) first = std::min(first, engine->take_fault());
    return pieces_->first_fault(first);
  }

 private:
  void run(const Advance& advance) override {
    const Series& series = advance.series;
    std::vector<ArrayBinding> bindings(advance.arrays.size());
    for (int round = 0; round < series.rounds; ++round) {
      std::ranges::transform(advance.arrays, bindings.begin(), [&](const FieldArrays& arrays) {
        return ArrayBinding{arrays.source(round), arrays.target(round)};
      });
      pieces_->run_round(bindings, [&](std::size_t piece, std::span<const ArrayBinding> own) {
        return engines_[piece]->advance(advance.rule, own, series.steps_of(round), series.tables,
                                        {series.first_step(round)});
      });
    }
  }

  std::unique_ptr<Pieces> pieces_;
  std::vector<std::unique_ptr<EngineCore>> engines_;
  int depth_ = Fault::last_step;
};

}  // namespace

std::unique_ptr<EngineCore> make_in_pieces(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule,
                                           MakeEngine make) {
  if (auto pieces = Pieces::cut(grid, setup, rule))
    return std::make_unique<PiecewiseEngine>(grid, rule, std::move(pieces), make);
  return make(grid, setup);
}

}  // namespace stencilsim
