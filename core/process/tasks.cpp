#include "core/process/tasks.hpp"

#include "core/builtin/builtin.hpp"
#include "core/memory/copy.hpp"
#include "core/process/lifetime.hpp"
#include "core/process/signals.hpp"
#include "core/scheduler/run_queue.hpp"

namespace clause {
namespace {

constexpr std::uint64_t kReductionsPerQuestion = 16;

Result answer_on(Heap &heap, Process &target, Question question, Term argument) {
    Heap scratch;
    return copy_to_heap(heap, TRY(question(target, scratch, argument)));
}

void end_visit(Process &process) {
    if (process.is_exiting()) terminate(process);
    release(process);
}

Result give(Term result) { return result; }

// A process that is running on another thread is asked by a task, and answers by one.

struct Reply final : TrapState {
    StoredTerm answer;
    bool has_come = false;
};

/// `answer` is [] if the target was gone, else {Answer}, or {} if there was no memory for that.
void take_reply(Process *asker, Term answer) {
    if (asker == nullptr) return;
    Reply &reply = asker->trap_state<Reply>();
    reply.answer = StoredTerm(answer);
    reply.has_come = true;
    wake(asker->pid());
}

void reply_to_question(Process *target, Term request) {
    const Tuple parts(request);
    Heap scratch;
    Term reply = Term::nil();
    if (target != nullptr) {
        const auto question = reinterpret_cast<Question>(std::uintptr_t(parts[1].small_value()));
        const Term answer = question(*target, scratch, parts[2]);
        reply = answer.is_none() ? scratch.tuple() : scratch.tuple(answer);
    }
    post_task(Pid(parts[0]), take_reply, reply);
}

Result await_reply(Process &asker, Term if_gone) {
    const Reply &reply = asker.trap_state<Reply>();
    if (!reply.has_come) return park<await_reply>(asker, if_gone);
    const Term answer = TRY(reply.answer.copy_to(asker.heap));
    if (answer.is_nil()) return if_gone;
    return Tuple::has_arity(answer, 1) ? Tuple(answer)[0] : out_of_memory();
}

}  // namespace

void post_task(Pid target, Task task, Term argument) {
    if (!deliver(target, Signal::create(SignalKind::task, argument, Term::nil(), std::uintptr_t(task)))) {
        task(nullptr, argument);
    } else if (machine.context != nullptr && static_cast<Process *>(machine.context)->pid() == target) {
        end_time_slice();
    }
}

Result ask(Process &asker, Pid target, Question question, Term argument, Term if_gone) {
    charge_reductions(kReductionsPerQuestion);
    if (target == asker.pid()) {
        asker.handle_signals();
        return question(asker, asker.heap, argument);
    }
    const auto [process, is_busy] = try_claim(target);
    if (is_busy) {
        asker.set_trap_state(new Reply);
        post_task(target, reply_to_question,
                  asker.heap.tuple(asker.pid(), Term::small(std::uintptr_t(question)), argument));
        return await_reply(asker, if_gone);
    }
    if (process == nullptr) return if_gone;
    process->handle_signals();
    const Result result =
        process->is_exiting() ? if_gone : answer_on(asker.heap, *process, question, argument);
    end_visit(*process);
    return result;
}

void expedite(const Process &sender, Term target) {
    if (sender.inbox.priority >= Priority::normal || !target.is_local_pid()) return;
    if (Process *process = try_claim(Pid(target)).process) {
        process->handle_signals();
        end_visit(*process);
    }
}

Result after_own_signals(Process &process, Term result) {
    process.handle_signals();
    return machine.slice_ended ? trap<give>(process, result) : result;
}

}  // namespace clause
