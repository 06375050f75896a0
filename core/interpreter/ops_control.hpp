// Ops for frames, calls, returns, helpers and receives.
#pragma once

#include "core/builtin/registry.hpp"
#include "core/interpreter/compiled_entry.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/interpreter/helpers.hpp"
#include "core/interpreter/op.hpp"
#include "core/interpreter/stack_word.hpp"

namespace clause::ops {

struct Goto : Op {
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers & /*r*/) const { return *jump; }
};

struct Allocate : Op {
    std::uint32_t count;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        // One word more is for the return address of the calls that it makes.
        if (std::size_t(r.stack - r.context.stack.limit()) <= count) [[unlikely]] {
            return r.transfer(Transfer::grow_stack, count + 1, this);
        }
        r.stack -= count;
        return after(this);
    }
};

struct Deallocate : Op {
    std::uint32_t count;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        r.stack += count;
        return after(this);
    }
};

struct PushCatch : Op {
    Y slot;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        slot(r) = catch_mark(*jump, CatchKind(variant));
        return after(this);
    }
};

CLAUSE_INLINE const Op *return_to_caller(Registers &r) {
    const Op *caller = return_target(*r.stack++);
    if (r.machine().fuel <= 0) [[unlikely]]
        return r.transfer(Transfer::safepoint, caller, 1U);
    return caller;
}

/// A return or a tail call takes in the deallocation before it: `frame` is that many words.
struct Return : Op {
    std::uint32_t frame;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        r.stack += frame;
        return return_to_caller(r);
    }
};

template <class From>
struct MoveAndReturn : Op {
    From source;
    std::uint16_t frame;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        r.x()[0] = source(r);
        r.stack += frame;
        return return_to_caller(r);
    }
};

template <bool kIsTail>
CLAUSE_INLINE void leave_frame(Registers &r, std::uint32_t frame, const Op *next) {
    if constexpr (kIsTail) {
        r.stack += frame;
    } else {
        *--r.stack = return_address(next);
    }
}

CLAUSE_INLINE const Op *entry_of(const Function *function) {
    return function == nullptr ? nullptr : function->entry.load();
}

CLAUSE_INLINE const Op *enter(Registers &r, Callable &callee, const Function *function) {
    const Op *entry = entry_of(function);
    if (entry == nullptr || r.machine().fuel <= 0) [[unlikely]]
        return r.transfer(Transfer::call, callee);
    --r.machine().fuel;
    return entry;
}

template <bool kIsTail, bool kIsLocal>
struct Call : Op {
    std::uint32_t frame;
    Packed<Callable *> callee;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        leave_frame<kIsTail>(r, frame, after(this));
        Callable &called = **callee;
        return enter(r, called, kIsLocal ? &static_cast<Function &>(called) : called.target);
    }
};

const Op *fail_fun_call(Context &context, unsigned arity, const Op *site);

template <bool kIsTail>
struct CallFun : Op {
    std::uint16_t frame;
    std::uint16_t arity;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const Term term = r.x()[arity];
        if (!term.is_fun() || Fun(term).arity() != arity) [[unlikely]] {
            r.stack += frame;
            return r.transfer(fail_fun_call, unsigned{arity}, this);
        }
        leave_frame<kIsTail>(r, frame, after(this));
        Callable &callee = Fun(term).callable();
        const Op *entry = entry_of(callee.target);
        if (entry == nullptr || r.machine().fuel <= 0) [[unlikely]]
            return r.transfer(Transfer::call, callee);
        Term *next = r.x() + arity;
#pragma clang loop unroll(disable) vectorize(disable)
        for (const Term captured : Fun(term).environment()) *next++ = captured;
        --r.machine().fuel;
        return entry;
    }
};

template <bool kIsTail>
struct CallDynamic : Op {
    std::uint32_t frame;
    Packed<BuiltinFunction> find_callee;
    Packed<const BuiltinEntry *> blamed;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        r.stack += frame;
        const Result callee = (*find_callee)(r.context, r.x());
        if (callee.failed()) [[unlikely]] {
            return r.transfer(Transfer::fail, callee, Origin{this, *blamed, r.x()},
                              kIsTail ? nullptr : after(this));
        }
        leave_frame<kIsTail>(r, 0, after(this));
        return r.transfer(Transfer::call, helpers::pointee<Callable>(callee.value()));
    }
};

/// As a tail call it is the whole of a builtin's function.
template <bool kIsTail>
struct CallBuiltin : Op {
    Packed<const BuiltinEntry *> builtin;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        r.context.stack.top = r.stack;
        r.context.pc = this;
        const Result result = (*builtin)->function(r.context, r.x());
        if (result.failed()) [[unlikely]] {
            return r.transfer(Transfer::fail, result, Origin{kIsTail ? nullptr : this, *builtin, r.x()},
                              kIsTail ? nullptr : after(this));
        }
        r.x()[0] = result.value();
        return kIsTail ? return_to_caller(r) : after(this);
    }
};

/// Followed by its sources.
struct CallHelper : Op {
    Register destination;
    std::uint32_t count;
    Jump jump;
    Packed<BuiltinFunction> helper;
    Packed<const BuiltinEntry *> blamed;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        const auto *sources = after<Source>(this);
        Term *operands = count <= kGatheredOperands ? r.machine().operands
                                                    : reinterpret_cast<Term *>(r.heap().allocate(count));
        for (std::uint32_t index = 0; index < count; ++index) operands[index] = sources[index](r);
        const Result result = (*helper)(r.context, operands);
        if (result.failed()) {
            return jump.distance != 0
                       ? *jump
                       : r.transfer(Transfer::fail, result, Origin{this, *blamed, operands}, nullptr);
        }
        if (variant != 0) destination(r) = result.value();
        return reinterpret_cast<const Op *>(sources + count);
    }
};

struct ReceiveNext : Op {
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        return --r.machine().fuel < 0 ? r.transfer(Transfer::safepoint, *jump, 0U) : *jump;
    }
};

/// Jumps if the list is improper.
struct CountCells : Op {
    Register destination;
    std::uint16_t live;
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        Term &list = r.x()[live];
        Term &count = r.x()[live + 1];
        count = Term::small(count.small_value() + helpers::skip_cells(list));
        if (list.is_cons()) return r.transfer(Transfer::safepoint, this, live + 2U);
        if (!list.is_nil()) return *jump;
        destination(r) = count;
        return after(this);
    }
};

struct WaitForMessage : Op {
    Jump jump;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        return r.transfer(Transfer::stop, Stop::waiting, *jump, 0U);
    }
};

/// The first op of a function where there is a compiler.
struct Enter : Op {
    Packed<Function *> function;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        if (!(*function)->is_compiled() && !warm_entry(**function)) return after(this);
        return r.transfer(run_compiled_entry, **function);
    }
};

/// Stands at each resumable label where there is a compiler.
struct Resume : Op {
    Packed<Function *> function;
    std::uint32_t index;
    CLAUSE_INLINE const Op *run(Registers &r) const {
        if ((*function)->decoded->resume.load() == nullptr && !warm_resume(**function)) return after(this);
        return r.transfer(run_compiled_resume, *this);
    }
};

template <const Op *(*kStep)(Context &)>
struct SystemOp : Op {
    CLAUSE_INLINE const Op *run(Registers &r) const { return r.transfer(kStep); }
};

inline const Op *exit_normally(Context &context) {
    return Transfer::exit(context, Stop::exited, "normal"_atom);
}

/// The dispatcher itself acts on this one.
struct Leave : Op {};

}  // namespace clause::ops
