// OTP 29 has PCRE2 10.47, where the position of an error is just after what is wrong. In 10.46 it is often
// just before, so those positions are moved.
#include "builtins/re/compile_errors.hpp"

#include <pcre2.h>

#include <algorithm>

#include "builtins/binary/characters.hpp"

namespace clause {
namespace {

std::size_t position_in_otp(std::string_view source, bool is_utf8, int error, std::size_t position) {
    const std::string_view before = source.substr(0, position);
    const auto after = [&](std::size_t index) {
        if (index >= source.size()) return source.size();
        return is_utf8 ? next_character_start(source, index + 1) : index + 1;
    };
    const auto after_run = [&](std::size_t index, std::string_view members) {
        return std::min(source.find_first_not_of(members, index), source.size());
    };
    switch (error) {
        case PCRE2_ERROR_UNKNOWN_ESCAPE:
        case PCRE2_ERROR_ESCAPE_INVALID_IN_CLASS:
        case PCRE2_ERROR_CLASS_RANGE_ORDER:
        case PCRE2_ERROR_QUANTIFIER_INVALID:
        case PCRE2_ERROR_CONDITION_ASSERTION_EXPECTED:
        case PCRE2_ERROR_UNRECOGNIZED_AFTER_QUERY_P:
        case PCRE2_ERROR_INVALID_SUBPATTERN_NAME:
        case PCRE2_ERROR_INVALID_OCTAL:
        case PCRE2_ERROR_INVALID_HEXADECIMAL:
        case PCRE2_ERROR_BACKSLASH_C_SYNTAX:
        case PCRE2_ERROR_CALLOUT_BAD_STRING_DELIMITER:
        case PCRE2_ERROR_INVALID_HYPHEN_IN_OPTIONS:
            return after(position);
        case PCRE2_ERROR_INVALID_AFTER_PARENS_QUERY:
            return position + 1;
        case PCRE2_ERROR_UNMATCHED_CLOSING_PARENTHESIS:
            return source.substr(position).starts_with(')') && !before.contains("(?[") ? position + 1
                                                                                       : position;
        case PCRE2_ERROR_BAD_SUBPATTERN_REFERENCE:
            return before.ends_with('\\') ? after_run(position, "0123456789") : position;
        case PCRE2_ERROR_BACKSLASH_O_MISSING_BRACE:
            return before.ends_with("\\o") ? position : position + 1;
        case PCRE2_ERROR_ALPHA_ASSERTION_UNKNOWN:
            return source.substr(position).starts_with(':') ? position : after(position);
        case PCRE2_ERROR_MALFORMED_UNICODE_PROPERTY:
            return is_utf8 ? next_character_start(source, position) : position;
        case PCRE2_ERROR_POSIX_CLASS_NOT_IN_CLASS:
            return std::min(source.find(":]", position + 2), source.size() - 2) + 2;
        case PCRE2_ERROR_SUPPORTED_ONLY_IN_UNICODE: {
            const std::size_t end = after_run(source.find('+', position) + 1, "0123456789abcdefABCDEF \t");
            return source.substr(end).starts_with('}') ? end + 1 : end;
        }
        case PCRE2_ERROR_PATTERN_TOO_LARGE:
        case PCRE2_ERROR_PATTERN_TOO_COMPLICATED:
            return 0;
        default:
            return position;
    }
}

}  // namespace

Result describe_compile_error(Heap &heap, std::string_view source, bool is_utf8, int error,
                              std::size_t position) {
    char message[256];
    pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR *>(message), sizeof message);
    position = position_in_otp(source, is_utf8, error, std::min(position, source.size()));
    return heap.tuple(TRY(heap.make_string(message)), heap.make_unsigned(position));
}

}  // namespace clause
