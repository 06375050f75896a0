// Finds and ends the processes that a request of JavaScript has started. This has to work when they have
// filled the memory. There is one thread, so any process can be read while another runs.
#include <algorithm>

#include "core/builtin/builtin.hpp"
#include "core/process/process_table.hpp"
#include "core/process/tasks.hpp"
#include "wasm_glue/web/bridge.hpp"

namespace clause {
namespace {

/// Those that `root` has spawned or leads, and so on, in the order of their creation.
std::vector<Pid> find_descendants(Pid root) {
    std::vector<Pid> pids = all_processes();
    auto found_end = pids.begin();
    const auto is_found = [&](Term term) {
        return term == root ||
               (term.is_local_pid() &&
                std::ranges::binary_search(pids.begin(), found_end, Pid(term).number(), {}, &Pid::number));
    };
    for (const Pid pid : pids) {
        const Process *process = ProcessTable::find(pid);
        if (pid != root && !process->is_system &&
            (is_found(process->parent) || is_found(process->group_leader)))
            *found_end++ = pid;
    }
    pids.erase(found_end, pids.end());
    return pids;
}

Result descendants(Heap &heap, Pid root) {
    ListBuilder list(heap);
    for (const Pid pid : find_descendants(root)) list.add(pid);
    return list.finish();
}

/// They are gone when it returns, and none has run meanwhile.
Atom kill_descendants(Process &caller, Pid root) {
    for (const Pid pid : find_descendants(root)) (void)kill_at_once(caller, pid);
    return "ok"_atom;
}

}  // namespace

Result kill_at_once(Process &caller, Pid pid) {
    const Question question = [](Process &target, Heap & /*scratch*/, Term /*argument*/) -> Term {
        target.exit_with("killed"_atom);
        return target.inbox.is_queued ? "queued"_atom : "gone"_atom;
    };
    return ask(caller, pid, question, Term::nil(), "gone"_atom);
}

BuiltinTable descendant_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<descendants>("clause_js", "descendants"),
        nif<kill_descendants>("clause_js", "kill_descendants"),
    };
    return kTable;
}

}  // namespace clause
