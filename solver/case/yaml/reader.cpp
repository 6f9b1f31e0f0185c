// yaml-cpp's own nodes accept repeated keys and aliases of themselves, do not merge, and have no limits. So
// the tree is built here, from its parser's events.
#include "solver/case/yaml/reader.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <map>
#include <optional>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "solver/case/text/text_file.hpp"
#include "solver/case/yaml/limits.hpp"

namespace stencilsim {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";

/// The text being parsed, and places in it.
class Source {
 public:
  Source(const std::string& text, Location whole, bool has_lines)
      : document_(std::make_shared<const std::string>(text)),
        text_(*document_),
        whole_(std::move(whole)),
        has_lines_(has_lines) {}

  [[nodiscard]] Location locate(const YAML::Mark& mark) const {
    if (!has_lines_ || mark.is_null()) return whole_;
    // yaml-cpp counts columns in bytes, and editors in characters. On a huge line, converting would cost too
    // much.
    constexpr int longest_counted = 1000;
    int column = mark.column;
    if (column < longest_counted && column <= mark.pos) {
      const auto continues = [](char c) { return (c & 0xC0) == 0x80; };
      column -= static_cast<int>(std::ranges::count_if(from(mark.pos - column).substr(0, column), continues));
    }
    return {whole_.source, mark.line + 1, column + 1, document_, static_cast<std::size_t>(mark.pos)};
  }

  /// What is written at a node's mark, after its anchor.
  [[nodiscard]] std::string_view written_at(const YAML::Mark& mark) const {
    std::string_view rest = from(mark.pos);
    if (!rest.starts_with('&')) return rest;
    return rest.substr(std::min(rest.size(), rest.find_first_not_of(" \t\n", rest.find_first_of(" \t\n"))));
  }

  [[nodiscard]] std::string_view line_at(const YAML::Mark& mark) const {
    const std::string_view rest = from(std::max(0, mark.pos - mark.column));
    return rest.substr(0, rest.find('\n'));
  }

