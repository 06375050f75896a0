// Queries: select, match and their variants. A query runs in portions, between which the table is unlocked.
// It needs no fixation, because a store's positions stay good whatever others do meanwhile.
#include "builtins/ets/families.hpp"
#include "builtins/ets/key_pattern.hpp"
#include "builtins/ets/match_spec.hpp"
#include "builtins/ets/table_builtin.hpp"
#include "core/builtin/portions.hpp"

namespace clause::ets {
namespace {

enum class Purpose : std::uint8_t { collect, count, erase, replace };

constexpr std::int64_t kNoLimit = Term::kMaxSmall;

/// All that a query carries from one portion to the next.
struct Query {
    Purpose purpose;
    MatchSpec *spec;
    Direction direction = Direction::forward;  ///< Of the results.
    std::int64_t limit = kNoLimit;
    Term position = Term::none();  ///< None before the scan, and after it.
    Term results = Term::nil();    ///< The latest first.
    std::int64_t count = 0;

    bool writes() const { return purpose == Purpose::erase || purpose == Purpose::replace; }
    bool is_limited() const { return limit != kNoLimit; }
    /// A list is built from its end, so a query that wants everything starts from there.
    Direction scan_direction() const {
        if (is_limited() || purpose != Purpose::collect) return direction;
        return direction == Direction::forward ? Direction::backward : Direction::forward;
    }
};

/// One portion of a query.
class Portion final : Visitor {
  public:
    Portion(Process &process, Table &table, Query &query)
        : heap_(process.heap),
          table_(table),
          query_(query),
          keys_(query.spec->clauses(), table.options.key_index, table.options.type),
          matcher_(process, *query.spec,
                   query.purpose == Purpose::collect ? Matcher::Results::owned : Matcher::Results::borrowed) {
    }

    /// False if memory ran out.
    bool run() {
        if (keys_.are_bound()) {
            visit_bound_keys();
        } else {
            const Term position = table_.store().scan(query_.position, query_.scan_direction(), *this);
            query_.position = position.is_none() ? position : copy_to_heap(heap_, position);
            has_memory_ = has_memory_ && query_.position.is_none() == position.is_none();
        }
        apply_changes();
        return has_memory_ && !matcher_.ran_out_of_memory();
    }

  private:
    struct Replacement {
        Object *old;
        Object *fresh;
    };

    void visit_bound_keys() {
        const std::span<const Term> keys = keys_.keys();
        const bool is_forward = query_.scan_direction() == Direction::forward;
        for (std::size_t index = 0; index < keys.size(); ++index) {
            if (Object *chain = table_.store().find(keys[is_forward ? index : keys.size() - 1 - index]))
                visit(*chain);
        }
        query_.position = Term::none();
    }

    bool visit(Object &chain) override {
        const std::int64_t count_before = query_.count;
        for (Object *object = &chain; object != nullptr; object = object->next) {
            const Term result = matcher_.run(object->tuple(), object->block());
            budget_.spend(matcher_.cost());
            if (!result.is_none() && accept(*object, result)) {
                ++query_.count;
                budget_.spend(object->block().size());
            }
        }
        if (query_.count != count_before && erases()) thinned_keys_.push_back(table_.store().key_of(chain));
        return budget_.left() > 0 && query_.count < query_.limit;
    }
    int locate(Term key) const override { return keys_.locate(key); }

    /// Whether the object counts.
    bool accept(Object &object, Term result) {
        if (query_.purpose == Purpose::collect) {
            query_.results = heap_.cons(result, query_.results);
            return true;
        }
        if (query_.purpose == Purpose::replace) {
            Object *fresh = Object::create(Tuple(result));
            if (fresh == nullptr) return has_memory_ = false;
            replacements_.push_back({&object, fresh});
        } else if (!result.is_true()) {
            return false;
        }
        if (erases()) object.mark();
        return true;
    }

    /// In a set, a replacement pushes out the old object by itself.
    bool erases() const {
        return query_.purpose == Purpose::erase || (query_.purpose == Purpose::replace && table_.is_bag());
    }

    void apply_changes() {
        Store &store = table_.store();
        for (const auto [old, fresh] : replacements_) {
            if (table_.is_bag()) {
                store.insert_beside(*old, *fresh);
            } else if (!store.insert(*fresh)) {
                has_memory_ = false;
            }
        }
        for (const Term key : thinned_keys_) store.erase(key, Erase::marked);
        budget_.spend(WorkBudget::kUnitsPerReduction * (replacements_.size() + thinned_keys_.size()));
    }

