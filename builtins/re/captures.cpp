#include "builtins/re/captures.hpp"

#include <limits>

#include "builtins/binary/characters.hpp"
#include "core/bits/iodata.hpp"

namespace clause {

std::optional<CaptureType> read_capture_type(Term type, const Regex &regex) {
    if (type == "index"_atom) return CaptureType::index;
    if (type == "binary"_atom) return CaptureType::binary;
    if (type != "list"_atom) return std::nullopt;
    return regex.is_unicode() ? CaptureType::characters : CaptureType::bytes;
}

Result make_capture(Heap &heap, Bytes subject, CaptureType type, Part part) {
    if (part == kNoCapture) {
        if (type == CaptureType::index) return heap.tuple(Term::small(-1), Term::small(0));
        part = {0, 0};
    }
    if (type == CaptureType::index) return part.as_pair(heap);
    if (type == CaptureType::binary) return part.cut_from(heap, subject.term);
    if (type == CaptureType::characters)
        return characters_to_code_points(heap, part.cut_from(heap, subject.term));
    return heap.make_string(subject.text().substr(part.start, part.size));
}

bool Captures::select(Heap &heap, Term values) {
    takes_rest_ = values == "all"_atom || values == "all_but_first"_atom;
    if (values == "all"_atom || values == "first"_atom) return select_one(heap, Term::small(0));
    if (values == "all_but_first"_atom || values == "none"_atom) return true;
    if (values == "all_names"_atom) {
        for (std::size_t index = 0; index < regex_.name_count(); index = choices_.top().end_name) {
            select_name(regex_.name_at(index).name);
        }
        return true;
    }
    for (; values.is_cons(); values = values.tail()) {
        if (!select_one(heap, values.head())) return false;
    }
    return values.is_nil() && !choices_.has_given_up();
}

bool Captures::select_one(Heap &heap, Term value) {
    if (value.is_small()) {
        choices_.push({value.small_value(), 0, 0});
        return value.small_value() >= 0 && value.small_value() <= std::numeric_limits<std::int32_t>::max();
    }
    if (value.is_atom()) {
        select_name(Atom(value).text());
        return true;
    }
    const std::optional<Bytes> name = flatten_iodata(heap, value);
    if (name) select_name(name->text());
    return name.has_value();
}

void Captures::select_name(std::string_view name) {
    const std::size_t count = regex_.name_count();
    std::size_t first = 0;
    while (first < count && regex_.name_at(first).name != name) ++first;
    std::size_t end = first;
    while (end < count && regex_.name_at(end).name == name) ++end;
    choices_.push({kByName, first, end});
}

Part Captures::part_in(RegexMatch match, std::size_t index) {
    const Choice choice =
        index < choices_.size() ? choices_[index] : Choice{std::int64_t(index - choices_.size() + 1), 0, 0};
    std::int64_t group = choice.group;
    for (std::size_t name = choice.first_name; name < choice.end_name && !match.has_group(group); ++name) {
        group = regex_.name_at(name).group;
    }
    return match.has_group(group) ? match.part(group) : kNoCapture;
}

}  // namespace clause
