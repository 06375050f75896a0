// The modules by name. A name has up to three versions: the current one, which exports are bound to; an
// old one, in which processes may still run; and a pending one, whose on_load function has yet to answer.
//
// Reading takes no lock: nothing here changes, and no version is deleted, while another scheduler is in a
// time slice. So a builtin may use what it has looked up until it returns.
#pragma once

#include <memory>
#include <vector>

#include "core/scheduler/crew.hpp"
#include "core/term/views.hpp"

namespace clause {

class Context;
struct Lambda;
struct Module;

/// These give null if there is no such version.
const Module *current_module(Atom name);
const Module *old_module(Atom name);
const Module *pending_module(Atom name);
bool has_old_code(Atom name);

/// In the order in which their names were first loaded.
std::vector<const Module *> current_modules();

/// As erlang:check_process_code. `context` is stopped, or is the caller of the running builtin.
bool runs_old_code(const Context &context, Atom name);

/// Whether funs of `lambda` are held back until a purge has been decided. A call of one goes to
/// erts_code_purger:pending_purge_lambda/3 rather than to the error handler.
bool awaits_purge(const Lambda &lambda);

/// Every change to the table is made through one of these, which pauses the other schedulers.
class CodeChange {
  public:
    enum class Deletion : std::uint8_t { done, unknown_name, not_purged };

    CodeChange();
    CodeChange(const CodeChange &) = delete;
    CodeChange &operator=(const CodeChange &) = delete;

    /// False if `name` has both a current and an old version.
    static bool has_room_for(Atom name);
    /// Makes `module` current, or pending if it has an on_load function.
    void install(std::unique_ptr<Module> module);
    /// Makes the pending version current.
    void accept_pending(Atom name);
    /// Makes the current version old.
    Deletion delete_current(Atom name);

    /// Holds back the funs of the old or the pending version, so that no process can enter it anew.
    /// False if there is no such version, or another purge is under way.
    bool begin_purge(Atom name, bool of_pending);
    /// Drops that version, or lets it stay. False if no purge of `name` is under way.
    bool end_purge(Atom name, bool drops);
    /// Has `waiter` woken when the purge ends. False if `lambda` awaits none.
    bool wake_after_purge(const Lambda &lambda, Pid waiter);

  private:
    struct State;
    Pause pause_;
    State &state_;
};

}  // namespace clause
