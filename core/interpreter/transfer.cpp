#include "core/interpreter/transfer.hpp"

#include <algorithm>
#include <utility>

#include "core/builtin/registry.hpp"
#include "core/code/module.hpp"
#include "core/code/module_table.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/interpreter/helpers.hpp"
#include "core/interpreter/machine.hpp"
#include "core/interpreter/stack_word.hpp"
#include "core/interpreter/tiering.hpp"
#include "core/memory/allocator.hpp"

namespace clause {

CLAUSE_THREAD_LOCAL constinit Machine machine{};

struct Trap {
    BuiltinFunction continuation;
    unsigned count;
    Term terms[Context::kMaxTrapTerms];
};

namespace {

/// What the builtin that has just given Result::pending() asked for.
struct Request {
    enum class Kind : std::uint8_t { raise, call, continue_, hibernate };

    Kind kind = Kind::raise;
    Stop stop = Stop::preempted;
    Callable *callee = nullptr;
    Exception exception;
};

CLAUSE_THREAD_LOCAL constinit Request request;
CLAUSE_THREAD_LOCAL constinit Stop slice_end = Stop::preempted;
Atomic<bool> is_under_stress;

class RunningRoots final : public RootSet {
  public:
    RunningRoots(Context &context, unsigned live) : context_(context), live_(live) {}
    void trace_roots(Collector &collector) override {
        collector.trace({machine.x, live_});
        context_.trace_roots(collector);
    }

