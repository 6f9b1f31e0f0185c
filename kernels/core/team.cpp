#include "kernels/core/team.hpp"

#include <algorithm>
#include <stdexcept>

namespace stencilsim {
namespace {

class Alone final : public Team {
 public:
  Alone() : Team(0, 1) {}

  void send(int /*to*/, Message /*message*/) override { throw std::logic_error("there is no other rank"); }
  Message receive(int /*from*/) override { throw std::logic_error("there is no other rank"); }
};

void require_same_size(std::size_t own, std::size_t other) {
  if (own != other) throw std::runtime_error("the ranks are out of step; were all given the same case?");
}

}  // namespace

Team& Team::alone() {
  static Alone team;
  return team;
}

void Team::gather_bytes(std::span<const std::byte> own,
                        const std::function<void(std::span<const std::byte>)>& visit) {
  if (!leads()) {
    send(0, {own.begin(), own.end()});
    await_sent();
    return;
  }
  visit(own);
  for (int from = 1; from < size_; ++from) visit(receive(from));
}

void Team::broadcast(std::span<std::byte> bytes) {
  if (leads()) {
    for (int to = 1; to < size_; ++to) send(to, {bytes.begin(), bytes.end()});
    // The others would otherwise wait until this one is next idle.
    await_sent();
    return;
  }
  const Message message = receive(0);
  require_same_size(bytes.size(), message.size());
  std::ranges::copy(message, bytes.begin());
}

void Team::add_up_at_leader(std::span<double> values) {
  if (size_ == 1 || values.empty()) return;
  gather<double>(values, [&](std::span<const double> other) {
    if (other.data() == values.data()) return;
    require_same_size(values.size(), other.size());
    std::ranges::transform(values, other, values.begin(), std::plus());
  });
}

void Team::add_up(std::span<double> values) {
  add_up_at_leader(values);
  if (!values.empty()) broadcast(as_writable_bytes(values));
}

}  // namespace stencilsim
