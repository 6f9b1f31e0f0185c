// How a rule describes each of its fields.
#pragma once

#include <cstdint>

namespace stencilsim {

/// A bit for each optional part of a rule. Only the cells that have a feature pay for it.
using Features = std::uint16_t;
inline constexpr int max_features = 11;

enum class Role : std::uint8_t {
  state,     ///< loaded, changed and stored
  constant,  ///< only loaded
  scratch,   ///< lives within one step; with a feature, it is 0 until written
  result,    ///< only stored
};

/// Of the features that a field needs, the one in whose blocks it is stored.
constexpr Features storing(Features needed) { return static_cast<Features>(needed & -unsigned{needed}); }

struct FieldSpec {
  Role role = Role::state;
  /// If set, the field is stored only where this feature is, and is `absent` elsewhere. There, the rule
  /// must give the same bits with the feature as without. A field that needs several features is stored with
  /// the lowest, so the others may be only where that one is.
  Features feature = 0;
  double absent = 0;
  /// Whether sites may drive and record it. With a feature, it can have them only at the edges of nodes.
  bool has_sites = false;
  /// A state with a number of layers that is known only at run time. Such fields come last and share one
  /// feature. A pass that writes them runs once for each layer, and no other pass sees them.
  bool layered = false;
  /// The one state that holds those of all branches, if the rule has `Nodes`. No pass sees it.
  bool in_nodes = false;
  /// What output and checkpoints call it, if they hold it.
  const char* name = "";

  [[nodiscard]] constexpr bool loaded() const { return role == Role::state || role == Role::constant; }
  [[nodiscard]] constexpr bool stored() const { return role == Role::state || role == Role::result; }
  [[nodiscard]] constexpr bool used_with(Features features) const {
    return !in_nodes && (feature & ~features) == 0;
  }
  [[nodiscard]] constexpr bool cleared_with(Features features) const {
    return used_with(features) && feature != 0 && role == Role::scratch;
  }
  [[nodiscard]] constexpr bool loaded_everywhere() const { return used_with(0) && loaded(); }
};

}  // namespace stencilsim
