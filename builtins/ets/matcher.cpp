// The machine that runs compiled match specifications.
#include "builtins/ets/match_spec.hpp"
#include "core/map/map.hpp"
#include "core/term/compare.hpp"

namespace clause::ets {

using Code = MatchOp::Code;

/// The ops that allocate or may raise.
CLAUSE_INLINE Result Matcher::evaluate(const MatchOp &op, std::span<const Word> block) {
    Heap &heap = context_.heap;
    const Term *operands = registers_.data() + op.source;
    switch (op.code) {
        case Code::own:
            if (results_ == Results::borrowed || operands->is_immediate()) return *operands;
            return op.source == 0 && !block.empty() ? clone_block(heap, *operands, block)
                                                    : copy_to_heap(heap, *operands);
        case Code::cons:
            return heap.cons(operands[0], operands[1]);
        case Code::tuple:
            return heap.make_tuple({operands, op.number});
        case Code::map:
            return make_map(heap, {operands, op.number});
        case Code::call:
            return op.function(context_, operands);
        default:
            return operands->is_boolean() ? Result(*operands) : badarg();
    }
}

Term Matcher::run(Term subject, std::span<const Word> block) {
    Term *const registers = registers_.data();
    registers[0] = subject;
    std::size_t next_clause = 0;
    for (std::size_t next = 0; next < ops_.size();) {
        const MatchOp &op = ops_[next++];
        const Term source = registers[op.source];
        Term &target = registers[op.target];
        bool passed = true;
        switch (op.code) {
            case Code::clause:
                next_clause = op.number;
                break;
            case Code::is_tuple:
                passed = Tuple::has_arity(source, op.number);
                break;
            case Code::is_cons:
                passed = source.is_cons();
                break;
            case Code::is_map:
                passed = source.is_map();
                break;
            case Code::is_same:
                passed = exactly_equal(source, registers[op.number]);
                break;
            case Code::map_value:
                target = map_find(Map(source), registers[op.number]);
                passed = !target.is_none();
                break;
            case Code::move:
                target = source;
                break;
            case Code::field:
                target = Term::from_word(source.address()[op.number]);
                break;
            case Code::finish:
                return source;
            case Code::and_also:
            case Code::or_else:
                if (source == Term::boolean(op.code == Code::and_also)) break;
                next = op.number;
                [[fallthrough]];
            default: {
                const Result result = evaluate(op, block);
                target = result.value();
                if (!result.failed()) [[likely]]
                    break;
                if (target.is_none()) {
                    ran_out_of_memory_ = true;
                    return target;
                }
                target = "EXIT"_atom;
                passed = !op.in_guard;
            }
        }
        if (!passed) next = next_clause;
    }
    return Term::none();
}

}  // namespace clause::ets
