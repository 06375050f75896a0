// Floats to and from lists and binaries.
#include <algorithm>

#include "core/builtin/builtin.hpp"
#include "core/number/number_text.hpp"

namespace clause {
namespace {

/// OTP raises badarg rather than write more.
constexpr std::int64_t kLongestText = 255;

struct FloatFormat {
    enum class Style : std::uint8_t { scientific, fixed, shortest };

    Style style = Style::scientific;
    std::int64_t decimals = 20;
    bool compact = false;

    /// False if `option` is none. Of several styles the last one holds.
    bool apply(Term option) {
        if (option == "compact"_atom) {
            compact = true;
        } else if (option == "short"_atom) {
            style = Style::shortest;
        } else if (Tuple::has_arity(option, 2) && Tuple(option)[1].is_small()) {
            const Term name = Tuple(option)[0];
            if (name != "decimals"_atom && name != "scientific"_atom) return false;
            style = name == "decimals"_atom ? Style::fixed : Style::scientific;
            decimals = Tuple(option)[1].small_value();
            // OTP hands the number to printf, which then takes its default.
            if (style == Style::scientific && decimals < 0) decimals = 6;
        } else {
            return false;
        }
        return true;
    }

    Result write(double value, auto make) const {
        if (style == Style::shortest) return make(float_to_short_text(value).view());
        if (decimals < 0 || decimals > kLongestText) return badarg();
        std::string text = style == Style::fixed ? float_to_fixed_text(value, decimals)
                                                 : float_to_scientific_text(value, decimals);
        if (text.size() > kLongestText) return badarg();
        if (style == Style::fixed && compact && decimals > 0) {
            text.resize(std::max(text.find_last_not_of('0'), text.find('.') + 1) + 1);
        }
        return make(text);
    }
};

/// Gives `make(text)`.
Result write_float(Term number, Term options, auto make) {
    FloatFormat format;
    while (options.is_cons() && format.apply(options.head())) options = options.tail();
    return options.is_nil() && number.is_float() ? format.write(number.float_value(), make) : badarg();
}

Result float_to_list_with(Heap &heap, Term number, Term options) {
    return write_float(number, options, [&](std::string_view text) { return heap.make_string(text); });
}

Result float_to_binary_with(Heap &heap, Term number, Term options) {
    return write_float(number, options, [&](std::string_view text) { return make_binary(heap, text); });
}

Result float_to_list(Heap &heap, Term number) { return float_to_list_with(heap, number, Term::nil()); }
Result float_to_binary(Heap &heap, Term number) { return float_to_binary_with(heap, number, Term::nil()); }

Result read_whole(Heap &heap, std::string_view text) {
    const std::optional<double> value = float_from_text(text);
    return value ? heap.make_float(*value) : badarg();
}

/// Moves `list` past the bytes at its start that `accepts`, and gives those.
std::string take_bytes(Term &list, bool (*accepts)(char)) {
    std::string text;
    for (; list.is_cons() && list.head().is_small(); list = list.tail()) {
        const Word byte = list.head().small_value();
        if (byte > UINT8_MAX || !accepts(char(byte))) break;
        text += char(byte);
    }
    return text;
}

Result binary_to_float(Heap &heap, Bytes bytes) { return read_whole(heap, bytes.text()); }

Result list_to_float(Heap &heap, Term list) {
    const std::string text = take_bytes(list, [](char /*any*/) { return true; });
    return list.is_nil() ? read_whole(heap, text) : badarg();
}

/// Gives {Float, Rest} or {error, Reason}.
Term list_to_float_and_rest(Heap &heap, Term list) {
    if (!list.is_list()) return heap.tuple("error"_atom, "not_a_list"_atom);
    Term ahead = list;
    const std::optional<FloatPrefix> prefix = float_from_prefix(
        take_bytes(ahead, [](char c) { return std::string_view("0123456789.,eE+-").contains(c); }));
    if (!prefix) return heap.tuple("error"_atom, "no_float"_atom);
    for (std::size_t i = 0; i < prefix->size; ++i) list = list.tail();
    return heap.tuple(heap.make_float(prefix->value), list);
}

}  // namespace

BuiltinTable float_text_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<float_to_list>("erlang", "float_to_list"),
        bif<float_to_list_with>("erlang", "float_to_list"),
        bif<float_to_binary>("erlang", "float_to_binary"),
        bif<float_to_binary_with>("erlang", "float_to_binary"),
        bif<list_to_float>("erlang", "list_to_float"),
        bif<binary_to_float>("erlang", "binary_to_float"),
        bif<list_to_float_and_rest>("string", "list_to_float"),
    };
    return entries;
}

}  // namespace clause
