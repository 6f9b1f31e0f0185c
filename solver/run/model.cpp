#include "solver/run/model.hpp"

#include <fmt/format.h>

namespace stencilsim {

BlowUp::BlowUp(double time, std::optional<Point> place, std::string_view cause)
    : BlowUp(time, place ? fmt::format("x = {:.6g}, y = {:.6g}", (*place)[0], (*place)[1]) : std::string(),
             cause) {}

BlowUp::BlowUp(double time, const std::string& place, std::string_view cause)
    : std::runtime_error(fmt::format("the solution blew up at t = {:.6g}{}{}. {}", time,
                                     place.empty() ? "" : ", near ", place, cause)) {}

}  // namespace stencilsim
