#pragma once

#include "solver/case/document.hpp"
#include "tests/support/scratch.hpp"

namespace stencilsim {

/// A file with this text, as a case's key gives it to a reader.
class DataFile {
 public:
  explicit DataFile(const std::string& text, const std::string& name = "a.csv") {
    Diagnostics diagnostics;
    root_ = read_document("file: " + name, scratch_.write(name, text), {},
                          schema::record({schema::required("file", schema::file(), "")}), diagnostics);
  }

  [[nodiscard]] const Value& key() const { return root_["file"]; }

 private:
  Scratch scratch_;
  Value root_;
};

}  // namespace stencilsim
