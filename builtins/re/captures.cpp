#include "builtins/re/captures.hpp"

#include <limits>

#include "builtins/binary/characters.hpp"
#include "builtins/binary/part.hpp"
#include "core/bits/iodata.hpp"

namespace clause {

bool Captures::select(Term values, Term type) {
    if (type == "binary"_atom) {
        type_ = Type::binary;
    } else if (type == "list"_atom) {
        type_ = Type::list;
    } else if (type != "index"_atom) {
        return false;
    }
    takes_rest_ = values == "all"_atom || values == "all_but_first"_atom;
    if (values == "all"_atom || values == "first"_atom) return select_one(Term::small(0));
    if (values == "all_but_first"_atom || values == "none"_atom) return true;
    if (values == "all_names"_atom) {
        for (std::size_t index = 0; index < regex_.name_count(); index = choices_.top().end_name) {
            select_name(regex_.name_at(index).name);
        }
        return true;
    }
    for (; values.is_cons(); values = values.tail()) {
        if (!select_one(values.head())) return false;
    }
    return values.is_nil();
}

bool Captures::select_one(Term value) {
    if (value.is_small()) {
        choices_.push({value.small_value(), 0, 0});
        return value.small_value() >= 0 && value.small_value() <= std::numeric_limits<std::int32_t>::max();
    }
    if (value.is_atom()) {
        select_name(Atom(value).text());
        return true;
    }
    const std::optional<Bytes> name = flatten_iodata(heap_, value);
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

Result Captures::report(RegexMatch match) {
    ListBuilder values(heap_);
    for (const Choice &choice : std::span(choices_.data(), choices_.size())) {
        std::int64_t group = choice.group;
        for (std::size_t index = choice.first_name; index < choice.end_name && !match.has_group(group);
             ++index) {
            group = regex_.name_at(index).group;
        }
        values.add(TRY(report_group(match, group)));
    }
    for (int group = 1; takes_rest_ && group < match.status; ++group)
        values.add(TRY(report_group(match, group)));
    return values.finish();
}

Result Captures::report_group(RegexMatch match, std::int64_t group) {
    const bool took_part = match.has_group(group);
    const Part part = took_part ? Part{match.start(group), match.size(group)} : Part{0, 0};
    if (type_ == Type::index)
        return took_part ? part.as_pair(heap_) : heap_.tuple(Term::small(-1), Term::small(0));
    if (type_ == Type::binary) return part.cut_from(heap_, subject_.term);
    if (regex_.is_unicode()) return characters_to_code_points(heap_, part.cut_from(heap_, subject_.term));
    return heap_.make_string(subject_.text().substr(part.start, part.size));
}

}  // namespace clause
