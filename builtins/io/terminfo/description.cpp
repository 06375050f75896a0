#include "builtins/io/terminfo/description.hpp"

#include <algorithm>

#include "builtins/io/terminfo/xterm.hpp"
#include "core/host/environment.hpp"
#include "core/host/mounts.hpp"
#include "core/support/text.hpp"

namespace clause::terminfo {
namespace {

constexpr std::int32_t kMagicOfShortNumbers = 0432;
constexpr std::int32_t kMagicOfLongNumbers = 01036;
constexpr std::size_t kLargestFile = 1 << 15;

using Numbers = std::vector<std::int32_t>;

/// Reads the format of term(5). Past the end it gives nothing, or zeros.
class Reader {
  public:
    explicit Reader(std::string_view file) : file_(file) {}

    bool is_cut_short() const { return position_ > file_.size(); }

    std::string_view bytes(std::size_t count) {
        const std::string_view taken = file_.substr(std::min(position_, file_.size()), count);
        position_ += count;
        return taken;
    }
    /// Little-endian and signed. All but single bytes start at an even position.
    Numbers numbers(std::size_t count, std::size_t width) {
        if (width > 1) position_ += position_ % 2;
        Numbers all(count);
        for (std::int32_t &number : all) {
            std::uint32_t bits = 0;
            for (const char byte : bytes(width)) bits = bits >> 8 | std::uint32_t(std::uint8_t(byte)) << 24;
            number = std::int32_t(bits) >> (32 - 8 * width);
        }
        return all;
    }
    std::size_t count() { return std::uint16_t(numbers(1, 2)[0]); }

  private:
    std::string_view file_;
    std::size_t position_ = 0;
};

std::string_view text_at(std::string_view table, std::size_t offset) {
    table.remove_prefix(std::min(offset, table.size()));
    return table.substr(0, table.find('\0'));
}

/// The values of each Type; those of texts are offsets in a table. What is negative is absent.
struct Section {
    Section(Reader &reader, const std::size_t (&counts)[3], std::size_t number_width)
        : values{reader.numbers(counts[0], 1), reader.numbers(counts[1], number_width),
                 reader.numbers(counts[2], 2)} {}

    /// `name_of` is asked for each value in turn.
    void add_to(Description &description, std::string_view table, auto name_of) const {
        for (const Type type : {Type::flag, Type::number, Type::text}) {
            for (std::size_t index = 0; const std::int32_t value : values[int(type)]) {
                const std::string name(name_of(type, index++));
                if (value < (type == Type::flag ? 1 : 0) || name.empty()) continue;
                description.push_back({type, name, value});
                if (type == Type::text) description.back().text = text_at(table, value);
            }
        }
    }

    Numbers values[3];
};

/// The capabilities that are not standard bring their names, which follow their texts in the table.
void read_extensions(Reader &reader, std::size_t number_width, Description &description) {
    const std::size_t counts[] = {reader.count(), reader.count(), reader.count()};
    reader.count();
    const std::size_t table_size = reader.count();
    const Section section(reader, counts, number_width);
    const Numbers name_offsets = reader.numbers(counts[0] + counts[1] + counts[2], 2);
    const std::string_view table = reader.bytes(table_size);
    std::size_t names_start = 0;
    for (const std::int32_t offset : section.values[int(Type::text)]) {
        if (offset >= 0) names_start = std::max(names_start, offset + text_at(table, offset).size() + 1);
    }
    auto next = name_offsets.begin();
    section.add_to(description, table,
                   [&](Type, std::size_t) { return text_at(table, names_start + *next++); });
}

std::optional<Description> parse(std::string_view file) {
    Reader reader(file);
    const std::size_t magic = reader.count();
    if (magic != kMagicOfShortNumbers && magic != kMagicOfLongNumbers) return std::nullopt;
    const std::size_t number_width = magic == kMagicOfLongNumbers ? 4 : 2;
    const std::size_t title_size = reader.count();
    const std::size_t counts[] = {reader.count(), reader.count(), reader.count()};
    const std::size_t table_size = reader.count();
    reader.bytes(title_size);
    const Section section(reader, counts, number_width);
    const std::string_view table = reader.bytes(table_size);
    if (reader.is_cut_short()) return std::nullopt;

    const std::vector<Names> names[] = {standard_names(Type::flag), standard_names(Type::number),
                                        standard_names(Type::text)};
    Description description;
    section.add_to(description, table, [&](Type type, std::size_t index) {
        return index < names[int(type)].size() ? names[int(type)][index].name : "";
    });
    read_extensions(reader, number_width, description);
    return description;
}

/// Separated by colons.
std::string search_path() {
    const std::optional<std::string> home = get_environment("HOME");
    return get_environment("TERMINFO").value_or("") + ":" + (home ? *home + "/.terminfo:" : "") +
           get_environment("TERMINFO_DIRS").value_or("") + ":/etc/terminfo:/lib/terminfo:/usr/share/terminfo";
}

}  // namespace

std::optional<Description> find_description(std::string_view terminal) {
    if (terminal.empty() || terminal.contains('/')) return std::nullopt;
    // A file lies below its first letter, or below that in hexadecimal where names know no case.
    constexpr std::string_view kDigits = "0123456789abcdef";
    const auto first = std::uint8_t(terminal[0]);
    const std::string folders[] = {{terminal[0]}, {kDigits[first / 16], kDigits[first % 16]}};
    const std::string directories = search_path();
    for (const std::string_view directory : split(directories, ':')) {
        for (const std::string &folder : folders) {
            const std::string path = std::string(directory).append("/" + folder + "/").append(terminal);
            std::string file;
            if (read_regular_file(path, file, kLargestFile) == HostError::none) return parse(file);
        }
    }
    if (terminal.starts_with("xterm")) return describe_xterm();
    return std::nullopt;
}

}  // namespace clause::terminfo
