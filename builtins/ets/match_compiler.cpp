// Compiles a match specification. Patterns and expressions are taken apart on explicit stacks.
#include <algorithm>
#include <map>
#include <string_view>

#include "builtins/ets/match_functions.hpp"
#include "builtins/ets/match_spec.hpp"
#include "builtins/ets/trace_forms.hpp"
#include "core/interpreter/machine.hpp"
#include "core/map/map.hpp"
#include "core/memory/scratch_array.hpp"
#include "core/support/text.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/print.hpp"

namespace clause::ets {
namespace {

using Code = MatchOp::Code;

/// Orders variables by their numbers.
struct VariableOrder {
    bool operator()(Atom a, Atom b) const {
        return std::pair(a.text().size(), a.text()) < std::pair(b.text().size(), b.text());
    }
};

class Compiler {
  public:
    Compiler(Dialect dialect, std::string &error) : dialect_(dialect), error_(error) {
        // Most specifications are small and run on one object, so regrowing these would be much of their
        // cost.
        constexpr std::size_t kUsualSize = 24;
        program.ops.reserve(kUsualSize);
        program.registers.reserve(kUsualSize);
    }

    /// These give false after setting the error.
    bool compile(Term clauses) {
        if (!clauses.is_cons()) return fail("Match programs are not in a list.");
        if (list_length(clauses) < 0) return fail("Match programs are not in a proper list.");
        allocate(1);
        if (dialect_ == Dialect::trace) {
            for (const bool outcome : {true, false, false}) constant(Term::boolean(outcome));
        }
        for (; clauses.is_cons(); clauses = clauses.tail()) {
            if (!Tuple::has_arity(clauses.head(), 3))
                return fail("Match program part is not a tuple of arity 3.");
            if (!compile_clause(Tuple(clauses.head()))) return false;
        }
        return true;
    }

    MatchProgram program;

  private:
    /// In a specification for tracing, the first of the registers that its result is made of.
    static constexpr Register kOutcome = 1;

    /// Part of an expression that is to be compiled, or, if `expression` is none, an op that is to follow it.
    struct Task {
        Term expression;
        Register target;
        bool escapes;  ///< Its value becomes part of the result.
        MatchOp op;
    };

    bool compile_clause(Tuple clause) {
        const std::size_t start = program.ops.size();
        emit({Code::clause});
        variables_.clear();
        if (!compile_head(clause[0])) return false;

        in_guard_ = true;
        Term guards = clause[1];
        for (; guards.is_cons(); guards = guards.tail()) {
            const Register value = allocate(1);
            if (!compile_expression(guards.head(), value, false)) return false;
            emit({Code::is_same, 0, value, constant("true"_atom)});
        }
        if (!guards.is_nil()) return fail("Match expression is not a list.");

        in_guard_ = false;
        Term body = clause[2];
        if (!body.is_cons() && dialect_ == Dialect::table)
            return fail("Body clause does not return anything.");
        Register value = 0;
        for (; body.is_cons(); body = body.tail()) {
            value = allocate(1);
            if (!compile_expression(body.head(), value, body.tail().is_nil())) return false;
        }
        if (!body.is_nil()) return fail("Match expression is not a list.");
        if (dialect_ == Dialect::trace) {
            value = allocate(1);
            emit({Code::tuple, value, kOutcome, TraceForm::kOutcomes});
        }
        emit({Code::finish, 0, value});
        program.ops[start].number = program.ops.size();
        return true;
    }

    bool compile_head(Term head) {
        struct Part {
            Term pattern;
            MatchOp fetch;  ///< Gets the term to match from its container; the whole needs none.
        };
        WorkStack<Part> parts;
        parts.push({head, {Code::move}});
        while (!parts.empty()) {
            auto [pattern, fetch] = parts.pop();
            if (pattern == "_"_atom && fetch.code != Code::map_value) continue;
            if (fetch.code != Code::move) {
                fetch.target = allocate(1);
                emit(fetch);
            }
            const Register value = fetch.target;
            if (pattern.is_tuple()) {
                const Tuple tuple(pattern);
                emit({Code::is_tuple, 0, value, std::uint32_t(tuple.arity())});
                for (std::uint32_t word = tuple.arity(); word != 0; --word) {
                    parts.push({tuple[word - 1], {Code::field, 0, value, word}});
                }
            } else if (pattern.is_cons()) {
                emit({Code::is_cons, 0, value});
                parts.push({pattern.tail(), {Code::field, 0, value, 1}});
                parts.push({pattern.head(), {Code::field, 0, value, 0}});
            } else if (pattern.is_map()) {
                emit({Code::is_map, 0, value});
                for (MapCursor cursor{Map(pattern)}; cursor.next();) {
                    if (is_match_variable(cursor.key())) return fail("Variable found in map key.");
                    if (cursor.key() == "_"_atom) return fail("Underscore found in map key.");
                    parts.push({cursor.value(), {Code::map_value, 0, value, constant(cursor.key())}});
                }
            } else if (is_match_variable(pattern)) {
                const auto [variable, is_new] = variables_.emplace(Atom(pattern), value);
                if (!is_new) emit({Code::is_same, 0, value, variable->second});
            } else if (pattern != "_"_atom) {
                emit({Code::is_same, 0, value, constant(pattern)});
            }
        }
        return true;
    }

