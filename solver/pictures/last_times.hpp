#pragma once

#include <map>

#include "solver/output/table_data.hpp"

namespace stencilsim::pictures {

/// The rows of a sweep's table that belong to the last time of their run. The table must outlive this.
class LastTimes final : public TableData {
 public:
  LastTimes(const TableData& all, std::size_t time) : TableData(all.columns()), all_(all), time_(time) {
    all.for_each_row([&](const Row& row) { last_of_run_[row.text(0)] = row.number(time); });
  }

  void for_each_row(const Visit& visit) const override {
    all_.for_each_row([&](const Row& row) {
      if (row.number(time_) == last_of_run_.at(row.text(0))) visit(row);
    });
  }

 private:
  const TableData& all_;
  std::size_t time_;
  std::map<std::string, double> last_of_run_;
};

}  // namespace stencilsim::pictures
