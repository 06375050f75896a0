// Runs ops. Natively each op tail-calls the next, which gives every one its own indirect branch. In wasm
// an indirect call checks bounds and signature, so there one function switches over them all.

#include "core/interpreter/op_list.hpp"

namespace clause {
namespace ops {
namespace {

template <class T>
constinit const T kOnly{header_of<T>()};

constinit const Return kPlainReturn{header_of<Return>(), 0};

#ifdef __wasm__

template <std::size_t kOpcode>
CLAUSE_INLINE const Op *run_op(const Op *pc, Registers &r) {
    if constexpr (kOpcode < AllOps::kSize) return static_cast<const AllOps::At<kOpcode> *>(pc)->run(r);
    __builtin_unreachable();
}

// clang-format off
#define CLAUSE_CASE(n) case (n): pc = run_op<(n)>(pc, r); break;
#define CLAUSE_4_CASES(n) CLAUSE_CASE(n) CLAUSE_CASE((n) + 1) CLAUSE_CASE((n) + 2) CLAUSE_CASE((n) + 3)
#define CLAUSE_16_CASES(n) CLAUSE_4_CASES(n) CLAUSE_4_CASES((n) + 4) CLAUSE_4_CASES((n) + 8) CLAUSE_4_CASES((n) + 12)
#define CLAUSE_64_CASES(n) CLAUSE_16_CASES(n) CLAUSE_16_CASES((n) + 16) CLAUSE_16_CASES((n) + 32) CLAUSE_16_CASES((n) + 48)
// clang-format on

void run(const Op *pc, Context &context) {
    static_assert(AllOps::index_of<Leave>() == 0 && AllOps::kSize <= 257);
    Registers r{context.stack.top, nullptr, context};
    for (;;) {
        switch (pc->opcode) {
            case 0:
                return;
                CLAUSE_64_CASES(1)
                CLAUSE_64_CASES(65)
                CLAUSE_64_CASES(129) CLAUSE_64_CASES(193) default : __builtin_unreachable();
        }
    }
}

#else

// Sanitizers cannot follow a convention that saves no registers.
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define CLAUSE_HANDLER
#else
#define CLAUSE_HANDLER __attribute__((preserve_none))
#endif

using Handler = CLAUSE_HANDLER void (*)(const Op *pc, Term *stack, Machine *machine, Context &context);

template <class List>
struct Handlers;

template <class T>
CLAUSE_HANDLER void handle(const Op *pc, Term *stack, Machine *machine, Context &context);

template <class... Types>
struct Handlers<OpList<Types...>> {
    static constexpr Handler kByOpcode[] = {handle<Types>...};
};

template <class T>
CLAUSE_HANDLER void handle(const Op *pc, Term *stack, Machine *machine, Context &context) {
    if constexpr (!std::is_same_v<T, Leave>) {
        Registers r{stack, machine, context};
        pc = static_cast<const T *>(pc)->run(r);
        [[clang::musttail]] return Handlers<AllOps>::kByOpcode[pc->opcode](pc, r.stack, machine, context);
    }
}

void run(const Op *pc, Context &context) {
    Handlers<AllOps>::kByOpcode[pc->opcode](pc, context.stack.top, &machine, context);
}

#endif

}  // namespace

const Op *fail_fun_call(Context &context, unsigned arity, const Op *site) {
    return Transfer::fail(context, helpers::bad_fun_call(context, machine.x[arity], {machine.x, arity}),
                          {site, nullptr, nullptr});
}

}  // namespace ops

constinit const Op *const system_ops::kLeave = &ops::kOnly<ops::Leave>;
constinit const Op *const system_ops::kStart = &ops::kOnly<ops::SystemOp<Transfer::start>>;
constinit const Op *const system_ops::kExit = &ops::kOnly<ops::SystemOp<ops::exit_normally>>;
constinit const Op *const system_ops::kContinue = &ops::kOnly<ops::SystemOp<Transfer::continue_builtin>>;
constinit const Op *const system_ops::kReturn = &ops::kPlainReturn;

const Op *fail_operator(Context &context, Result failure, const Op *site, const BuiltinEntry *blamed,
                        Term left, Term right) {
    const Term operands[] = {left, right};
    return Transfer::fail(context, failure, {site, blamed, operands});
}

Stop execute(Context &context, std::int32_t reductions) {
    ops::run(Transfer::begin_slice(context, reductions), context);
    return Transfer::end_slice();
}

}  // namespace clause
