// Formatted printing. The C library does it all, once each %T in the format has become the text of its term.
#include <printf.h>

#include <algorithm>
#include <charconv>
#include <cstdarg>

#include "core/term/print.hpp"
#include "native/nif/environment.hpp"

namespace clause {
namespace {

/// Takes an argument that is no float, and prints nothing.
constexpr std::string_view kSkipArgument = "%.0s";

class Format {
  public:
    Format(std::string_view format, std::va_list arguments) {
        if (!format.contains('T')) {
            text_ = format;
            return;
        }
        va_copy(arguments_, arguments);
        for (std::size_t start = 0; (start = format.find('%')) != format.npos;) {
            const std::size_t last = format.find_first_not_of("0123456789$*.#-+ 'IhlLqjzZt", start + 1);
            if (last == format.npos) break;
            text_ += format.substr(0, start);
            const std::string_view conversion = format.substr(start, last + 1 - start);
            conversion.ends_with('T') ? add_term(conversion) : add_other(conversion);
            format.remove_prefix(last + 1);
        }
        text_ += format;
        va_end(arguments_);
    }

    const char *text() const { return text_.c_str(); }

  private:
    void add_other(std::string_view conversion) {
        const std::size_t start = text_.size();
        text_ += conversion;
        int types[3];  // Of a width, a precision and a value.
        const std::size_t count = parse_printf_format(&text_[start], std::size(types), types);
        for (const int type : std::span(types, std::min(count, std::size(types)))) {
            if (type == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) {  // NOLINT(*-branch-clone): the types differ.
                va_arg(arguments_, long double);
            } else if (type == PA_DOUBLE) {
                va_arg(arguments_, double);
            } else {
                va_arg(arguments_, void *);
            }
        }
    }

    /// A width or a precision.
    int read_number(std::string_view digits) {
        int number = 0;
        if (digits.starts_with('*')) {
            text_ += kSkipArgument;
            return va_arg(arguments_, int);
        }
        std::from_chars(digits.begin(), digits.end(), number);
        return number;
    }

    void add_term(std::string_view conversion) {
        const std::size_t flags_end = conversion.find_first_not_of("%0#-+ '");
        const std::int64_t width = read_number(conversion.substr(flags_end));
        const std::size_t point = conversion.find('.');
        const int precision = point == conversion.npos ? -1 : read_number(conversion.substr(point + 1));
        std::string term =
            print_term(from_c(va_arg(arguments_, ERL_NIF_TERM)), precision < 0 ? SIZE_MAX : precision);
        const std::size_t padding = std::max<std::int64_t>(std::abs(width) - std::ssize(term), 0);
        term.insert(width < 0 || conversion.contains('-') ? term.size() : 0, padding, ' ');
        for (const char character : term) text_.append(character == '%' ? 2 : 1, character);
        text_ += kSkipArgument;
    }

    std::va_list arguments_{};
    std::string text_;
};

}  // namespace

extern "C" {

int enif_vfprintf(FILE *stream, const char *format, va_list arguments) {
    return std::vfprintf(stream, Format(format, arguments).text(), arguments);
}

int enif_vsnprintf(char *buffer, size_t room, const char *format, va_list arguments) {
    return std::vsnprintf(buffer, room, Format(format, arguments).text(), arguments);
}

int enif_fprintf(FILE *stream, const char *format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const int count = enif_vfprintf(stream, format, arguments);
    va_end(arguments);
    return count;
}

int enif_snprintf(char *buffer, size_t room, const char *format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const int count = enif_vsnprintf(buffer, room, format, arguments);
    va_end(arguments);
    return count;
}

}  // extern "C"

}  // namespace clause
