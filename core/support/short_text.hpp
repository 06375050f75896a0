// A few dozen characters, which need no allocation.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "core/support/bytes.hpp"

namespace clause {

class ShortText {
  public:
    ShortText() {}  // NOLINT(*-member-init, *-equals-default): characters are written before they are read.

    ShortText &add(std::string_view more) {
        copy_bytes(text_.data() + size_, more.data(), more.size());
        size_ += more.size();
        return *this;
    }
    ShortText &add_zeros(int count) {
        for (; count > 0; --count) text_[size_++] = '0';
        return *this;
    }
    ShortText &add_decimal(std::int64_t value) {
        size_ = std::to_chars(text_.data() + size_, text_.data() + text_.size(), value).ptr - text_.data();
        return *this;
    }

    std::string_view view() const { return {text_.data(), size_}; }

  private:
    std::array<char, 48> text_;
    std::size_t size_ = 0;
};

}  // namespace clause
