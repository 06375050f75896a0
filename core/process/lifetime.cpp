#include "core/process/lifetime.hpp"

#include <algorithm>

#include "core/host/host.hpp"
#include "core/memory/copy.hpp"
#include "core/process/monitors.hpp"
#include "core/process/process_table.hpp"
#include "core/process/signals.hpp"
#include "core/scheduler/run_queue.hpp"
#include "core/scheduler/scheduler.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/print.hpp"

namespace clause {
namespace {

/// A process has a bit for each of the first seven to be used. The rest share a bit, so a hook must put up
/// with a process that did not ask for it.
Atomic<ExitHook> exit_hooks[64];

std::uint8_t bit_of(const Atomic<ExitHook> &slot) {
    return 1 << std::min<std::ptrdiff_t>(&slot - exit_hooks, 8 * sizeof(Inbox::exit_hooks) - 1);
}

std::uint8_t bit_of(ExitHook hook) {
    for (Atomic<ExitHook> &slot : exit_hooks) {
        ExitHook found = slot.load();
        if ((found == nullptr && slot.compare_exchange(found, hook)) || found == hook) return bit_of(slot);
    }
    panic("too many exit hooks");
}

void run_exit_hooks(Process &process) {
    unsigned wanted = 0;
    {
        const Lock lock(ProcessTable::lock_of(process.pid()));
        process.inbox.is_closed = true;
        wanted = process.inbox.exit_hooks;
    }
    if (wanted == 0) return;
    for (const Atomic<ExitHook> &slot : exit_hooks) {
        const ExitHook hook = slot.load();
        if (hook == nullptr) break;
        if ((wanted & bit_of(slot)) != 0) hook(process.pid());
    }
}

void end_bond(const Process &process, const Bond &bond) {
    switch (bond.type()) {
        case Bond::Type::link:
            if (bond.is_active) send_link_exit(process.pid(), bond.peer, process.fate());
            return;
        case Bond::Type::watcher:
            return send_down(process.pid(), bond.peer, bond.reference(), process.fate());
        case Bond::Type::reference:
            if (bond.is_active) send_demonitor(process.pid(), bond.peer, bond.reference());
            delete bond.wording;
            return;
        case Bond::Type::suspension:
            return resume(Pid(bond.peer));
    }
}

/// As in OTP, links hear before monitors.
void end_bonds(const Process &process) {
    WorkStack<const Bond *> bonds;
    process.bonds.for_each([&bonds](const Bond &bond) { bonds.push(&bond); });
    const std::span all(bonds.data(), bonds.size());
    std::ranges::sort(all, {}, [](const Bond *bond) { return std::rotr(bond->key, Bond::kTypeBits); });
    for (const Bond *bond : all) end_bond(process, *bond);
}

}  // namespace

bool call_at_exit(Pid pid, ExitHook hook) {
    const std::uint8_t bit = bit_of(hook);
    const Lock lock(ProcessTable::lock_of(pid));
    Process *process = ProcessTable::find(pid);
    if (process == nullptr || process->inbox.is_closed) return false;
    process->inbox.exit_hooks |= bit;
    return true;
}

Process *create_process(Term parent, Term group_leader, Atom module, Atom function, Term arguments) {
    auto *process = new Process(parent, group_leader);
    process->inbox.is_claimed = true;
    const Term copy = copy_to_heap(process->heap, arguments);
    if (group_leader.is_pointer()) process->group_leader = copy_to_heap(process->heap, group_leader);
    if (copy.is_none() || process->group_leader.is_none() || !ProcessTable::add(*process)) {
        delete process;
        return nullptr;
    }
    process->begin(module, function, copy);
    process->initial_call = {std::uint32_t(module.index()), std::uint32_t(function.index())};
    process->initial_arity = list_length(arguments);
    return process;
}

Term spawn_system_process(Atom module, Atom function, Term arguments) {
    Process *process = create_process("undefined"_atom, Pid::from_number(0), module, function, arguments);
    if (process == nullptr) return Term::none();
    const Pid pid = process->pid();
    process->is_system = true;
    release(*process);
    return pid;
}

void terminate(Process &process) {
    if (process.is_system) {
        (void)host().print(kStandardError, "System process " + print_term(process.pid()) +
                                               " terminated: " + print_term(process.fate()) + "\n");
        halt(1);
    }
    process.timeout.reset();
    run_exit_hooks(process);
    ProcessTable::remove(process);
    process.handle_signals();
    if (!process.bonds.empty()) end_bonds(process);
    process.is_dead = true;
}

}  // namespace clause
