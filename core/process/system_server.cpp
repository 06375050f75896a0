#include "core/process/system_server.hpp"

#include <algorithm>
#include <utility>

#include "core/code/module.hpp"
#include "core/code/module_table.hpp"
#include "core/memory/allocator.hpp"
#include "core/memory/budget.hpp"
#include "core/process/receive.hpp"
#include "core/process/reports.hpp"
#include "core/process/shortage.hpp"
#include "core/process/tasks.hpp"
#include "core/process/vital_processes.hpp"

namespace clause {
namespace {

/// `user` gathers one read from many requests of its driver, so none of them is the one that is too large.
/// It may keep a quarter of the memory, and is looked at when it has a third, garbage included.
constexpr unsigned kShareOfRead = 4;
constexpr unsigned kShareWorthLooking = 3;

/// In OTP's protocols the caller comes first, or after a tag; a call has it in a pair {Pid, Tag}.
Term client_of(Term request) {
    if (!request.is_tuple() || Tuple(request).arity() < 2) return Term::nil();
    const Term first = Tuple(request)[0];
    const Term second = Tuple(request)[1];
    Term client = first.is_local_pid() ? first : second;
    // `user` passes a write on to its driver and does not wait, but the writer does.
    const bool is_write = Tuple::has_arity(second, 4) && (Tuple(second)[0] == "put_chars_sync"_atom ||
                                                          Tuple(second)[0] == "put_ansi_sync"_atom);
    if (is_write) client = Tuple(second)[3];
    const bool is_for_registrar = first == "trans_all_known"_atom && Tuple(request).arity() == 3;
    if (is_for_registrar) client = Tuple(request)[2];
    const bool is_call = is_write || is_for_registrar || first == "$gen_call"_atom || first == "system"_atom;
    if (is_call && Tuple::has_arity(client, 2)) client = Tuple(client)[0];
    return client.is_local_pid() ? client : Term::nil();
}

}  // namespace

bool SystemServer::is_needed(const Process &process) {
    const VitalProcesses vital;
    return vital.is_booting() || vital.contains(process);
}

SystemServer::SystemServer(Process &process)
    : process_(process), reads_input_(name_of(process.pid()) == "user"_atom) {}

void SystemServer::enter_loop(std::size_t loop, const Term *arguments) {
    loop_ = &kServerLoops[loop];
    std::copy_n(arguments, loop_->arity, arguments_);
    must_stop_ = !is_idle() && (is_uncollected_ || (reads_input_ && holds_more_than(kShareWorthLooking)));
    client_ = Term::none();
    idle_heap_bytes_ = heap_bytes();
}

bool SystemServer::may_receive() const {
    if (must_stop_) report_out_of_memory();
    return !must_stop_;
}

void SystemServer::note_request(Term request) {
    client_ = client_of(request);
    std::shift_right(recent_clients_.begin(), recent_clients_.end(), 1);
    recent_clients_[0] = client_;
    // What starts with a reference is an answer, and without it the server would wait for ever.
    can_recover_ = !request.is_tuple() || Tuple(request).arity() == 0 || !Tuple(request)[0].is_reference();
}

std::uint64_t SystemServer::heap_bytes() const {
    return std::uint64_t{process_.heap.young_words_used() + process_.heap.old_words_used()} * sizeof(Word);
}

bool SystemServer::holds_more_than(unsigned share_of_limit) const {
    return heap_bytes() + process_.heap.shared_bytes() > budget::limit() / share_of_limit;
}

bool SystemServer::may_go_uncollected() {
    is_uncollected_ = true;
    return budget::is_modest(heap_bytes() - std::min(heap_bytes(), idle_heap_bytes_));
}

bool SystemServer::recover() {
    const Module *module = current_module(Atom::intern(loop_->module));
    if (module == nullptr || !std::exchange(can_recover_, false)) return false;
    const auto loop = std::ranges::find_if(module->functions,
                                           [&](const Function &function) { return loop_->is(function); });
    if (loop == module->functions.end()) return false;

    process_.forget_calls();
    end_receive_by_timeout(process_);
    const bool has_moved = Collector::evacuate(process_.heap, process_);
    const bool is_overfull = !has_moved || (reads_input_ && holds_more_than(kShareOfRead));
    const bool has_lost_input = reads_input_ && client_ == whereis("user_drv"_atom);
    const bool was_stuck = std::exchange(is_stuck_, !has_moved);
    if (reads_input_ && (is_overfull || has_lost_input)) fail_read();
    if (!is_idle() && !has_lost_input) {
        drop_request();
    } else if (is_stuck_ && !was_stuck && !reads_input_) {
        dismiss_last_client();
    }

    client_ = Term::none();
    idle_heap_bytes_ = heap_bytes();
    is_uncollected_ = !has_moved;
    must_stop_ = false;
    process_.stop = Stop::preempted;
    return process_.begin(*loop, {arguments_, loop_->arity});
}

void SystemServer::drop_request() {
    dismiss_last_client();
    // The logger is sent this report itself, and may fail on it in turn.
    if (std::exchange(has_dropped_, true) && process_.pid() == system_logger()) return;
    log_error(process_.pid(), process_.group_leader,
              "The server ~p has dropped a request that needs more memory than the limit of ~p bytes~n",
              {process_.pid(), Term::small(std::int64_t(budget::limit()))});
}

void SystemServer::dismiss_last_client() {
    const Term client = recent_clients_[0];
    if (client.is_local_pid() && client != process_.pid()) post_task(Pid(client), dismiss, Term::nil());
}

/// A client that is itself a server passes the loss on to its own.
void SystemServer::dismiss(Process *client, Term /*unused*/) {
    if (client == nullptr || client->is_exiting()) return;
    if (client->server != nullptr) {
        client->server->must_stop_ |= !client->server->is_idle();
        client->mailbox.has_news = true;
    } else if (!VitalProcesses().contains(*client)) {
        note_memory_kill(*client);
        client->exit_with("killed"_atom);
    }
}

/// As its driver would report a fault, on which `group` answers the reader and forgets what it has read.
void SystemServer::fail_read() {
    Heap &heap = process_.heap;
    const Term driver = whereis("user_drv"_atom);
    if (driver.is_none()) return;
    Signal &error = *Signal::create_on_heap(heap.tuple(driver, heap.tuple("error"_atom, "enomem"_atom)));
    error.is_priority = true;
    process_.mailbox.add(error);
}

void SystemServer::trace_roots(Collector &collector) { collector.trace({arguments_, loop_->arity}); }

}  // namespace clause