    /// `target` is a register that nothing else sets.
    bool compile_expression(Term expression, Register target, bool escapes) {
        defer(expression, target, escapes);
        while (!tasks_.empty()) {
            const Task task = tasks_.pop();
            if (task.expression.is_none()) {
                emit_deferred(task.op);
            } else if (!expand(task.expression, task.target, task.escapes)) {
                return false;
            }
        }
        return true;
    }

    /// What is deferred is compiled in reverse, so an op is deferred before its operands.
    bool expand(Term expression, Register target, bool escapes) {
        if (expression.is_tuple()) return expand_tuple(Tuple(expression), target, escapes);
        if (expression.is_cons()) {
            defer_with_operands({Code::cons, target}, {expression.cell(), 2}, escapes);
        } else if (expression.is_map()) {
            std::vector<Term> pairs;
            for (MapCursor cursor{Map(expression)}; cursor.next();) {
                pairs.insert(pairs.end(), {cursor.key(), cursor.value()});
            }
            defer_with_operands({Code::map, target}, pairs, escapes);
        } else if (is_match_variable(expression)) {
            const auto variable = variables_.find(Atom(expression));
            if (variable == variables_.end()) return fail("Variable " + text_of(expression) + " is unbound.");
            emit_copy(target, variable->second, escapes);
        } else if (expression == "$_"_atom) {
            emit_copy(target, 0, escapes);
        } else if (expression == "$$"_atom) {
            emit_variable_list(target, escapes);
        } else {
            set_constant(target, expression, escapes);
        }
        return true;
    }

    bool expand_tuple(Tuple form, Register target, bool escapes) {
        if (form.arity() == 1 && form[0].is_tuple()) {
            defer_with_operands({Code::tuple, target}, Tuple(form[0]).elements(), escapes);
            return true;
        }
        if (form.arity() == 0 || !form[0].is_atom()) {
            return fail(print_term(form) +
                        " is neither a function call, nor a tuple (tuples are written {{ ... }}).");
        }
        const Atom name(form[0]);
        const std::span<const Term> arguments = form.elements().subspan(1);
        if (name == "const"_atom) {
            if (arguments.size() != 1) return fail_form(form, "with more than one argument");
            set_constant(target, arguments[0], escapes);
            return true;
        }
        if (escapes) defer({Code::own, target, target});
        const bool is_strict = name == "and"_atom || name == "or"_atom;
        if (!is_strict && name != "andalso"_atom && name != "orelse"_atom) return expand_call(form, target);
        if (arguments.empty()) return fail_form(form, "without arguments");
        if (is_strict) {
            expand_strict(name, arguments, target);
        } else {
            expand_lazy(name == "andalso"_atom ? Code::and_also : Code::or_else, arguments, target);
        }
        return true;
    }

    bool expand_call(Tuple form, Register target) {
        const Atom name(form[0]);
        const std::span<const Term> arguments = form.elements().subspan(1);
        if (const BuiltinFunction function = find_match_function(name, arguments.size())) {
            defer_with_operands({.code = Code::call, .target = target, .function = function}, arguments,
                                false);
            return true;
        }
        if (name == "self"_atom) return fail_form(form, "with arguments");
        if (const TraceForm *trace_form = find_trace_form(name))
            return expand_trace(*trace_form, form, target);
        return fail_function(form, "does_not_exist");
    }

    bool expand_trace(const TraceForm &known, Tuple form, Register target) {
        const std::span<const Term> arguments = form.elements().subspan(1);
        const bool has_arity = arguments.size() >= known.least_arity && arguments.size() <= known.most_arity;
        const bool is_allowed = dialect_ == Dialect::trace && (known.is_allowed_in_guard || !in_guard_);
        if (known.name.ends_with("_tcw") && !(has_arity && is_allowed))
            return fail_function(form, has_arity ? "cannot be called in this context" : "does_not_exist");
        if (!is_allowed) {
            return fail(
                "Special form '" + text_of(form[0]) +
                (dialect_ == Dialect::trace ? "' called in guard context." : "' used in wrong dialect."));
        }
        if (!has_arity)
            return fail_form(form,
                             known.most_arity == 0 ? "with arguments" : "with wrong number of arguments");

        std::vector<Term> operands(arguments.begin(), arguments.end());
        operands.resize(known.most_arity, "undefined"_atom);
        if (known.sets != TraceForm::kOutcomes) {
            // Its first operand is in the next register to be allocated.
            const Register value = operands.empty() ? target : program.registers.size();
            defer({Code::own, kOutcome + known.sets, value});
        }
        defer_with_operands({.code = Code::call, .target = target, .function = known.function}, operands,
                            false);
        return true;
    }

