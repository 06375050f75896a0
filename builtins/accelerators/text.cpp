#include "builtins/accelerators/text.hpp"

#include "builtins/binary/characters.hpp"
#include "core/term/utf8.hpp"

namespace clause::accelerators {

bool Text::load(Term string) {
    if (string.is_bitstring() && Bitstring(string).bit_size() / 8 > kMostCells) return false;
    return load_start(string, kMostCells + 1) && text.size() <= kMostCells;
}

bool Text::load_start(Term string, std::size_t least) {
    string_ = string;
    const bool is_loaded = string.is_list() ? load_list(least) : load_binary(least);
    charge_bytes(text.size());
    return is_loaded;
}

bool Text::load_list(std::size_t count) {
    char *copy = short_copy_;
    std::size_t size = 0;
    Term list = string_;
    is_ascii = true;
    for (std::size_t capacity = sizeof short_copy_; list.is_cons() && count > 0;
         list = list.tail(), --count) {
        if (size + kMaxUtf8Size > capacity) {
            if (copy == short_copy_) long_copy_.assign(copy, size);
            long_copy_.resize(capacity *= 4);
            copy = long_copy_.data();
        }
        const Term code = list.head();
        if ((code.word() & ~Term::small(0x7F).word()) == 0) [[likely]] {
            copy[size++] = char(code.small_value());
            continue;
        }
        if (!code.is_small() || !is_code_point(code.small_value())) return false;
        size += encode_utf8(code.small_value(), copy + size);
        is_ascii = false;
    }
    text = {copy, size};
    return list.is_list();
}

bool Text::load_binary(std::size_t count) {
    if (!is_binary(string_) || Bitstring(string_).bits().offset != 0) return false;
    const BitSpan bits = Bitstring(string_).bits();
    const std::string_view whole(reinterpret_cast<const char *>(bits.data), bits.size / 8);
    text = whole.substr(0, count);
    is_ascii = clause::is_ascii(text);
    if (is_ascii) return true;
    text = whole.substr(0, count * kMaxUtf8Size);
    const std::size_t valid = valid_prefix_size({bits.data, text.size()});
    const bool may_be_cut = text.size() < whole.size() && text.size() - valid < kMaxUtf8Size;
    return std::exchange(text, text.substr(0, valid)).size() == valid || may_be_cut;
}

Term Text::make(std::string_view utf8) const {
    return is_list() ? make_characters(heap_, utf8) : make_binary(heap_, utf8);
}

Term Text::part(std::string_view piece) const {
    if (is_list()) return is_ascii ? heap_.make_string(piece) : make_characters(heap_, piece);
    return make_sub_bitstring(heap_, Bitstring(string_), Word(piece.data() - text.data()) * 8,
                              Word{piece.size()} * 8);
}

Term Text::rest(std::size_t start) const {
    if (!is_list())
        return part({text.data() + start, std::size_t(Bitstring(string_).bit_size() / 8 - start)});
    Term list = string_;
    for (std::size_t left = is_ascii ? start : count_characters(text.substr(0, start)); left > 0; --left)
        list = list.tail();
    return list;
}

std::size_t count_characters(std::string_view text) {
    std::size_t count = 0;
    for (const char byte : text) count += std::size_t((byte & 0xC0) != 0x80);
    return count;
}

}  // namespace clause::accelerators
