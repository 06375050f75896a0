#include "core/process/receive.hpp"

#include "core/process/process_table.hpp"
#include "core/process/system_server.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/run_queue.hpp"

namespace clause {
namespace {

constexpr std::int64_t kLongestTimeout = UINT32_MAX;

Process &process_of(Context &context) { return static_cast<Process &>(context); }

void on_timeout(Word pid_number) {
    const Pid pid = Pid::from_number(pid_number);
    const Lock lock(ProcessTable::lock_of(pid));
    if (Process *process = ProcessTable::find(pid)) schedule(*process);
}

void forget_timeout(Process &process) {
    process.timeout.reset();
    process.waits_forever = false;
}

CLAUSE_INLINE bool has_mail_to_see(Process &process) {
    if (!process.mailbox.has_unseen()) {
        process.handle_signals();
        process.mailbox.has_news = false;
        if (!process.mailbox.has_unseen()) return false;
    }
    return !process.is_exiting();
}

[[gnu::noinline]] Term peek_as_server(Process &process, SystemServer &server) {
    const bool has_mail = has_mail_to_see(process);
    if (!server.may_receive() || !has_mail) return Term::none();
    const Term message = process.mailbox.peek(process.heap);
    if (!server.is_idle()) return message;
    server.note_request(process.mailbox.peeked());
    if (message.is_none()) process.mailbox.drop_peeked();
    return message;
}

}  // namespace

Term peek_message(Context &context) {
    Process &process = process_of(context);
    if (process.server != nullptr) [[unlikely]]
        return peek_as_server(process, *process.server);
    return has_mail_to_see(process) ? process.mailbox.peek(process.heap) : Term::none();
}

void enter_server_loop(Context &context, std::size_t loop, const Term *arguments) {
    Process &process = process_of(context);
    if (!process.has_been_in_loop) {
        process.has_been_in_loop = true;
        if (SystemServer::is_needed(process)) process.server = new SystemServer(process);
    }
    if (process.server != nullptr) process.server->enter_loop(loop, arguments);
}

void remove_message(Context &context) {
    process_of(context).mailbox.remove();
    forget_timeout(process_of(context));
}

void skip_message(Context &context) { process_of(context).mailbox.skip(); }

void end_receive_by_timeout(Context &context) {
    process_of(context).mailbox.rewind();
    forget_timeout(process_of(context));
}

Wait wait_with_timeout(Context &context, Term timeout) {
    Process &process = process_of(context);
    if (process.waits_forever || process.is_exiting()) return Wait::wait;
    if (!process.timeout.is_idle()) return process.timeout.has_expired() ? Wait::timed_out : Wait::wait;
    if (timeout == Term::small(0)) return Wait::timed_out;
    if (timeout == "infinity"_atom) {
        process.waits_forever = true;
    } else if (timeout.is_small() && timeout.small_value() > 0 && timeout.small_value() <= kLongestTimeout) {
        process.timeout.start_after(timeout.small_value() * kNanosecondsPerMillisecond, on_timeout,
                                    process.pid().number());
    } else {
        return Wait::bad_timeout;
    }
    return Wait::wait;
}

Term reserve_receive_marker(Context &context) { return process_of(context).mailbox.reserve_marker(); }

void bind_receive_marker(Context &context, Term marker, Term reference) {
    if (marker.is_small() && Reference::matches(reference)) {
        process_of(context).mailbox.bind_marker(marker, Reference(reference).number());
    }
}

void use_receive_marker(Context &context, Term reference) {
    if (Reference::matches(reference)) process_of(context).mailbox.use_marker(Reference(reference).number());
}

void clear_receive_marker(Context &context, Term reference) {
    if (Reference::matches(reference))
        process_of(context).mailbox.clear_marker(Reference(reference).number());
}

Pid self_of(Context &context) { return process_of(context).pid(); }

}  // namespace clause