    /// 'and' and 'or' take any number of arguments, which are folded into the operator's neutral value.
    void expand_strict(Atom name, std::span<const Term> arguments, Register target) {
        const BuiltinFunction function = find_match_function(name, 2);
        for (std::size_t index = arguments.size(); index-- != 0;) {
            const Register operands = allocate(2);
            defer({.code = Code::call, .target = target, .source = operands, .function = function});
            defer(arguments[index], operands + 1, false);
            target = operands;
        }
        program.registers[target] = Term::boolean(name == "and"_atom);
    }

    /// The last argument of andalso and orelse may be anything.
    void expand_lazy(Code branch, std::span<const Term> arguments, Register target) {
        for (std::size_t index = arguments.size(); index-- != 0;) {
            const Register value = allocate(1);
            defer({index + 1 == arguments.size() ? Code::move : branch, target, value});
            defer(arguments[index], value, false);
        }
    }

    /// A branch jumps past the next other op that has its target.
    void emit_deferred(MatchOp op) {
        emit(op);
        if (op.code == Code::and_also || op.code == Code::or_else) {
            open_branches_.push(program.ops.size() - 1);
            return;
        }
        while (!open_branches_.empty() && program.ops[open_branches_.top()].target == op.target) {
            program.ops[open_branches_.pop()].number = program.ops.size();
        }
    }

    void emit_variable_list(Register target, bool escapes) {
        for (const auto &[name, value] : variables_) {
            const Register cell = allocate(2);
            emit_copy(cell, value, escapes);
            defer({Code::cons, target, cell});
            target = cell + 1;
        }
        program.registers[target] = Term::nil();
    }

    void defer(Term expression, Register target, bool escapes) {
        tasks_.push({expression, target, escapes, {}});
    }
    void defer(MatchOp op) { tasks_.push({Term::none(), 0, false, op}); }
    void defer_with_operands(MatchOp op, std::span<const Term> operands, bool escapes) {
        op.source = operands.empty() ? 0 : allocate(operands.size());
        op.number = operands.size();
        defer(op);
        for (std::size_t index = operands.size(); index-- != 0;)
            defer(operands[index], op.source + index, escapes);
    }

    void emit(MatchOp op) {
        op.in_guard = in_guard_;
        program.ops.push_back(op);
    }
    void emit_copy(Register target, Register source, bool escapes) {
        emit({escapes ? Code::own : Code::move, target, source});
    }
    void set_constant(Register target, Term value, bool escapes) {
        if (escapes && value.is_pointer()) {
            emit_copy(target, constant(value), true);
        } else {
            program.registers[target] = value;
        }
    }

    Register allocate(std::size_t count) {
        program.registers.resize(program.registers.size() + count, Term::nil());
        return program.registers.size() - count;
    }
    Register constant(Term value) {
        program.registers.push_back(value);
        return program.registers.size() - 1;
    }

    static std::string text_of(Term atom) { return std::string(Atom(atom).text()); }
    bool fail(std::string message) {
        error_ = std::move(message);
        return false;
    }
    bool fail_function(Tuple form, const char *how) {
        return fail("Function " + print_term(form[0]) + '/' + std::to_string(form.arity() - 1) + ' ' + how +
                    '.');
    }
    bool fail_form(Tuple form, const char *how) {
        return fail("Special form '" + text_of(form[0]) + "' called " + how + " in " + print_term(form) +
                    '.');
    }

    Dialect dialect_;
    std::string &error_;
    std::map<Atom, Register, VariableOrder> variables_;
    WorkStack<Task> tasks_;
    WorkStack<std::size_t> open_branches_;
    bool in_guard_ = false;
};

}  // namespace

bool is_match_variable(Term term) {
    if (!term.is_atom()) return false;
    const std::string_view text = Atom(term).text();
    if (text.size() < 2 || text[0] != '$' || (text[1] == '0' && text.size() > 2)) return false;
    return std::ranges::all_of(text.substr(1), is_digit<char>);
}

Counted<MatchSpec> MatchSpec::compile(Term source, std::string &error, Dialect dialect) {
    StoredTerm stored(source);
    // The compiler's vectors cannot back out, so it first tries whether there is room for them to grow.
    constexpr std::size_t kMostUntriedWords = 1 << 16;
    constexpr std::uint64_t kOpsPerWord = 8;
    if (stored.words() > kMostUntriedWords && !ScratchArray<MatchOp>(kOpsPerWord * stored.words())) return {};
    Compiler compiler(dialect, error);
    if (stored.get().is_none() || !compiler.compile(stored.get())) return {};
    charge_reductions(compiler.program.registers.size() / 2);
    return Counted<MatchSpec>::adopt(new MatchSpec(std::move(stored), std::move(compiler.program)));
}

}  // namespace clause::ets
