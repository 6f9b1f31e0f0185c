// Grids that one engine cannot take at once, since ranks share them or since they are streamed through the
// device. Either kind is cut into pieces for ordinary engines. The two differ in who fills the halos.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "kernels/core/engine.hpp"

namespace stencilsim {

class Pieces {
 public:
  struct Piece {
    const Grid* grid;
    EngineSetup setup;
  };
  /// Has a piece's engine take the round's steps. Returns whether the states are then in the spares.
  using AdvancePiece = std::function<bool(std::size_t piece, std::span<const ArrayBinding> bindings)>;

  Pieces() = default;
  Pieces(const Pieces&) = delete;
  Pieces& operator=(const Pieces&) = delete;
  virtual ~Pieces() = default;

  /// Null for a grid that needs no cutting. Throws OutOfMemory if not even one row can be streamed.
  static std::unique_ptr<Pieces> cut(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule);

  [[nodiscard]] const std::vector<Piece>& all() const { return pieces_; }
  /// The most steps of a round, given the least depth among the pieces' engines.
  [[nodiscard]] virtual int depth(int of_engines) = 0;
  /// The bindings are those of the whole, and have no spares.
  virtual void run_round(std::span<const ArrayBinding> bindings, const AdvancePiece& advance) = 0;
  /// The first fault in the whole grid, given the first that this rank's engines found.
  [[nodiscard]] virtual Fault::Key first_fault(Fault::Key own) { return own; }

 protected:
  void add(Piece piece) { pieces_.push_back(std::move(piece)); }

 private:
  std::vector<Piece> pieces_;
};

/// The rows at a rank's seams, and those between.
std::unique_ptr<Pieces> cut_at_seams(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule);
/// Slabs that fit into the memory of one of the grid's streams.
std::unique_ptr<Pieces> cut_for_streams(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule);

}  // namespace stencilsim
