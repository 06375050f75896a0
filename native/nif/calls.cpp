// Calling a NIF: on its process's scheduler, again after enif_schedule_nif, or on a dirty thread.
#include "core/boot/emulator_flags.hpp"
#include "core/builtin/builtin.hpp"
#include "core/memory/copy.hpp"
#include "core/process/process.hpp"
#include "core/scheduler/crew.hpp"
#include "core/scheduler/worker_pool.hpp"
#include "native/nif/library.hpp"

namespace clause {
namespace {

bool are_valid_flags(unsigned flags) {
    return flags == 0 || flags == ERL_NIF_DIRTY_JOB_CPU_BOUND || flags == ERL_NIF_DIRTY_JOB_IO_BOUND;
}

CLAUSE_INLINE Term invoke(ErlNifEnv &env, NifFunction function, std::span<const Term> arguments) {
    ERL_NIF_TERM converted[kMaxArity];
#pragma clang loop unroll(disable) vectorize(disable)
    for (std::size_t index = 0; index < arguments.size(); ++index) converted[index] = to_c(arguments[index]);
    return from_c(function(&env, int(arguments.size()), converted));
}

Result schedule(Process &process, NativeLibrary &library, const ScheduledCall &call);

CLAUSE_INLINE Result run_here(Process &process, NativeLibrary &library, NifFunction function,
                              std::span<const Term> arguments) {
    ErlNifEnv env{process.heap, &library, process.pid()};
    const Term result = invoke(env, function, arguments);
    if (!env.exception.is_none()) [[unlikely]]
        return process.error(env.exception);
    if (env.next.function != nullptr) [[unlikely]]
        return schedule(process, library, env.next);
    return result;
}

NativeLibrary &library_of(const BuiltinEntry &nif) {
    return static_cast<NativeLibrary &>(*static_cast<const Nif &>(nif).library);
}

Result run_scheduled(Process &process, std::int64_t function, Tuple arguments) {
    return run_here(process, library_of(*process.builtin), reinterpret_cast<NifFunction>(function),
                    arguments.elements());
}

/// It works on copies of its arguments, so its process is free to be collected, inspected or killed. That
/// process and the pool each hold a reference.
struct DirtyCall final : SharedObject, Job {
    DirtyCall(NativeLibrary &owner, const ScheduledCall &scheduled)
        : SharedObject(0), library(&owner), call(scheduled), env(&owner) {}

    void run() override {
        if (!process_exists(Pid(env.caller)) || !library->begin_dirty_call()) return;
        worker_thread_type = call.flags == ERL_NIF_DIRTY_JOB_CPU_BOUND ? ERL_NIF_THR_DIRTY_CPU_SCHEDULER
                                                                       : ERL_NIF_THR_DIRTY_IO_SCHEDULER;
        machine.out_of_memory = false;
        result = invoke(env, call.function, Tuple(call.arguments).elements());
        ran_out_of_memory = machine.out_of_memory;
        library->end_dirty_call();
        is_done.store(true);
    }

    void report() override {
        const Pid process(env.caller);
        release();
        wake(process);
    }

    const Counted<NativeLibrary> library;
    ScheduledCall call;
    OwnEnvironment env;
    Term result = Term::none();
    bool ran_out_of_memory = false;
    Atomic<bool> is_done;
};

struct AwaitedCall final : TrapState {
    explicit AwaitedCall(DirtyCall *started) : call(started) {}
    const Counted<DirtyCall> call;
};

WorkerPool &pool_for(unsigned flags) {
    [[clang::no_destroy]] static WorkerPool for_cpu("dirty cpu", dirty_cpu_thread_count(scheduler_count()));
    [[clang::no_destroy]] static WorkerPool for_io("dirty io", emulator_flags.dirty_io_threads);
    return flags == ERL_NIF_DIRTY_JOB_CPU_BOUND ? for_cpu : for_io;
}

Result await_dirty_call(Process &process) {
    const Counted<DirtyCall> call = process.trap_state<AwaitedCall>().call;
    if (!call->is_done.load()) return park<await_dirty_call>(process);
    if (call->ran_out_of_memory) return out_of_memory();
    const ErlNifEnv &env = call->env;
    if (!env.exception.is_none()) return process.error(copy_to_heap(process.heap, env.exception));
    if (env.next.function == nullptr) return copy_to_heap(process.heap, call->result);
    process.set_trap_state(nullptr);
    return schedule(process, *call->library,
                    {env.next.function, env.next.flags, TRY(copy_to_heap(process.heap, env.next.arguments))});
}

Result schedule(Process &process, NativeLibrary &library, const ScheduledCall &call) {
    if (call.arguments.is_none()) return out_of_memory();
    if (call.flags == 0) {
        end_time_slice();
        return trap<run_scheduled>(process, Term::small(std::intptr_t(call.function)), call.arguments);
    }
    auto *dirty = new DirtyCall(library, call);
    process.set_trap_state(new AwaitedCall(dirty));
    dirty->env.caller = process.pid();
    // Literals are copied too, as dirty threads take no part in their release.
    dirty->call.arguments = copy_to_heap(dirty->env.heap, call.arguments, Literals::copy);
    if (!dirty->call.arguments.is_none() && pool_for(call.flags).submit(*dirty))
        return park<await_dirty_call>(process);
    dirty->release();
    return system_limit();
}

template <unsigned kFlags>
Result call_nif(Context &context, const Term *arguments) {
    auto &process = static_cast<Process &>(context);
    const Nif &nif = called_nif(process);
    const auto function = reinterpret_cast<NifFunction>(nif.implementation);
    if (kFlags == 0) return run_here(process, library_of(nif), function, {arguments, nif.arity});
    return schedule(process, library_of(nif),
                    {function, kFlags, process.heap.make_tuple({arguments, nif.arity})});
}

}  // namespace

BuiltinFunction nif_caller(unsigned flags) {
    constexpr BuiltinFunction kCallers[] = {call_nif<0>, call_nif<ERL_NIF_DIRTY_JOB_CPU_BOUND>,
                                            call_nif<ERL_NIF_DIRTY_JOB_IO_BOUND>};
    return are_valid_flags(flags) ? kCallers[flags] : nullptr;
}

extern "C" {

ERL_NIF_TERM enif_schedule_nif(ErlNifEnv *env, const char *name, int flags, NifFunction function, int count,
                               const ERL_NIF_TERM *arguments) {
    if (std::strlen(name) > Atom::kMaxCharacters || !are_valid_flags(flags) || unsigned(count) > kMaxArity)
        return enif_make_badarg(env);
    env->next = {function, unsigned(flags), from_c(enif_make_tuple_from_array(env, arguments, count))};
    return kNoValue;
}

int enif_consume_timeslice(ErlNifEnv * /*env*/, int percent) { return int(consume_time_slice(percent)); }

ERL_NIF_TERM enif_raise_exception(ErlNifEnv *env, ERL_NIF_TERM reason) {
    env->exception = from_c(reason);
    return kNoValue;
}

ERL_NIF_TERM enif_make_badarg(ErlNifEnv *env) { return enif_raise_exception(env, to_c("badarg"_atom)); }

int enif_has_pending_exception(ErlNifEnv *env, ERL_NIF_TERM *reason) {
    return reason != nullptr ? found(env->exception, reason) : int(!env->exception.is_none());
}

int enif_is_exception(ErlNifEnv *env, ERL_NIF_TERM term) {
    return int(term == kNoValue && !env->exception.is_none());
}

}  // extern "C"

}  // namespace clause
