// The bytes that prim_inet and the drivers exchange. Numbers are big-endian.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/support/bytes.hpp"

namespace clause::inet {

template <class Object>
std::string_view bytes_in(const Object &object) {
    return {reinterpret_cast<const char *>(&object), sizeof object};
}

/// What `bytes` lacks is zero.
template <class Object>
Object object_in(std::string_view bytes) {
    Object object{};
    bytes.copy(reinterpret_cast<char *>(&object), sizeof object);
    return object;
}

/// Reading past the end gives zeros or nothing, and spoils the reader: check it before acting on what was
/// read.
class Reader {
  public:
    explicit Reader(std::span<const std::uint8_t> bytes) : rest_(as_text(bytes)) {}

    bool is_spoiled() const { return is_spoiled_; }
    bool has_more() const { return !rest_.empty(); }
    /// Whether it held just what was read.
    bool is_spent() const { return !is_spoiled_ && rest_.empty(); }
    void spoil() {
        is_spoiled_ = true;
        rest_ = {};
    }

    std::string_view text(std::size_t size) {
        if (size > rest_.size()) spoil();
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }
    std::string_view rest() { return text(rest_.size()); }
    /// Text after its length.
    template <class Length>
    std::string_view sized() {
        return text(number<Length>());
    }

    template <class Number>
    Number number() {
        std::uint64_t value = 0;
        for (const char byte : text(sizeof(Number))) value = value << 8 | std::uint8_t(byte);
        return Number(value);
    }
    std::uint8_t byte() { return number<std::uint8_t>(); }
    std::int32_t integer() { return number<std::int32_t>(); }
    /// As it lies in memory.
    template <class Object>
    Object object() {
        return object_in<Object>(text(sizeof(Object)));
    }

  private:
    std::string_view rest_;
    bool is_spoiled_ = false;
};

class Writer {
  public:
    std::string_view written() const { return bytes_; }

    void text(std::string_view text) { bytes_ += text; }
    template <class Length>
    void sized(std::string_view text) {
        number(Length(text.size()));
        bytes_ += text;
    }

    template <class Number>
    void number(Number value) {
        for (int shift = 8 * sizeof value - 8; shift >= 0; shift -= 8) bytes_ += char(value >> shift);
    }
    void byte(std::uint8_t value) { number(value); }
    void integer(std::int32_t value) { number(value); }
    /// As it lies in memory.
    template <class Object>
    void object(const Object &value) {
        text(bytes_in(value));
    }

  private:
    std::string bytes_;
};

}  // namespace clause::inet
