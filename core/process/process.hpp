// A process is touched only by whoever has claimed it, which is nearly always the scheduler that runs it.
// All others name it by its pid and reach it by signals, which arrive in the order that each sender sent
// them. signals.hpp has those for links and monitors, tasks.hpp runs code on behalf of another process.
#pragma once

#include <vector>

#include "core/interpreter/context.hpp"
#include "core/process/bonds.hpp"
#include "core/process/dictionary.hpp"
#include "core/process/mailbox.hpp"
#include "core/scheduler/timer.hpp"

namespace clause {

class SystemServer;

enum class Priority : std::uint8_t { max, high, normal, low };

struct HeapLimit {
    std::uint64_t words = 0;  ///< Zero for no limit.
    bool kills = true;
    bool logs = true;
    bool includes_shared_binaries = false;
};

/// The settings that few processes change.
struct Tuning {
    std::uint64_t min_heap_words = 233;
    std::uint64_t min_binary_words = 46422;
    std::uint64_t fullsweep_after = 65535;
    HeapLimit heap_limit;
    std::uint16_t saved_calls = 0;
    bool has_mail_off_heap = false;
    bool is_sensitive = false;
    bool has_async_dist = false;
};

/// What new processes start with.
const Tuning &default_tuning();
void set_default_tuning(const Tuning &tuning);

/// The part of a process that others touch, under the lock of its pid (process_table.hpp).
struct Inbox {
    Atomic<Signal *> last;  ///< Of a circular list.
    std::uint8_t quiet_signals = 0;
    std::uint8_t exit_hooks = 0;
    Priority priority = Priority::normal;
    bool is_claimed = false;
    bool is_queued = false;
    bool is_notified = false;  ///< There is news since signals were last taken.
    bool is_woken = false;
    bool is_closed = false;  ///< It has begun to exit.
};

class Process final : public Context {
  public:
    struct InitialCall {
        std::uint32_t module;  ///< Atoms, by index.
        std::uint32_t function;
    };

    Process(Term parent_pid, Term leader);
    ~Process();

    Pid pid() const { return pid_; }
    const Tuning &tuning() const { return *tuning_; }
    void set_tuning(const Tuning &tuning);

    /// Whether the caller is this process's own code, rather than someone who has it stopped.
    bool is_running() const;
    /// Whether it would do anything if it were run.
    bool can_run() const {
        if (suspensions != 0) return false;
        if (stop == Stop::waiting) return mailbox.has_news || timeout.has_expired();
        return stop == Stop::preempted;
    }
    bool is_exiting() const { return !fate_.is_none(); }
    /// It runs no further than its next safepoint. `reason` is on its heap; the first one given counts.
    void exit_with(Term reason);
    Term fate() const { return fate_; }

    /// Acts on the signals that have come. It may allocate on the heap.
    void handle_signals() {
        if (inbox.last.load() != nullptr) take_signals();
    }
    std::size_t heap_words() const { return heap.young_capacity() + heap.old_capacity() + stack.capacity(); }
    /// All that it holds, but for shared binaries.
    std::size_t memory_bytes() const;

    void trace_roots(Collector &collector) override;
    bool may_continue_after_collection() override;
    bool may_go_uncollected() override;
    std::int32_t renew_slice() override;

    Inbox inbox;
    Mailbox mailbox;
    Process *next_in_queue = nullptr;
    Timer timeout;
    std::uint64_t reductions = 0;  ///< Without the slice that is running.
    std::uint32_t suspensions = 0;
    Stop stop = Stop::preempted;  ///< Why it last stopped.
    std::uint8_t initial_arity = 0;
    bool traps_exits : 1 = false;
    bool waits_forever : 1 = false;  ///< Its receive has a timeout of `infinity`.
    bool is_system : 1 = false;      ///< The system ends if it does.
    bool is_dead : 1 = false;        ///< Only a run queue still refers to it.
    bool owns_tuning : 1 = false;
    bool has_been_in_loop : 1 = false;  ///< Of a server, so that it is known whether it is the system's.
    SystemServer *server = nullptr;
    Bonds bonds;
    Dictionary dictionary;
    Term group_leader;  ///< A pid; on the heap if it is another node's.
    Term parent;        ///< A pid, or `undefined`.
    InitialCall initial_call{};

  private:
    friend class ProcessTable;

    void take_signals();
    void apply_minimum_heap();

    Pid pid_ = Pid::from_number(0);
    Term fate_ = Term::none();
    const Tuning *tuning_ = &default_tuning();
};

/// Sends a copy of `message`, which may be in any heap or arena. False if there is no such process.
bool send_message(Term from, Pid to, Term message);

/// Ends a park: the one that the process is in, or else its next one.
void wake(Pid pid);

/// Whether it has not begun to exit. Signals on their way to it do not count.
bool process_exists(Pid pid);

/// In the order of their creation.
std::vector<Pid> all_processes();

/// Has `hook` called when the process exits, before its links and monitors learn of it, and only once
/// however often it is asked for. False if it is too late. It may be called for other processes too.
using ExitHook = void (*)(Pid pid);
bool call_at_exit(Pid pid, ExitHook hook);

/// Starts apply(module, function, arguments), with a copy of `arguments`, as a process whose end is the
/// end of the system. The first one is the group leader of them all. None if there is no room for it.
Term spawn_system_process(Atom module, Atom function, Term arguments);

}  // namespace clause
