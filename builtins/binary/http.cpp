#include "builtins/binary/http.hpp"

#include <algorithm>

#include "core/memory/heap.hpp"
#include "core/support/text.hpp"
#include "core/term/bitstring.hpp"

namespace clause {
namespace {

constexpr std::string_view kMethods[] = {"OPTIONS", "GET", "HEAD", "POST", "PUT", "DELETE", "TRACE"};

/// The fields that become atoms. Erlang code also sees a field's position here, from 1.
// clang-format off
constexpr std::string_view kFields[] = {
    "Cache-Control", "Connection", "Date", "Pragma", "Transfer-Encoding", "Upgrade", "Via", "Accept",
    "Accept-Charset", "Accept-Encoding", "Accept-Language", "Authorization", "From", "Host",
    "If-Modified-Since", "If-Match", "If-None-Match", "If-Range", "If-Unmodified-Since", "Max-Forwards",
    "Proxy-Authorization", "Range", "Referer", "User-Agent", "Age", "Location", "Proxy-Authenticate",
    "Public", "Retry-After", "Server", "Vary", "Warning", "Www-Authenticate", "Allow", "Content-Base",
    "Content-Encoding", "Content-Language", "Content-Length", "Content-Location", "Content-Md5",
    "Content-Range", "Content-Type", "Etag", "Expires", "Last-Modified", "Accept-Ranges", "Set-Cookie",
    "Set-Cookie2", "X-Forwarded-For", "Cookie", "Keep-Alive", "Proxy-Connection",
};
// clang-format on

/// A longer name keeps the case that it came in.
constexpr std::size_t kLongestCapitalisedName = 50;

constexpr bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }
constexpr bool is_token(char byte) {
    return byte > ' ' && std::uint8_t(byte) < 0x80 && !std::string_view("()<>@,;:\\\"/[]?={}").contains(byte);
}
constexpr char to_lower(char byte) { return byte >= 'A' && byte <= 'Z' ? char(byte + ('a' - 'A')) : byte; }
constexpr char to_upper(char byte) { return byte >= 'a' && byte <= 'z' ? char(byte - ('a' - 'A')) : byte; }

std::string_view take_while(std::string_view &text, bool (*accepts)(char)) {
    const std::string_view taken = text.substr(0, std::ranges::find_if_not(text, accepts) - text.begin());
    text.remove_prefix(taken.size());
    return taken;
}

bool take_in_any_case(std::string_view &text, std::string_view prefix) {
    const std::string_view start = text.substr(0, prefix.size());
    return std::ranges::equal(start, prefix, {}, to_lower) && take_prefix(text, start);
}

bool take_blanks(std::string_view &text) { return !take_while(text, is_blank).empty(); }

/// Wraps around, as in OTP.
Term number_of(std::string_view digits) {
    std::uint32_t value = 0;
    for (const char digit : digits) value = value * 10 + (digit - '0');
    return Term::small(std::int32_t(value));
}

/// A parser takes from `line_` and gives [] if the line is not what it parses.
class LineParser {
  public:
    LineParser(Heap &heap, std::string_view packet, HttpStrings strings)
        : heap_(heap), packet_(packet), line_(packet), strings_(strings) {
        if (line_.ends_with('\n')) line_.remove_suffix(line_.ends_with("\r\n") ? 2 : 1);
    }

    Result start_line() { return or_error(line_.starts_with("HTTP/") ? response() : request()); }
    Result header() { return line_.empty() ? "http_eoh"_atom : or_error(field()); }

  private:
    Result string(std::string_view text) {
        return strings_ == HttpStrings::lists ? heap_.make_string(text) : make_binary(heap_, text);
    }

    Result or_error(Result parsed) {
        return TRY(parsed).is_nil() ? heap_.tuple("http_error"_atom, TRY(string(packet_))) : parsed;
    }

    Term version() {
        if (!take_prefix(line_, "HTTP/")) return Term::nil();
        const std::string_view major = take_while(line_, is_digit);
        if (major.empty() || !take_prefix(line_, ".")) return Term::nil();
        const std::string_view minor = take_while(line_, is_digit);
        return minor.empty() ? Term::nil() : heap_.tuple(number_of(major), number_of(minor));
    }