  private:
    Context &context_;
    unsigned live_;
};

bool push_return_address(Context &context, const Op *pc) {
    if (!context.stack.reserve(1)) return false;
    *--context.stack.top = return_address(pc);
    return true;
}

void restore_fuel() { machine.fuel += std::exchange(machine.deferred_fuel, 0); }

/// Under stress, leaves just enough to pass the check that led here. A deep stack makes each collection
/// dear, so it gets fewer.
void ration_fuel(const Context &context) {
    if (!is_under_stress.load()) return;
    const auto ration = std::min(machine.fuel, std::int32_t(1 + context.stack.used().size() / 64));
    machine.deferred_fuel = machine.fuel - ration;
    machine.fuel = ration;
}

/// The host's builtin waits for the function's body, and then calls it.
const Op *call_absent(Context &context, const Function &function) {
    const Term arguments = context.heap.make_list({machine.x, function.arity});
    if (arguments.is_none()) return Transfer::exit(context, Stop::out_of_memory, Term::nil());
    machine.x[0] = function.module;
    machine.x[1] = function.name;
    machine.x[2] = Term::small(std::int64_t(std::uintptr_t(&function)));
    machine.x[3] = arguments;
    return Transfer::call(context, export_for("clause"_atom, "call_absent"_atom, 4));
}

}  // namespace

void set_collection_stress(bool on) { is_under_stress.store(on); }

Result raise(const Exception &exception) {
    request.kind = Request::Kind::raise;
    request.exception = exception;
    return Result::pending();
}

Result call_instead(Callable &callee) {
    request.kind = Request::Kind::call;
    request.callee = &callee;
    return Result::pending();
}

Context::~Context() {
    delete trap_state_;
    delete trap_;
    if (saved_ != inline_saved_) free_memory(saved_);
}

Result Context::error(Term reason, Term cause) {
    if (reason.is_none()) return clause::out_of_memory();
    return raise({.reason = reason, .blames_builtin = true, .cause = cause});
}

Result Context::tail_call(Atom module, Atom function, std::initializer_list<Term> arguments) {
    std::ranges::copy(arguments, machine.x);
    return call_instead(export_for(module, function, arguments.size()));
}

Result Context::continue_with(BuiltinFunction continuation, std::initializer_list<Term> terms, Stop stop) {
    if (trap_ == nullptr) trap_ = new Trap;
    trap_->continuation = continuation;
    trap_->count = terms.size();
    std::ranges::copy(terms, trap_->terms);
    request.kind = Request::Kind::continue_;
    request.stop = stop;
    return Result::pending();
}

Result Context::hibernate(Atom module, Atom function, Term arguments) {
    std::ranges::copy(std::initializer_list<Term>{module, function, arguments}, machine.x);
    request.kind = Request::Kind::hibernate;
    return Result::pending();
}

void Context::set_trap_state(TrapState *state) { delete std::exchange(trap_state_, state); }

void Context::begin(Atom module, Atom function, Term arguments) {
    saved_[0] = module;
    saved_[1] = function;
    saved_[2] = arguments;
    live = 3;
    pc = system_ops::kStart;
}

void Context::forget_calls() {
    stack.clear();
    live = 0;
    Transfer::end_trap(*this);
}

bool Context::begin(Function &function, std::span<const Term> arguments) {
    if (function.entry.load() == nullptr) prepare(function);
    std::ranges::copy(arguments, machine.x);
    Transfer::save_registers(*this, arguments.size());
    pc = function.entry.load();
    return push_return_address(*this, system_ops::kExit);
}

bool Context::collect(Collection kind, const LiteralArea *condemned) {
    heap.request_collection(kind);
    return Collector::collect(heap, *this, condemned);
}

void Context::trace_roots(Collector &collector) {
    if (live != 0) collector.trace({saved_, live});
    collector.trace(stack.used());
    if (trap_ != nullptr) collector.trace({trap_->terms, trap_->count});
    if (trap_state_ != nullptr) trap_state_->trace_roots(collector);
}

const Op *Transfer::begin_slice(Context &context, std::int32_t reductions) {
    machine.context = &context;
    machine.fuel = reductions;
    machine.deferred_fuel = 0;
    machine.slice_ended = machine.out_of_memory = false;
    for (unsigned index = 0; index < context.live; ++index) machine.x[index] = context.saved_[index];
    context.live = 0;
    ration_fuel(context);
    return context.pc;
}

Stop Transfer::end_slice() {
    machine.context = nullptr;
    return machine.out_of_memory ? Stop::out_of_memory : slice_end;
}

void Transfer::save_registers(Context &context, unsigned live) {
    if (live > context.saved_capacity_) {
        if (context.saved_ != context.inline_saved_) free_memory(context.saved_);
        context.saved_capacity_ = live + 4;
        context.saved_ = static_cast<Term *>(allocate_memory(context.saved_capacity_ * sizeof(Term)));
    }
    for (unsigned index = 0; index < live; ++index) context.saved_[index] = machine.x[index];
    context.live = live;
}

/// False if the process may not run on.
bool Transfer::collect_if_due(Context &context, unsigned live) {
    if (machine.out_of_memory) return false;
    if (context.heap.requested_collection() == Collection::none && !is_under_stress.load()) return true;
    RunningRoots roots(context, live);
    if (!Collector::collect(context.heap, roots) && !context.may_go_uncollected())
        machine.out_of_memory = true;
    if (!machine.out_of_memory && !context.may_continue_after_collection()) machine.slice_ended = true;
    return !machine.out_of_memory;
}

const Op *Transfer::safepoint(Context &context, const Op *pc, unsigned live) {
    const bool is_alive = collect_if_due(context, live);
    context.stack.trim();
    restore_fuel();
    if (is_alive && machine.fuel > 0 && !machine.slice_ended) {
        ration_fuel(context);
        return pc;
    }
    save_registers(context, live);
    context.pc = pc;
    slice_end = Stop::preempted;
    return system_ops::kLeave;
}

bool Transfer::refuel(Context &context, unsigned live) {
    if (machine.slice_ended || !collect_if_due(context, live) || machine.slice_ended) return false;
    restore_fuel();
    if (machine.fuel <= 0) {
        const std::int32_t reductions = context.renew_slice();
        if (reductions <= 0) return false;
        machine.fuel = reductions;
    }
    ration_fuel(context);
    return true;
}

const Op *Transfer::stop(Context &context, Stop reason, const Op *pc, unsigned live) {
    if (collect_if_due(context, live)) context.stack.trim();
    context.heap.note_wait();
    save_registers(context, live);
    context.pc = pc;
    slice_end = reason;
    return system_ops::kLeave;
}

const Op *Transfer::exit(Context &context, Stop stop, Term reason) {
    if (stop == Stop::out_of_memory) machine.out_of_memory = true;
    context.stack.clear();
    context.saved_[0] = reason;
    context.live = 1;
    context.pc = system_ops::kExit;
    slice_end = stop;
    return system_ops::kLeave;
}

const Op *Transfer::grow_stack(Context &context, std::size_t words, const Op *pc) {
    return context.stack.reserve(words) ? pc : exit(context, Stop::out_of_memory, Term::nil());
}

const Op *Transfer::call(Context &context, Callable &callee) {
    Function *function = callee.target;
    if (function == nullptr) return call_error_handler(context, callee);
    if (callee.role == Callable::Role::lambda) {
        std::ranges::copy(Fun(machine.x[callee.arity]).environment(), machine.x + callee.arity);
    }
    if (function->entry.load() == nullptr) {
        if (is_absent(*function)) return call_absent(context, *function);
        prepare(*function);
    }
    const Op *entry = function->entry.load();
    return --machine.fuel < 0 ? safepoint(context, entry, function->arity) : entry;
}

const Op *Transfer::call_error_handler(Context &context, Callable &callee) {
    const bool is_lambda = callee.role == Callable::Role::lambda;
    const Term function = is_lambda ? machine.x[callee.arity] : Term(callee.name);
    const Term arguments = context.heap.make_list({machine.x, callee.arity});
    if (arguments.is_none()) return exit(context, Stop::out_of_memory, Term::nil());

    const bool must_wait = is_lambda && awaits_purge(static_cast<Lambda &>(callee));
    Export &handler = must_wait
                          ? export_for("erts_code_purger"_atom, "pending_purge_lambda"_atom, 3)
                          : export_for(context.error_handler,
                                       is_lambda ? "undefined_lambda"_atom : "undefined_function"_atom, 3);
    if (is_lambda && !must_wait &&
        (handler.target == nullptr || export_for(callee.module, "module_info"_atom, 0).target != nullptr)) {
        return unwind(context, {.reason = context.heap.tuple("badfun"_atom, function)}, {});
    }
    if (handler.target == nullptr)
        return unwind(context, undefined_function(context.heap, callee.module, function, arguments), {});
    machine.x[0] = callee.module;
    machine.x[1] = function;
    machine.x[2] = arguments;
    return call(context, handler);
}

const Op *Transfer::fail(Context &context, Result failure, const Origin &origin, const Op *return_to) {
    if (machine.out_of_memory || failure.value().is_none())
        return exit(context, Stop::out_of_memory, Term::nil());
    if (failure.is_error()) (void)context.error(failure.reason());
    if (request.kind != Request::Kind::continue_) end_trap(context);
    if (request.kind == Request::Kind::raise) return unwind(context, request.exception, origin);

    if (return_to != nullptr && !push_return_address(context, return_to)) {
        return exit(context, Stop::out_of_memory, Term::nil());
    }
    if (request.kind == Request::Kind::call) return call(context, *request.callee);
    if (request.kind == Request::Kind::continue_) return suspend_builtin(context, *origin.builtin);
    context.stack.clear();
    context.heap.request_collection(Collection::compact);
    return stop(context, Stop::waiting, system_ops::kStart, 3);
}

/// The builtin's own arguments stay in the X registers, for the stack trace if a later portion fails.
const Op *Transfer::suspend_builtin(Context &context, const BuiltinEntry &builtin) {
    context.builtin = &builtin;
    --machine.fuel;
    return request.stop == Stop::preempted
               ? safepoint(context, system_ops::kContinue, builtin.arity)
               : stop(context, request.stop, system_ops::kContinue, builtin.arity);
}

const Op *Transfer::continue_builtin(Context &context) {
    const Trap trap = *context.trap_;
    context.pc = system_ops::kContinue;
    const Result result = trap.continuation(context, trap.terms);
    if (result.failed()) return fail(context, result, {nullptr, context.builtin, machine.x});
    end_trap(context);
    machine.x[0] = result.value();
    return system_ops::kReturn;
}

void Transfer::end_trap(Context &context) {
    context.builtin = nullptr;
    context.set_trap_state(nullptr);
    if (context.trap_ != nullptr) context.trap_->count = 0;
}

const Op *Transfer::start(Context &context) {
    if (!push_return_address(context, system_ops::kExit))
        return exit(context, Stop::out_of_memory, Term::nil());
    const Result callee = helpers::apply_function(context, machine.x);
    if (callee.failed()) return fail(context, callee, {});
    return call(context, helpers::pointee<Callable>(callee.value()));
}

const Op *Transfer::unwind(Context &context, const Exception &exception, const Origin &origin) {
    Heap &heap = context.heap;
    const Atom kind = exception.kind;
    const Term reason = exception.reason;
    const auto frames = context.stack.used();
    const auto mark = std::ranges::find_if(frames, is_catch_mark);
    const bool is_try = mark != frames.end() && catch_kind(*mark) == CatchKind::try_;
    const bool needs_trace = is_try || kind == "error"_atom || (kind == "throw"_atom && mark == frames.end());
    const Term trace = needs_trace ? capture_trace(context, exception, origin) : Term::nil();
    const auto with_trace = [&](Term why) { return heap.tuple(why, build_stack_trace(heap, trace)); };

    if (mark == frames.end()) {
        if (kind == "exit"_atom) return exit(context, Stop::exited, reason);
        return exit(context, Stop::crashed,
                    with_trace(kind == "throw"_atom ? heap.tuple("nocatch"_atom, reason) : reason));
    }
    // The handler runs in the frame that holds the mark, which starts after the nearest return address.
    auto frame = mark;
    while (frame != frames.begin() && !is_return_address(frame[-1])) --frame;
    context.stack.top = std::to_address(frame);
    if (is_try) {
        machine.x[0] = kind;
        machine.x[1] = reason;
        machine.x[2] = trace;
    } else if (kind == "throw"_atom) {
        machine.x[0] = reason;
    } else {
        machine.x[0] = heap.tuple("EXIT"_atom, kind == "error"_atom ? with_trace(reason) : reason);
    }
    return catch_handler(*mark);
}

}  // namespace clause