  /// Finds a non-breaking space outside comments, on a mark's line or the one before. Such a space hides a
  /// key, so that the parser may fail only on the next line.
  [[nodiscard]] std::optional<YAML::Mark> no_break_space_near(YAML::Mark mark) const {
    for (int tries = 0; tries < 2 && mark.pos >= mark.column; ++tries) {
      const std::string_view line = line_at(mark);
      const int start = mark.pos - mark.column;
      if (const std::size_t column = line.substr(0, line.find('#')).find(no_break_space);
          column != std::string_view::npos) {
        mark.column = static_cast<int>(column);
        mark.pos = start + mark.column;
        return mark;
      }
      mark.pos = start - 1;
      mark.column = mark.pos - static_cast<int>(text_.substr(0, std::max(0, mark.pos)).rfind('\n') + 1);
      --mark.line;
      if (mark.line < 0) break;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::string_view from(std::size_t position) const {
    return text_.substr(std::min(position, text_.size()));
  }

  std::shared_ptr<const std::string> document_;
  std::string_view text_;
  Location whole_;
  bool has_lines_;
};

/// The length of a quoted scalar, if it is closed.
std::optional<std::size_t> quoted_length(std::string_view written) {
  const char quote = written.front();
  for (std::size_t i = 1; i < written.size(); ++i) {
    const bool escapes = quote == '"' ? written[i] == '\\' : written.substr(i).starts_with("''");
    if (escapes) {
      ++i;
    } else if (written[i] == quote) {
      return i + 1;
    }
  }
  return std::nullopt;
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(const Source& source, Diagnostics& diagnostics) : source_(source), diagnostics_(diagnostics) {}

  Node take_root() { return std::move(root_); }

  [[noreturn]] void explain(const YAML::Exception& failure) const {
    if (quote_over_lines_) throw InputError(*quote_over_lines_, "this quote is not closed on its line");
    const std::string_view line = source_.line_at(failure.mark);
    std::string cause = "this is not valid YAML: " + failure.msg.substr(0, 200);
    if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
      cause = "a tab indents this line; YAML needs spaces";
    } else if (line.starts_with("```")) {
      cause = "this line is a Markdown fence, not YAML; delete it";
    } else if (const std::optional<YAML::Mark> space = source_.no_break_space_near(failure.mark)) {
      throw InputError(source_.locate(*space), no_break_message);
    } else if (line.find('?') != std::string_view::npos || failure.msg == YAML::ErrorMsg::MAP_VALUE) {
      cause += ". Check the indentation; a formula with '?' or ': ' needs quotes";
    }
    throw InputError(source_.locate(failure.mark), cause);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(started_, true)) {
      throw InputError(source_.locate(mark), "a second YAML document begins here; a file holds one case");
    }
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({.node = make(Node::Kind::empty, mark, "")}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Subtree scalar{.node = make(Node::Kind::scalar, mark, tag), .bytes = value.size()};
    scalar.node.text = value;
    // Only a file's text must be UTF-8: a path on the command line may be in any encoding.
    if (scalar.node.location.line > 0 && !is_utf8(value))
      throw InputError(scalar.node.location, "this text is not in UTF-8; save the file as UTF-8");
    if (const std::string_view written = source_.written_at(mark);
        written.starts_with('"') || written.starts_with('\'')) {
      const std::optional<std::size_t> length = quoted_length(written);
      if (!length) throw InputError(scalar.node.location, "this quote is never closed");
      const bool spans_lines = written.substr(0, *length).find('\n') != std::string_view::npos;
      if (spans_lines && !quote_over_lines_) quote_over_lines_ = scalar.node.location;
    } else if (value.find(no_break_space) != std::string::npos) {
      throw InputError(scalar.node.location, no_break_message);
    }
    count(0, value.size(), scalar.node.location);
    add(std::move(scalar), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw InputError(source_.locate(mark), "this alias refers to itself");
    count(found->second.values, found->second.bytes, source_.locate(mark));
    limit_nesting(found->second.levels, mark);
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::list, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::map, mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  static constexpr std::string_view no_break_message =
      "there is a non-breaking space (U+00A0) here; replace it with an ordinary one";

  /// A node, with what a copy of it costs.
  struct Subtree {
    Node node;
    std::size_t values = 1;
    std::size_t bytes = 0;
    std::size_t levels = 0;
  };

  struct Open {
    Subtree tree;
    YAML::anchor_t anchor;
    std::optional<Node> key = {};
    std::unordered_map<std::string, int> line_of_key = {};
    std::vector<Node> merged = {};
  };

  void count(std::size_t values, std::size_t bytes, const Location& where) {
    values_ += values;
    bytes_ += bytes;
    if (values_ > yaml_limits::values || bytes_ > yaml_limits::text_bytes)
      throw yaml_limits::too_large(where);
  }

  void limit_nesting(std::size_t more, const YAML::Mark& mark) const {
    if (open_.size() + more > yaml_limits::nesting) throw yaml_limits::too_deep(source_.locate(mark));
  }

  Node make(Node::Kind kind, const YAML::Mark& mark, const std::string& tag) {
    Node node{.kind = kind, .location = source_.locate(mark)};
    // yaml-cpp gives every quoted scalar the tag "!", so look at what is written.
    if (tag.size() > 1 || source_.written_at(mark).starts_with('!')) {
      throw InputError(node.location, "YAML tags such as '!' are not allowed; in a formula write 'not'");
    }
    count(awaits_key() ? 0 : 1, 0, node.location);
    return node;
  }

  [[nodiscard]] bool awaits_key() const {
    return !open_.empty() && open_.back().tree.node.kind == Node::Kind::map && !open_.back().key;
  }

  void open(Node::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    limit_nesting(1, mark);
    open_.push_back({{.node = make(kind, mark, tag), .levels = 1}, anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    // A map's own keys win over merged ones, and earlier merges over later.
    for (Node& entry : done.merged) {
      if (done.line_of_key.emplace(entry.key, 0).second) done.tree.node.children.push_back(std::move(entry));
    }
    add(std::move(done.tree), done.anchor);
  }

  void add(Subtree tree, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      anchored_values_ += tree.values;
      if (anchored_values_ > 2 * yaml_limits::values)
        throw InputError(tree.node.location, "too much is held under anchors");
      anchors_[anchor] = tree;
    }
    if (open_.empty()) {
      root_ = std::move(tree.node);
      return;
    }
    Open& parent = open_.back();
    parent.tree.bytes += tree.bytes;
    if (awaits_key()) {
      if (tree.node.text.empty()) throw InputError(tree.node.location, "a key must be a name");
      parent.key = std::move(tree.node);
      return;
    }
    parent.tree.values += tree.values;
    parent.tree.levels = std::max(parent.tree.levels, tree.levels + 1);
    if (parent.key) {
      add_entry(parent, *std::exchange(parent.key, std::nullopt), std::move(tree.node));
    } else {
      parent.tree.node.children.push_back(std::move(tree.node));
    }
  }

  void add_entry(Open& map, const Node& key, Node value) {
    if (const auto [known, is_new] = map.line_of_key.emplace(key.text, key.location.line); !is_new) {
      const std::string first = known->second > 0 ? fmt::format(" (first on line {})", known->second) : "";
      diagnostics_.error({key.location, fmt::format("the key {} is repeated{}", in_quotes(key.text), first)});
    } else if (key.text == "<<") {
      merge(map, value.kind == Node::Kind::list ? std::move(value.children) : std::vector{value},
            key.location);
    } else {
      value.key = key.text;
      value.key_location = key.location;
      // The mark of an empty value lies on the next line.
      if (value.kind == Node::Kind::empty) value.location = key.location;
      map.tree.node.children.push_back(std::move(value));
    }
  }

  static void merge(Open& map, std::vector<Node> others, const Location& where) {
    for (Node& other : others) {
      if (other.kind != Node::Kind::map) throw InputError(where, "'<<' merges a mapping, or a list of them");
      std::ranges::move(other.children, std::back_inserter(map.merged));
    }
  }

  const Source& source_;
  Diagnostics& diagnostics_;
  bool started_ = false;
  Node root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Subtree> anchors_;
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
  std::size_t anchored_values_ = 0;
  /// The first quote that spans lines, which is the likely cause of any later syntax error.
  std::optional<Location> quote_over_lines_;
};

Node parse(const std::string& text, const Location& whole, bool has_lines, Diagnostics& diagnostics) {
  yaml_limits::check_at_a_glance(text, whole, has_lines);
  const Source source(text, whole, has_lines);
  TreeBuilder builder(source, diagnostics);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& failure) {
    builder.explain(failure);
  }
  Node root = builder.take_root();
  if (!root.location.source) root.location = whole;
  return root;
}

}  // namespace

Node read_yaml(const std::string& text, const std::string& source, Diagnostics& diagnostics) {
  return parse(text, {std::make_shared<const std::string>(source)}, true, diagnostics);
}

Node read_yaml_value(const std::string& text, const Location& where, Diagnostics& diagnostics) {
  return parse(text, where, false, diagnostics);
}

}  // namespace stencilsim