    Result response() {
        const Term protocol = version();
        if (protocol.is_nil() || !take_blanks(line_)) return Term::nil();
        const Term status = number_of(take_while(line_, is_digit));
        if (!take_blanks(line_) && !line_.empty()) return Term::nil();
        return heap_.tuple("http_response"_atom, protocol, status, TRY(string(line_)));
    }

    Result request() {
        const std::string_view method = take_while(line_, is_token);
        if (method.empty() || !take_blanks(line_) || line_.empty()) return Term::nil();
        const std::string_view target = take_while(line_, [](char byte) { return !is_blank(byte); });
        take_blanks(line_);
        const Term protocol = line_.empty() ? heap_.tuple(Term::small(0), Term::small(9)) : version();
        if (protocol.is_nil()) return protocol;
        const bool is_known = std::ranges::find(kMethods, method) != std::end(kMethods);
        return heap_.tuple("http_request"_atom, is_known ? Atom::intern(method) : TRY(string(method)),
                           TRY(uri(target)), protocol);
    }

    Result uri(std::string_view text) {
        if (text == "*") return "*"_atom;
        if (text.size() == 1 || text[0] == '/') return heap_.tuple("abs_path"_atom, TRY(string(text)));
        if (take_in_any_case(text, "http://")) return absolute_uri("http"_atom, text);
        if (take_in_any_case(text, "https://")) return absolute_uri("https"_atom, text);
        const std::size_t colon = text.find(':');
        if (colon == std::string_view::npos) return string(text);
        return heap_.tuple("scheme"_atom, TRY(string(text.substr(0, colon))),
                           TRY(string(text.substr(colon + 1))));
    }

    Result absolute_uri(Atom scheme, std::string_view path) {
        std::string_view authority = take_while(path, [](char byte) { return byte != '/'; });
        // The colons of an IPv6 address are in brackets.
        const std::size_t bracket = authority.starts_with('[') ? authority.find(']') : std::string_view::npos;
        const std::string_view host =
            authority.substr(0, bracket == std::string_view::npos ? authority.find(':') : bracket + 1);
        authority.remove_prefix(host.size());
        const Term port =
            take_prefix(authority, ":") ? number_of(take_while(authority, is_digit)) : Term::small(0);
        const bool has_port = authority.empty() && port != Term::small(0);
        return heap_.tuple("absoluteURI"_atom, scheme, TRY(string(host)), has_port ? port : "undefined"_atom,
                           TRY(string(path.empty() ? "/" : path)));
    }

    Result field() {
        const std::string_view as_written = take_while(line_, is_token);
        if (!take_prefix(line_, ":")) return Term::nil();
        take_blanks(line_);

        char buffer[kLongestCapitalisedName];
        std::string_view name = as_written;
        if (name.size() <= kLongestCapitalisedName) {
            bool starts_word = true;
            for (std::size_t index = 0; index < name.size(); ++index) {
                buffer[index] = starts_word ? to_upper(name[index]) : to_lower(name[index]);
                starts_word = !starts_word && name[index] == '-';
            }
            name = {buffer, name.size()};
        }
        const auto *known = std::ranges::find(kFields, name);
        const std::int64_t position = known == std::end(kFields) ? 0 : known - kFields + 1;
        return heap_.tuple("http_header"_atom, Term::small(position),
                           position != 0 ? Atom::intern(name) : TRY(string(name)), TRY(string(as_written)),
                           TRY(string(line_)));
    }

    Heap &heap_;
    std::string_view packet_;
    std::string_view line_;
    HttpStrings strings_;
};

}  // namespace

Result parse_http_start(Heap &heap, std::string_view packet, HttpStrings strings) {
    return LineParser(heap, packet, strings).start_line();
}

Result parse_http_header(Heap &heap, std::string_view packet, HttpStrings strings) {
    return LineParser(heap, packet, strings).header();
}

}  // namespace clause
