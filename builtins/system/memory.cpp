// erlang:memory, which OTP writes in Erlang over messages from its allocators; and the memory limit.
#include "builtins/ets/directory.hpp"
#include "builtins/process/options.hpp"
#include "builtins/system/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/code/module.hpp"
#include "core/code/module_table.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/memory/budget.hpp"
#include "core/memory/literal_area.hpp"
#include "core/process/process_table.hpp"
#include "core/scheduler/run_queue.hpp"

namespace clause {
namespace {

/// A process that is running on another thread counts as an empty one.
std::uint64_t process_bytes(const Process &caller) {
    std::uint64_t bytes = caller.memory_bytes();
    for (const Pid pid : ProcessTable::list()) {
        if (Process *process = try_claim(pid).process) {
            bytes += process->memory_bytes();
            release(*process);
        } else if (pid != caller.pid()) {
            bytes += sizeof(Process);
        }
    }
    charge_reductions(ProcessTable::count());
    return bytes;
}

std::uint64_t atom_bytes() {
    std::uint64_t bytes = 0;
    for (std::size_t index = Atom::count(); index-- > 0;)
        bytes += sizeof(AtomEntry) + Atom::from_index(index).text().size() + 1;
    return bytes;
}

std::uint64_t code_bytes() {
    std::uint64_t bytes = 0;
    for (const Module *module : current_modules()) {
        bytes += sizeof(Module) + module->code.size() + module->strings.size() +
                 module->functions.size_bytes() + std::span(module->atoms).size_bytes() +
                 std::span(module->locations).size_bytes();
        if (module->literal_area != nullptr) bytes += module->literal_area->block().size_bytes();
        for (const Function &function : module->functions) {
            if (function.entry.load() != nullptr)
                bytes += sizeof(FunctionCode) + std::span(function.decoded->units).size_bytes();
        }
    }
    return bytes;
}

Term all_memory(Process &process) {
    const std::uint64_t processes = process_bytes(process);
    const std::uint64_t atoms = atom_bytes();
    const std::uint64_t binaries = Blob::total_bytes();
    const std::uint64_t code = code_bytes();
    const std::uint64_t tables = ets::total_table_bytes();
    const std::uint64_t system = atoms + binaries + code + tables;
    const auto pair = [&process](Atom type, std::uint64_t bytes) {
        return process.heap.tuple(type, Term::small(bytes));
    };
    return process.heap.list({pair("total"_atom, processes + system), pair("processes"_atom, processes),
                              pair("processes_used"_atom, processes), pair("system"_atom, system),
                              pair("atom"_atom, atoms), pair("atom_used"_atom, atoms),
                              pair("binary"_atom, binaries), pair("code"_atom, code),
                              pair("ets"_atom, tables)});
}

/// The pair of `figures` for `type`, or none.
Term figure_for(Term figures, Term type) {
    for (; figures.is_cons(); figures = figures.tail()) {
        if (Tuple(figures.head())[0] == type) return figures.head();
    }
    return Term::none();
}

Result memory(Process &process, Term wanted) {
    const Term figures = TRY(all_memory(process));
    if (const Term figure = figure_for(figures, wanted); !figure.is_none()) return Tuple(figure)[1];
    ListBuilder chosen(process.heap);
    const bool is_valid = read_options(wanted, [&](Term type) {
        const Term figure = figure_for(figures, type);
        if (!figure.is_none()) chosen.add(figure);
        return !figure.is_none();
    });
    return is_valid ? chosen.finish() : badarg();
}

/// {InUse, Limit}, as the limit counts bytes.
Term memory_budget(Heap &heap) {
    return heap.tuple(Term::small(std::int64_t(budget::in_use())),
                      Term::small(std::int64_t(budget::limit())));
}

Result fail_allocation(Process &process, std::int64_t count) {
    if (count < 0) return badarg();
    budget::plan_failure(process, count);
    return "ok"_atom;
}

}  // namespace

BuiltinTable memory_builtins() {
    static constexpr BuiltinEntry entries[] = {
        nif<all_memory>("erlang", "memory"),
        nif<memory>("erlang", "memory"),
        bif<memory_budget>("clause", "memory_budget"),
        bif<fail_allocation>("clause", "fail_allocation"),
        bif<budget::cancel_failure>("clause", "cancel_allocation_failure"),
    };
    return entries;
}

}  // namespace clause
