// A match specification, compiled for a small register machine. Register 0 is the term being matched.
// Constants are the initial values of registers, and a variable is the register that first held its term,
// so neither costs an instruction. The program reads a table's objects where they lie, and copies only
// what becomes part of its result.
#pragma once

#include <string>
#include <vector>

#include "core/interpreter/context.hpp"
#include "core/memory/copy.hpp"
#include "core/memory/counted.hpp"

namespace clause::ets {

using Register = std::uint32_t;

struct MatchOp {
    enum class Code : std::uint8_t {
        clause,  ///< If a test fails, go on at op `number`.
        // Tests of `source`.
        is_tuple,  ///< Of arity `number`.
        is_cons,
        is_map,
        is_same,    ///< As register `number`.
        map_value,  ///< Has the key in register `number`, whose value goes to `target`.
        // These set `target` from the registers that start at `source`.
        move,
        field,  ///< Word `number` of a tuple or list cell.
        own,    ///< A copy on the heap.
        cons,
        tuple,     ///< Of `number` elements.
        map,       ///< Of `number` keys and values.
        call,      ///< The result of `function`.
        and_also,  ///< Unless `source` is true, it is the answer: go on at op `number`.
        or_else,   ///< Likewise, unless it is false.
        finish,    ///< `source` is the result.
    };

    Code code;
    Register target = 0;
    Register source = 0;
    std::uint32_t number = 0;
    bool in_guard = false;  ///< An error fails the clause, whereas in a body it gives 'EXIT'.
    BuiltinFunction function = nullptr;
};

struct MatchProgram {
    std::vector<MatchOp> ops;
    std::vector<Term> registers;
};

enum class Dialect : std::uint8_t {
    table,
    trace,  ///< Its result is made by its actions: see trace_forms.hpp.
};

class MatchSpec final : public ResourceOf<MatchSpec> {
  public:
    /// Null if `source` is not a match specification, and then `error` says why, unless memory ran out.
    static Counted<MatchSpec> compile(Term source, std::string &error, Dialect dialect = Dialect::table);

    /// The list of {Head, Guards, Body}; for reading only.
    Term clauses() const { return source_.get(); }
    const MatchProgram &program() const { return program_; }

  private:
    MatchSpec(StoredTerm source, MatchProgram program)
        : ResourceOf(program.ops.size() * sizeof(MatchOp)),
          source_(std::move(source)),
          program_(std::move(program)) {}

    StoredTerm source_;  ///< Holds the constants.
    MatchProgram program_;
};

/// Runs a match specification. It must not outlive a safepoint.
class Matcher {
  public:
    enum class Results : std::uint8_t {
        owned,     ///< Copied to the heap.
        borrowed,  ///< They may point into the subject and the specification.
    };

    Matcher(Context &context, const MatchSpec &spec, Results results)
        : context_(context),
          ops_(spec.program().ops),
          registers_(spec.program().registers),
          results_(results) {}

    /// None if no clause matches, or if memory ran out. `block`, if any, is the one that holds `subject`.
    Term run(Term subject, std::span<const Word> block = {});
    bool ran_out_of_memory() const { return ran_out_of_memory_; }
    /// Of one run, in the units of WorkBudget.
    std::size_t cost() const { return 8 + 2 * ops_.size(); }

  private:
    Result evaluate(const MatchOp &op, std::span<const Word> block);

    Context &context_;
    std::span<const MatchOp> ops_;
    std::vector<Term> registers_;
    Results results_;
    bool ran_out_of_memory_ = false;
};

/// '$0', '$1' and so on.
bool is_match_variable(Term term);

}  // namespace clause::ets
