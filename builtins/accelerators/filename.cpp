// The module filename, for names that need no tidying.
#include <algorithm>

#include "builtins/accelerators/text.hpp"
#include "core/support/byte_search.hpp"

namespace clause::accelerators {
namespace {

/// False if a component is empty or starts with a point, but for the root.
bool is_tidy(std::string_view name) {
    return !name.empty() && name.front() != '.' && name.back() != '/' && find_bytes(name, "//") == kNowhere &&
           find_bytes(name, "/.") == kNowhere;
}

enum class Part : std::uint8_t { directory, base, root, extension };

Result take_part(Heap &heap, Term string, Part part) {
    Text text(heap);
    if (!text.load(string) || !is_tidy(text.text)) return decline();
    const std::string_view name = text.text;
    const std::size_t base = name.rfind('/') + 1;
    if (part == Part::base) return text.rest(base);
    if (part == Part::directory)
        return base == 0 ? text.make(".") : text.part(name.substr(0, base - int(base > 1)));
    const std::size_t point = name.substr(base).rfind('.');
    const std::size_t extension = point == kNowhere ? name.size() : base + point;
    return part == Part::root ? text.part(name.substr(0, extension)) : text.rest(extension);
}

template <Part kPart>
Result part_of(Heap &heap, Term string) {
    return take_part(heap, string, kPart);
}

Result split(Heap &heap, Term string) {
    Text text(heap);
    if (!text.load(string) || !is_tidy(text.text)) return decline();
    ListBuilder components(heap);
    for (std::size_t start = 0, end = 0; start < text.text.size(); start = ++end) {
        while (end < text.text.size() && text.text[end] != '/') ++end;
        components.add(TRY(text.part(text.text.substr(start, std::max<std::size_t>(end - start, 1)))));
    }
    return components.finish();
}

Result join(Heap &heap, Term directory, Term name) {
    Text first(heap);
    Text second(heap);
    if (directory.is_list() != name.is_list() || !first.load(directory) || !second.load(name) ||
        !is_tidy(first.text) || !is_tidy(second.text))
        return decline();
    if (second.text.front() == '/') return name;
    if (first.is_list() && first.is_ascii)
        return heap.make_string(first.text, heap.cons(character('/'), name));
    return first.make(std::string(first.text).append("/").append(second.text));
}

}  // namespace

BuiltinTable filename_table() {
    static constexpr BuiltinEntry kEntries[] = {
        accelerator<part_of<Part::directory>>("dirname"),
        accelerator<part_of<Part::base>>("basename"),
        accelerator<part_of<Part::root>>("rootname"),
        accelerator<part_of<Part::extension>>("extension"),
        accelerator<split>("split"),
        accelerator<join>("join"),
    };
    return kEntries;
}

}  // namespace clause::accelerators
