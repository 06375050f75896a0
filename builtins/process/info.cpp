// process_info. Each item is worked out on behalf of the process that it is about.
#include <algorithm>
#include <array>

#include "builtins/binary/shared_binaries.hpp"
#include "builtins/process/families.hpp"
#include "builtins/process/options.hpp"
#include "core/builtin/builtin.hpp"
#include "core/host/host.hpp"
#include "core/interpreter/stack_trace.hpp"
#include "core/interpreter/stack_word.hpp"
#include "core/memory/copy.hpp"
#include "core/process/names.hpp"
#include "core/process/tasks.hpp"
#include "core/scheduler/accounting.hpp"
#include "core/support/heap_sort.hpp"
#include "core/term/compare.hpp"
#include "core/term/print.hpp"

namespace clause {
namespace {

Term pair(Heap &heap, Atom name, std::uint64_t count) { return heap.tuple(name, heap.make_unsigned(count)); }

Term initial_call(Process &process, Heap &heap) {
    return heap.tuple(Atom::from_index(process.initial_call.module),
                      Atom::from_index(process.initial_call.function), Term::small(process.initial_arity));
}

Term current_location(Process &process, Heap &heap) {
    const Term frames = current_stack_trace(heap, process, 1);
    if (frames.is_cons()) return frames.head();
    // With an empty stack it is either hibernating or about to start.
    if (process.stop == Stop::waiting)
        return heap.tuple("erlang"_atom, "hibernate"_atom, Term::small(3), Term::nil());
    const Tuple call(initial_call(process, heap));
    return heap.tuple(call[0], call[1], call[2], Term::nil());
}

Term current_function(Process &process, Heap &heap) {
    const Tuple frame(current_location(process, heap));
    return heap.tuple(frame[0], frame[1], frame[2]);
}

std::string backtrace_text(const Process &process, Heap &heap) {
    std::string text;
    if (process.tuning().is_sensitive) return text;
    for (Term rest = current_stack_trace(heap, process, kMaxBacktraceDepth); rest.is_cons();
         rest = rest.tail()) {
        const Tuple frame(rest.head());
        text += text.empty() ? "Program counter: (" : "Return addr (";
        text += print_term(frame[0]) + ":" + print_term(frame[1]) + "/" + print_term(frame[2]) + ")\n";
    }
    return text;
}

Term status(Process &process, Heap & /*heap*/) {
    if (process.is_running()) return "running"_atom;
    if (process.suspensions != 0) return "suspended"_atom;
    if (process.can_run()) return "runnable"_atom;
    const bool awaits_purge =
        process.builtin != nullptr && std::string_view(process.builtin->name) == "pending_purge_lambda";
    return awaits_purge ? "suspended"_atom : "waiting"_atom;
}

Term messages(Process &process, Heap &heap) {
    if (process.tuning().is_sensitive) return Term::nil();
    if (process.is_running() && !process.mailbox.move_all_to(heap)) return Term::none();
    ListBuilder terms(heap);
    for (const Signal *message = process.mailbox.first(); message != nullptr; message = message->next)
        terms.add(message->term);
    return terms.finish();
}

/// The sorted list of what `describe` gives, other than none, for the bonds of one type.
template <class Describe>
Term list_bonds(const Process &process, Heap &heap, Bond::Type type, Describe describe) {
    std::vector<Term> terms;
    process.bonds.for_each([&](const Bond &bond) {
        const Term term = bond.type() == type ? describe(bond) : Term::none();
        if (!term.is_none()) terms.push_back(term);
    });
    heap_sort(terms, [](Term a, Term b) { return compare(a, b) < 0; });
    return heap.make_list(terms);
}

Term links(Process &process, Heap &heap) {
    return list_bonds(process, heap, Bond::Type::link,
                      [](const Bond &link) { return link.is_active ? link.peer : Term::none(); });
}

Term monitors(Process &process, Heap &heap) {
    return list_bonds(process, heap, Bond::Type::reference, [&](const Bond &monitor) -> Term {
        if (!monitor.is_active || monitor.peer == process.pid()) return Term::none();
        if (monitor.wording == nullptr)
            return heap.tuple(monitor.peer.is_port() ? "port"_atom : "process"_atom, monitor.peer);
        const Term wording = monitor.wording->copy_to(heap);
        return wording.is_none() ? wording : heap.tuple(Tuple(wording)[1], Tuple(wording)[2]);
    });
}

Term monitored_by(Process &process, Heap &heap) {
    return list_bonds(process, heap, Bond::Type::watcher, [](const Bond &watcher) { return watcher.peer; });
}

Term suspending(Process &process, Heap &heap) {
    return list_bonds(process, heap, Bond::Type::suspension, [&heap](const Bond &suspension) {
        if (!process_exists(Pid(suspension.peer))) return Term::none();
        return Term(heap.tuple(suspension.peer, Term::small(suspension.count), Term::small(0)));
    });
}

Term accepts_priority_messages(Process &process, Heap & /*heap*/) {
    bool accepts = false;
    process.bonds.for_each([&accepts](const Bond &bond) {
        accepts |=
            (bond.is_active && bond.is_priority) || (bond.alias != AliasMode::none && bond.is_priority_alias);
    });
    return Term::boolean(accepts);
}

Term shared_binaries(Process &process, Heap &heap) {
    ListBuilder binaries(heap);
    list_shared_binaries(heap, process.heap.young_holders(), binaries);
    list_shared_binaries(heap, process.heap.old_holders(), binaries);
    return binaries.finish();
}

Term collector_state(Process &process, Heap &heap) {
    const Term tail = heap.cons(pair(heap, "minor_gcs"_atom, process.heap.minor_collections()), Term::nil());
    return collector_settings(heap, process.tuning(), tail);
}

Term collector_details(Process &process, Heap &heap) {
    const Heap &own = process.heap;
    const std::uint64_t binary_limit = process.tuning().min_binary_words;
    return heap.list(
        {pair(heap, "old_heap_block_size"_atom, own.old_capacity()),
         pair(heap, "heap_block_size"_atom, own.young_capacity()), pair(heap, "mbuf_size"_atom, 0),
         pair(heap, "recent_size"_atom, 0), pair(heap, "stack_size"_atom, process.stack.used().size()),
         pair(heap, "old_heap_size"_atom, own.old_words_used()),
         pair(heap, "heap_size"_atom, own.young_words_used()),
         pair(heap, "bin_vheap_size"_atom, own.shared_bytes() / sizeof(Word)),
         pair(heap, "bin_vheap_block_size"_atom, binary_limit), pair(heap, "bin_old_vheap_size"_atom, 0),
         pair(heap, "bin_old_vheap_block_size"_atom, binary_limit)});
}

Term registered_name(Process &process, Heap & /*heap*/) {
    const Term name = name_of(process.pid());
    return name.is_none() ? Term::nil() : name;
}

Term dictionary_value(const Process &process, Term key) {
    return process.tuning().is_sensitive ? "undefined"_atom : process.dictionary.get(key);
}

struct Item {
    std::string_view name;
    Term (*value)(Process &process, Heap &heap);  ///< Null for a setting of the Tuning.
};

constexpr Item kItems[] = {
    {"async_dist", nullptr},
    {"backtrace",
     [](Process &process, Heap &heap) { return make_binary(heap, backtrace_text(process, heap)); }},
    {"binary", shared_binaries},
    {"catchlevel",
     [](Process &process, Heap &) {
         return Term::small(std::ranges::count_if(process.stack.used(), is_catch_mark));
     }},
    {"current_function", current_function},
    {"current_location", current_location},
    {"current_stacktrace",
     [](Process &process, Heap &heap) { return current_stack_trace(heap, process, backtrace_depth()); }},
    {"dictionary",
     [](Process &process, Heap &heap) {
         return process.tuning().is_sensitive ? Term::nil() : process.dictionary.to_list(heap);
     }},
    {"error_handler", [](Process &process, Heap &) -> Term { return process.error_handler; }},
    {"fullsweep_after", nullptr},
    {"garbage_collection", collector_state},
    {"garbage_collection_info", collector_details},
    {"group_leader", [](Process &process, Heap &) { return process.group_leader; }},
    {"heap_size",
     [](Process &process, Heap &) {
         return Term::small(process.heap.young_capacity() + process.stack.capacity());
     }},
    {"initial_call", initial_call},
    {"label", [](Process &process, Heap &) { return dictionary_value(process, "$process_label"_atom); }},
    {"last_calls",
     [](Process &process, Heap &) {
         return process.tuning().saved_calls == 0 ? Term::boolean(false) : Term::nil();
     }},
    {"links", links},
    {"max_heap_size", nullptr},
    {"memory", [](Process &process, Heap &) { return Term::small(process.memory_bytes()); }},
    {"message_queue_data", nullptr},
    {"message_queue_len", [](Process &process, Heap &) { return Term::small(process.mailbox.size()); }},
    {"messages", messages},
    {"min_bin_vheap_size", nullptr},
    {"min_heap_size", nullptr},
    {"monitored_by", monitored_by},
    {"monitors", monitors},
    {"parent", [](Process &process, Heap &) { return process.parent; }},
    {"priority", [](Process &process, Heap &) -> Term { return name_of_priority(process.inbox.priority); }},
    {"priority_messages", accepts_priority_messages},
    {"reductions", [](Process &process, Heap &heap) { return heap.make_unsigned(reductions_of(process)); }},
    {"registered_name", registered_name},
    {"sequential_trace_token", [](Process &, Heap &) { return Term::nil(); }},
    {"stack_size", [](Process &process, Heap &) { return Term::small(process.stack.used().size()); }},
    {"status", status},
    {"suspending", suspending},
    {"total_heap_size", [](Process &process, Heap &) { return Term::small(process.heap_words()); }},
    {"trace", [](Process &, Heap &) { return Term::small(0); }},
    {"trap_exit", [](Process &process, Heap &) { return Term::boolean(process.traps_exits); }},
};

/// Null if there is none.
const Item *item_named(Term name) {
    static const auto kNames = [] {
        std::array<Term, std::size(kItems)> names{};
        std::ranges::transform(kItems, names.begin(),
                               [](const Item &item) { return Atom::intern(item.name); });
        return names;
    }();
    for (std::size_t index = 0; index < kNames.size(); ++index) {
        if (kNames[index] == name) return &kItems[index];
    }
    return nullptr;
}

bool is_item(Term name) {
    return item_named(name) != nullptr || !value_of_option(name, "dictionary"_atom).is_none();
}

/// {Item, Value}, or none if memory ran out.
Term report_item(Process &process, Heap &heap, Term name) {
    const Item *item = item_named(name);
    const Term value = item == nullptr          ? dictionary_value(process, Tuple(name)[1])
                       : item->value == nullptr ? setting_of(heap, process.tuning(), name)
                                                : item->value(process, heap);
    return value.is_none() ? value : heap.tuple(name, value);
}

Term report(Process &process, Heap &heap, Term wanted) {
    if (wanted == "registered_name"_atom && name_of(process.pid()).is_none()) return Term::nil();
    if (!wanted.is_list()) return report_item(process, heap, wanted);
    ListBuilder items(heap);
    for (; wanted.is_cons(); wanted = wanted.tail()) {
        const Term item = report_item(process, heap, wanted.head());
        if (item.is_none()) return item;
        items.add(item);
    }
    return items.finish();
}

Term report_usual_items(Process &process, Heap &heap, Term /*argument*/) {
    const Term usual = heap.list(
        {"registered_name"_atom, "current_function"_atom, "initial_call"_atom, "status"_atom,
         "message_queue_len"_atom, "links"_atom, "dictionary"_atom, "trap_exit"_atom, "error_handler"_atom,
         "priority"_atom, "group_leader"_atom, "total_heap_size"_atom, "heap_size"_atom, "stack_size"_atom,
         "reductions"_atom, "garbage_collection"_atom, "suspending"_atom});
    if (usual.is_none()) return usual;
    return report(process, heap, name_of(process.pid()).is_none() ? usual.tail() : usual);
}

Result process_info(Process &process, Pid pid, Term wanted) {
    if (!is_item(wanted) && !read_options(wanted, is_item)) return badarg();
    return ask(process, pid, report, wanted, "undefined"_atom);
}

Result usual_process_info(Process &process, Pid pid) {
    return ask(process, pid, report_usual_items, Term::nil(), "undefined"_atom);
}

Term display_backtrace(Process &process, Heap &heap, Term /*argument*/) {
    (void)host().print(kStandardError, backtrace_text(process, heap));
    return Term::boolean(true);
}

Result process_display(Process &process, Term pid, Term type) {
    if (type != "backtrace"_atom) return "badopt"_atom;
    return pid.is_local_pid() ? ask(process, Pid(pid), display_backtrace, Term::nil(), "badarg"_atom)
                              : "badarg"_atom;
}

}  // namespace

BuiltinTable process_info_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<usual_process_info>("erlang", "process_info"),
        bif<process_info>("erlang", "process_info"),
        bif<process_display>("erts_internal", "process_display"),
    };
    return entries;
}

}  // namespace clause