    Heap &heap_;
    Table &table_;
    Query &query_;
    const KeyPatterns keys_;
    Matcher matcher_;
    WorkBudget budget_;
    std::vector<Replacement> replacements_;
    std::vector<Term> thinned_keys_;  ///< Of the chains that have marked objects.
    bool has_memory_ = true;
};

// ets:repair_continuation/2 knows the shapes of continuations, and where their specification is:
//
//     {Table, Position or -1, Limit, Spec, Surplus, 0}                   a set or bag
//     {Table, LastKey, IsDone, Limit, Spec, Surplus, IsBackward, 0}      an ordered set
//
// The surplus is what the last chain, or the bound keys, gave beyond the limit.

Term make_continuation(Heap &heap, Table &table, const Query &query, Term surplus) {
    const Term reference = share_resource(heap, table);
    const Term spec = share_resource(heap, *query.spec);
    const bool is_done = query.position.is_none();
    const Term position = is_done ? Term::small(-1) : query.position;
    const Term limit = Term::small(query.limit);
    if (!table.is_ordered()) return heap.tuple(reference, position, limit, spec, surplus, Term::small(0));
    const Term is_backward = Term::small(query.direction == Direction::backward ? 1 : 0);
    return heap.tuple(reference, position, Term::boolean(is_done), limit, spec, surplus, is_backward,
                      Term::small(0));
}

/// Nothing if it is no continuation for such a table. The results are the surplus.
std::optional<Query> read_continuation(const Table &table, Term continuation) {
    const bool is_ordered = table.is_ordered();
    if (!Tuple::has_arity(continuation, is_ordered ? 8 : 6)) return std::nullopt;
    const Term position = Tuple(continuation)[1];
    const std::span<const Term> rest = Tuple(continuation).elements().subspan(is_ordered ? 3 : 2);
    MatchSpec *spec = MatchSpec::from(rest[1]);
    if (spec == nullptr || !rest[0].is_small() || rest[0].small_value() < 1) return std::nullopt;
    if (!is_ordered && !position.is_small()) return std::nullopt;
    const bool is_done = is_ordered ? Tuple(continuation)[2].is_true() : position.small_value() < 0;
    return Query{.purpose = Purpose::collect,
                 .spec = spec,
                 .direction = rest[3] == Term::small(1) ? Direction::backward : Direction::forward,
                 .limit = std::min(rest[0].small_value(), kNoLimit - 1),
                 .position = is_done ? Term::none() : position,
                 .results = rest[2]};
}

/// The answer to a query with a limit, given its results in order.
Result deliver(Heap &heap, Table &table, const Query &query, Term results) {
    if (results.is_nil()) return end_of_table();
    ListBuilder chunk(heap);
    std::int64_t taken = 0;
    for (; taken < query.limit && results.is_cons(); ++taken, results = results.tail())
        chunk.add(results.head());
    charge_work(taken);
    if (!results.is_list()) return badarg();
    const bool is_last = results.is_nil() && query.position.is_none();
    return heap.tuple(chunk.finish(),
                      is_last ? end_of_table() : make_continuation(heap, table, query, results));
}

Result run(Process &process, Table &table, Query query);

Result resume(Process &process, Table &table, Term spec, Term mode, Term limit, Term position, Term results,
              Term count) {
    const auto purpose = Purpose(mode.small_value() / 2);
    const auto direction = Direction(mode.small_value() % 2);
    return run(process, table,
               {purpose, MatchSpec::from(spec), direction, limit.small_value(), position, results,
                count.small_value()});
}

template <Access kAccess>
Result pause(Process &process, Table &table, const Query &query) {
    const Term mode = Term::small(int(query.purpose) * 2 + int(query.direction));
    return trap_on<resume, kAccess>(process, table, share_resource(process.heap, *query.spec), mode,
                                    Term::small(query.limit), query.position, query.results,
                                    Term::small(query.count));
}

Result run(Process &process, Table &table, Query query) {
    Heap &heap = process.heap;
    if (!Portion(process, table, query).run()) return out_of_memory();
    if (!query.position.is_none() && query.count < query.limit) {
        // A query that has begun to write goes on even if the table is given away.
        return query.writes() ? pause<Access::amend>(process, table, query)
                              : pause<Access::read>(process, table, query);
    }
    if (query.purpose != Purpose::collect) return Term::small(query.count);
    if (!query.is_limited()) return query.results;
    if (!table.is_ordered()) return deliver(heap, table, query, query.results);
    Term in_order = Term::nil();
    for (Term rest = query.results; rest.is_cons(); rest = rest.tail())
        in_order = heap.cons(rest.head(), in_order);
    return deliver(heap, table, query, in_order);
}

/// `limit` is none if there is none.
Result start(Process &process, Table &table, Term source, Purpose purpose, Direction direction, Term limit) {
    Query query{.purpose = purpose, .spec = nullptr, .direction = direction};
    if (!limit.is_none()) {
        if (!limit.is_small() || limit.small_value() < 1) return badarg();
        query.limit = std::min(limit.small_value(), kNoLimit - 1);
    }
    if (purpose == Purpose::replace && table.options.type == TableType::bag) {
        return process.badarg_because("table_type"_atom);
    }
    if (source.is_nil()) {
        if (purpose != Purpose::collect) return Term::small(0);
        return query.is_limited() ? end_of_table() : source;
    }
    std::string error;
    const Counted<MatchSpec> spec = MatchSpec::compile(source, error);
    if (!spec) return error.empty() ? out_of_memory() : badarg();
    if (purpose == Purpose::replace && !keeps_keys(source, table.options.key_index)) return badarg();
    query.spec = spec.get();
    return run(process, table, query);
}

/// How a builtin's argument says what to select.
enum class Form : std::uint8_t { spec, pattern_for_bindings, pattern_for_objects };

template <Form kForm, Direction kDirection = Direction::forward>
Result select_some(Process &process, Table &table, Term source, Term limit) {
    if constexpr (kForm != Form::spec) {
        Heap &heap = process.heap;
        const Term body = heap.cons(kForm == Form::pattern_for_bindings ? "$$"_atom : "$_"_atom, Term::nil());
        source = heap.cons(heap.tuple(source, Term::nil(), body), Term::nil());
    }
    return start(process, table, source, Purpose::collect, kDirection, limit);
}

template <Form kForm, Direction kDirection = Direction::forward>
Result select_all(Process &process, Table &table, Term source) {
    return select_some<kForm, kDirection>(process, table, source, Term::none());
}

template <Purpose kPurpose>
Result select_to(Process &process, Table &table, Term source) {
    return start(process, table, source, kPurpose, Direction::forward, Term::none());
}

Result continue_in(Process &process, Table &table, Term continuation) {
    std::optional<Query> query = read_continuation(table, continuation);
    if (!query) return badarg();
    for (Term rest = query->results; rest.is_cons() && query->count < query->limit; rest = rest.tail())
        ++query->count;
    if (query->position.is_none() || query->count == query->limit) {
        return deliver(process.heap, table, *query, query->results);
    }
    return run(process, table, *query);
}

Result select_more(Process &process, Term continuation) {
    if (continuation == end_of_table()) return continuation;
    if (!continuation.is_tuple() || Tuple(continuation).arity() == 0) return badarg();
    return OnTable<continue_in, Access::read>::call(process, Tuple(continuation)[0], continuation);
}

}  // namespace

BuiltinTable select_builtins() {
    using enum Form;
    static constexpr BuiltinEntry entries[] = {
        table_bif<select_all<spec>, Access::read>("select"),
        table_bif<select_some<spec>, Access::read>("select"),
        bif<select_more>("ets", "select"),
        table_bif<select_all<spec, Direction::backward>, Access::read>("select_reverse"),
        table_bif<select_some<spec, Direction::backward>, Access::read>("select_reverse"),
        bif<select_more>("ets", "select_reverse"),
        table_bif<select_all<pattern_for_bindings>, Access::read>("match"),
        table_bif<select_some<pattern_for_bindings>, Access::read>("match"),
        bif<select_more>("ets", "match"),
        table_bif<select_all<pattern_for_objects>, Access::read>("match_object"),
        table_bif<select_some<pattern_for_objects>, Access::read>("match_object"),
        bif<select_more>("ets", "match_object"),
        table_bif<select_to<Purpose::count>, Access::read>("select_count"),
        table_bif<select_to<Purpose::erase>, Access::write>("internal_select_delete"),
        table_bif<select_to<Purpose::replace>, Access::write>("select_replace"),
    };
    return entries;
}

}  // namespace clause::ets
