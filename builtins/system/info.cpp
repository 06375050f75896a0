// erlang:system_info. Versions are those of the OTP release whose libraries run here, since that is what
// programs test them for.
#include <algorithm>

#include "builtins/ets/directory.hpp"
#include "builtins/system/families.hpp"
#include "builtins/system/flags.hpp"
#include "builtins/system/schedulers.hpp"
#include "core/boot/emulator_flags.hpp"
#include "core/builtin/builtin.hpp"
#include "core/code/nif_library.hpp"
#include "core/host/host.hpp"
#include "core/number/arithmetic.hpp"
#include "core/port/port_table.hpp"
#include "core/process/process_table.hpp"
#include "core/scheduler/accounting.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/crew.hpp"
#include "core/support/version.hpp"

namespace clause {
namespace {

template <AtomText kText>
Term atom(Heap & /*heap*/) {
    return operator""_atom < kText>();
}

template <AtomText kText>
Term string(Heap &heap) {
    return heap.make_string(kText.view());
}

template <std::int64_t kValue>
Term integer(Heap &heap) {
    return heap.make_integer(kValue);
}

template <auto kCount>
Term count(Heap &heap) {
    return heap.make_unsigned(kCount());
}

template <unsigned EmulatorFlags::*kCount>
Term threads(Heap & /*heap*/) {
    return Term::small(kHasThreads ? emulator_flags.*kCount : 0);
}

unsigned dirty_cpu_count() { return dirty_cpu_thread_count(scheduler_count()); }

Term nothing(Heap & /*heap*/) { return Term::nil(); }

Term processors(Heap & /*heap*/) { return Term::small(system_description().processors); }

Term os_version(Heap &heap) {
    const SystemDescription &system = system_description();
    return heap.tuple(Term::small(system.version[0]), Term::small(system.version[1]),
                      Term::small(system.version[2]));
}

Term system_version(Heap &heap) {
    const std::string counts = std::to_string(scheduler_count()) + ":" + std::to_string(schedulers_online());
    return heap.make_string("Erlang/OTP " + std::to_string(kOtpRelease) + " [erts-" +
                            std::string(kErtsVersion) + "] [clause] [64-bit] [smp:" + counts + "]\n");
}

Term time_source(Heap &heap, Atom function, std::int64_t time) {
    return heap.list({heap.tuple("function"_atom, function),
                      heap.tuple("resolution"_atom, Term::small(kNanosecondsPerSecond)),
                      heap.tuple("parallel"_atom, "yes"_atom),
                      heap.tuple("time"_atom, heap.make_integer(time))});
}

Term largest_integer(Heap &heap) {
    const std::vector<Word> limbs(kMaxBignumLimbs, ~Word{0});
    return make_integer_from_limbs(heap, limbs, false);
}

Term compiler_used(Heap &heap) {
    return heap.tuple("clang"_atom, heap.tuple(Term::small(__clang_major__), Term::small(__clang_minor__),
                                               Term::small(__clang_patchlevel__)));
}

Term scheduler_counts(Heap &heap) {
    return heap.tuple(Term::small(scheduler_count()), Term::small(schedulers_online()),
                      Term::small(schedulers_in_service()));
}

struct Fact {
    std::string_view name;
    Term (*value)(Heap &heap);
};

constexpr Fact kFacts[] = {
    {"alloc_util_allocators", nothing},
    {"allocated_areas", nothing},
    {"allocator",
     [](Heap &heap) -> Term { return heap.tuple("undefined"_atom, Term::nil(), Term::nil(), Term::nil()); }},
    {"atom_count", count<Atom::count>},
    {"atom_limit", [](Heap &) -> Term { return Term::small(atom_table::limit); }},
    {"break_ignored", atom<"false">},
    {"build_type", atom<"opt">},
    {"c_compiler_used", compiler_used},
    {"check_io", nothing},
    {"compat_rel", integer<kOtpRelease>},
    {"context_reductions", integer<kSliceReductions>},
    {"cpu_quota", atom<"unknown">},
    {"cpu_topology", atom<"undefined">},
    {"creation", integer<0>},
    {"debug_compiled", atom<"false">},
    {"delayed_node_table_gc", atom<"infinity">},
    {"dirty_cpu_schedulers", count<dirty_cpu_count>},
    {"dirty_io_schedulers", threads<&EmulatorFlags::dirty_io_threads>},
    {"dist_buf_busy_limit", integer<1 << 20>},
    {"dist_ctrl", nothing},
    {"driver_version", string<"3.3">},
    {"dynamic_trace", atom<"none">},
    {"dynamic_trace_probes", atom<"false">},
    {"eager_check_io", atom<"true">},
    {"emu_flavor", atom<"emu">},
    {"emu_type", atom<"opt">},
    {"end_time", integer<kEndOfTime>},
    {"endian", atom<"little">},
    {"ets_always_compress", atom<"false">},
    {"ets_count", count<ets::table_count>},
    {"ets_limit", integer<INT32_MAX>},
    {"halt_flush_timeout", atom<"infinity">},
    {"heap_type", atom<"private">},
    {"hipe_architecture", atom<"undefined">},
    {"kernel_poll", atom<"false">},
    {"lock_checking", atom<"false">},
    {"lock_counting", atom<"false">},
    {"logical_processors", processors},
    {"logical_processors_available", processors},
    {"logical_processors_online", processors},
    {"machine", string<"BEAM">},
    {"max_integer", largest_integer},
    {"modified_timing_level", atom<"undefined">},
    {"multi_scheduling", [](Heap &) { return multi_scheduling_state(); }},
    {"multi_scheduling_blockers", [](Heap &heap) { return list_blockers(heap, false); }},
    {"nif_version", string<"2.18">},
    {"normal_multi_scheduling_blockers", [](Heap &heap) { return list_blockers(heap, true); }},
    {"os_monotonic_time_source",
     [](Heap &heap) {
         return time_source(heap, "host_monotonic_clock"_atom, host().monotonic_nanoseconds());
     }},
    {"os_system_time_source",
     [](Heap &heap) { return time_source(heap, "host_system_clock"_atom, host().system_nanoseconds()); }},
    {"os_type",
     [](Heap &heap) -> Term { return heap.tuple("unix"_atom, Atom::intern(system_description().name)); }},
    {"os_version", os_version},
    {"otp_release", [](Heap &heap) { return heap.make_string(std::to_string(kOtpRelease)); }},
    {"port_count", count<PortTable::count>},
    {"port_limit", count<PortTable::limit>},
    {"port_parallelism", atom<"false">},
    {"process_count", count<ProcessTable::count>},
    {"process_limit", integer<ProcessTable::kLimit>},
    {"scheduler_bind_type", atom<"unbound">},
    {"scheduler_bindings",
     [](Heap &heap) { return heap.make_tuple(std::vector<Term>(scheduler_count(), "unbound"_atom)); }},
    {"scheduler_id", [](Heap &) { return Term::small(own_scheduler() + 1); }},
    {"schedulers", count<scheduler_count>},
    {"schedulers_online", count<schedulers_online>},
    {"schedulers_state", scheduler_counts},
    {"sequential_tracer",
     [](Heap &heap) -> Term { return heap.tuple("sequential_tracer"_atom, "false"_atom); }},
    {"smp_support", atom<"true">},
    {"snifs", nothing},
    {"start_time", integer<0>},
    {"system_architecture",
     [](Heap &heap) {
         return heap.make_string(std::string(kProcessor) + "-unknown-" + system_description().name);
     }},
    {"system_version", system_version},
    {"taints", list_taints},
    {"thread_pool_size", threads<&EmulatorFlags::async_threads>},
    {"threads", [](Heap &) { return Term::boolean(kHasThreads); }},
    {"time_correction", atom<"true">},
    {"time_offset", atom<"volatile">},
    {"time_warp_mode", atom<"multi_time_warp">},
    {"tolerant_timeofday", atom<"disabled">},
    {"update_cpu_info", atom<"unchanged">},
    {"version", [](Heap &heap) { return heap.make_string(kErtsVersion); }},
    {"wordsize", integer<sizeof(Word)>},
};

Result compound_info(Term topic, Term detail) {
    if (topic == "wordsize"_atom && detail == "internal"_atom) return Term::small(sizeof(Word));
    if (topic == "wordsize"_atom && detail == "external"_atom) return Term::small(sizeof(void *));
    if (topic == "cpu_topology"_atom &&
        (detail == "defined"_atom || detail == "detected"_atom || detail == "used"_atom))
        return "undefined"_atom;
    if ((topic == "allocator"_atom || topic == "allocator_sizes"_atom) && detail.is_atom())
        return Term::boolean(false);
    return badarg();
}

Result system_info(Heap &heap, Term item) {
    if (Tuple::has_arity(item, 2)) return compound_info(Tuple(item)[0], Tuple(item)[1]);
    if (!item.is_atom()) return badarg();
    const Fact *fact = std::ranges::find(kFacts, Atom(item).text(), &Fact::name);
    if (fact != std::end(kFacts)) return fact->value(heap);
    const Term flag = read_system_flag(heap, item);
    return flag.is_none() ? badarg() : flag;
}

Term creation() { return "undefined"_atom; }

}  // namespace

BuiltinTable system_info_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<system_info>("erlang", "system_info"),
        bif<creation>("erts_internal", "get_creation"),
    };
    return entries;
}

}  // namespace clause
