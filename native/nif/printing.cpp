// Formatted printing. The C library does every conversion but %T.
#include <printf.h>

#include <algorithm>
#include <charconv>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "core/term/print.hpp"
#include "native/nif/environment.hpp"

namespace clause {
namespace {

class Format {
  public:
    Format(std::string_view format, std::va_list arguments) {
        va_copy(arguments_, arguments);
        for (std::size_t start = 0; (start = format.find('%', start)) != format.npos;) {
            const std::size_t last = format.find_first_not_of("0123456789$*.#-+ 'IhlLqjzZt", start + 1);
            if (last == format.npos) break;
            if (format[last] != 'T') {
                start = last + 1;
                continue;
            }
            add_others(std::string(format.substr(0, start)));
            add_term(format.substr(start, last + 1 - start));
            format.remove_prefix(last + 1);
            start = 0;
        }
        print(std::string(format));
        va_end(arguments_);
    }

    std::string_view text() const { return text_; }
    /// What printf returns.
    int count() const { return has_failed_ ? -1 : int(text_.size()); }

  private:
    /// Leaves the arguments where they are.
    void print(const std::string &format) {
        std::va_list rest;
        va_copy(rest, arguments_);
        char *printed = nullptr;
        const int size = vasprintf(&printed, format.c_str(), rest);
        va_end(rest);
        has_failed_ = has_failed_ || size < 0;
        if (size < 0) return;
        text_.append(printed, size);
        std::free(printed);
    }

    void add_others(const std::string &format) {
        print(format);
        std::vector<int> types(parse_printf_format(format.c_str(), 0, nullptr));
        parse_printf_format(format.c_str(), types.size(), types.data());
        for (const int type : types) {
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
        if (digits.starts_with('*')) return va_arg(arguments_, int);
        int number = 0;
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
        text_ += term;
    }

    std::va_list arguments_{};
    std::string text_;
    bool has_failed_ = false;
};

}  // namespace

extern "C" {

int enif_vfprintf(FILE *stream, const char *format, va_list arguments) {
    const Format printed(format, arguments);
    const std::string_view text = printed.text();
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() ? printed.count() : -1;
}

int enif_vsnprintf(char *buffer, size_t room, const char *format, va_list arguments) {
    const Format printed(format, arguments);
    if (room > 0) buffer[printed.text().copy(buffer, room - 1)] = '\0';
    return printed.count();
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
