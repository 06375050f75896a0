// A binary or a flat list of characters, read as UTF-8.
#pragma once

#include <string>

#include "builtins/accelerators/accelerator.hpp"

namespace clause::accelerators {

inline constexpr std::size_t kNowhere = std::string_view::npos;

/// A string, or its start. What is made from it is of its own type.
class Text {
  public:
    // NOLINTNEXTLINE(*-member-init): the short copy is written before it is read.
    explicit Text(Heap &heap) : heap_(heap) {}
    Text(const Text &) = delete;
    Text &operator=(const Text &) = delete;

    /// These two are false for what is no such string.
    bool load(Term string);
    /// Reads `least` characters, or all if there are fewer.
    bool load_start(Term string, std::size_t least);

    bool is_list() const { return string_.is_list(); }
    Term make(std::string_view utf8) const;
    /// `piece` lies in `text`.
    Term part(std::string_view piece) const;
    /// From the byte `start` on, with what was not read.
    Term rest(std::size_t start) const;

    std::string_view text;
    bool is_ascii = true;

  private:
    bool load_list(std::size_t count);
    bool load_binary(std::size_t count);

    Heap &heap_;
    Term string_ = Term::nil();
    std::string long_copy_;
    char short_copy_[256];
};

/// Of valid UTF-8.
std::size_t count_characters(std::string_view text);

}  // namespace clause::accelerators
