#include "builtins/process/options.hpp"

#include "core/map/map.hpp"

namespace clause {
namespace {

bool read_words(Term value, std::uint64_t least, std::uint64_t &words) {
    if (is_count(value)) words = std::max<std::uint64_t>(value.small_value(), least);
    return is_count(value);
}

bool read_heap_limit(Tuning &tuning, Term value) {
    HeapLimit limit = default_tuning().heap_limit;
    Term size = value;
    if (value.is_map()) {
        const auto read = [map = Map(value)](Atom key, bool &flag) {
            const Term found = map_find(map, key);
            return found.is_none() || read_boolean(found, flag);
        };
        size = map_find(Map(value), "size"_atom);
        if (!read("kill"_atom, limit.kills) || !read("error_logger"_atom, limit.logs) ||
            !read("include_shared_binaries"_atom, limit.includes_shared_binaries)) {
            return false;
        }
    }
    if (!read_words(size, 0, limit.words) || (limit.words != 0 && limit.words < tuning.min_heap_words))
        return false;
    tuning.heap_limit = limit;
    return true;
}

Term describe(Heap &heap, const HeapLimit &limit) {
    const Term pairs[] = {"error_logger"_atom,
                          Term::boolean(limit.logs),
                          "include_shared_binaries"_atom,
                          Term::boolean(limit.includes_shared_binaries),
                          "kill"_atom,
                          Term::boolean(limit.kills),
                          "size"_atom,
                          Term::small(limit.words)};
    return make_map(heap, pairs);
}

AliasMode alias_mode_named(Term name) {
    if (name == "demonitor"_atom) return AliasMode::demonitor;
    if (name == "reply_demonitor"_atom) return AliasMode::reply_demonitor;
    return name == "explicit_unalias"_atom ? AliasMode::explicit_unalias : AliasMode::none;
}

}  // namespace

std::optional<bool> read_priority_option(Term options) {
    bool is_priority = false;
    if (!read_options(options, [&](Term option) { return read_flag(option, "priority"_atom, is_priority); }))
        return std::nullopt;
    return is_priority;
}

std::optional<MonitorOptions> read_monitor_options(Term options) {
    MonitorOptions chosen;
    const bool is_valid = read_options(options, [&chosen](Term option) {
        if (const Term mode = value_of_option(option, "alias"_atom); !mode.is_none()) {
            chosen.alias = alias_mode_named(mode);
            return chosen.alias != AliasMode::none;
        }
        if (const Term tag = value_of_option(option, "tag"_atom); !tag.is_none()) {
            chosen.tag = tag;
            return true;
        }
        return read_flag(option, "priority"_atom, chosen.is_priority);
    });
    return is_valid ? std::optional(chosen) : std::nullopt;
}

Atom name_of_priority(Priority priority) {
    const Atom names[] = {"max"_atom, "high"_atom, "normal"_atom, "low"_atom};
    return names[std::size_t(priority)];
}

std::optional<Priority> read_priority(Term name) {
    for (const Priority priority : {Priority::max, Priority::high, Priority::normal, Priority::low}) {
        if (name == name_of_priority(priority)) return priority;
    }
    return std::nullopt;
}

bool read_setting(Tuning &tuning, Term name, Term value) {
    constexpr Tuning kLeast;
    if (name == "min_heap_size"_atom) return read_words(value, kLeast.min_heap_words, tuning.min_heap_words);
    if (name == "min_bin_vheap_size"_atom)
        return read_words(value, kLeast.min_heap_words, tuning.min_binary_words);
    if (name == "fullsweep_after"_atom) return read_words(value, 0, tuning.fullsweep_after);
    if (name == "max_heap_size"_atom) return read_heap_limit(tuning, value);
    if (name == "async_dist"_atom) return read_boolean(value, tuning.has_async_dist);
    if (name == "sensitive"_atom) return read_boolean(value, tuning.is_sensitive);
    if (name != "message_queue_data"_atom || (value != "on_heap"_atom && value != "off_heap"_atom))
        return false;
    tuning.has_mail_off_heap = value == "off_heap"_atom;
    return true;
}

Term setting_of(Heap &heap, const Tuning &tuning, Term name) {
    if (name == "min_heap_size"_atom) return Term::small(tuning.min_heap_words);
    if (name == "min_bin_vheap_size"_atom) return Term::small(tuning.min_binary_words);
    if (name == "fullsweep_after"_atom) return Term::small(tuning.fullsweep_after);
    if (name == "max_heap_size"_atom) return describe(heap, tuning.heap_limit);
    if (name == "async_dist"_atom) return Term::boolean(tuning.has_async_dist);
    if (name == "sensitive"_atom) return Term::boolean(tuning.is_sensitive);
    if (name == "message_queue_data"_atom) return tuning.has_mail_off_heap ? "off_heap"_atom : "on_heap"_atom;
    return Term::none();
}

Term collector_settings(Heap &heap, const Tuning &tuning, Term tail) {
    ListBuilder settings(heap);
    for (const Atom name :
         {"max_heap_size"_atom, "min_bin_vheap_size"_atom, "min_heap_size"_atom, "fullsweep_after"_atom}) {
        settings.add(heap.tuple(name, setting_of(heap, tuning, name)));
    }
    return settings.finish(tail);
}

}  // namespace clause
