#include "builtins/re/matching.hpp"

#include <algorithm>
#include <utility>

namespace clause {
namespace {

CLAUSE_THREAD_LOCAL constinit MatchMemory memory{};

/// False if there is no memory.
bool prepare(std::uint32_t groups) {
    if (memory.limits == nullptr) memory.limits = pcre2_match_context_create(nullptr);
    if (memory.data == nullptr || memory.groups < groups) {
        pcre2_match_data_free(memory.data);
        memory.groups = std::max(groups, 16U);
        memory.data = pcre2_match_data_create(memory.groups, nullptr);
    }
    return memory.limits != nullptr && memory.data != nullptr;
}

RegexMatch run(const Matching &matching, std::int64_t &units) {
    if (!prepare(matching.groups)) return {PCRE2_ERROR_NOMEMORY, nullptr};
    const MatchRequest &request = matching.request;
    pcre2_set_match_limit(memory.limits, request.match_limit);
    pcre2_set_depth_limit(memory.limits, request.depth_limit);
    pcre2_set_callout(memory.limits, nullptr, &memory.pausing);
    memory.pausing.units = std::ptrdiff_t(units);
    const int status = pcre2_match(matching.code, matching.subject.data(), matching.subject.size(),
                                   request.offset, request.flags, memory.data, memory.limits);
    units = memory.pausing.units;
    return {status, pcre2_get_ovector_pointer(memory.data)};
}

}  // namespace

RegexMatch Matching::run_machine_code(const Atomic<bool> &stop) const {
    memory.pausing.stop = &stop;
    std::int64_t units = 0;
    return interpret(units);
}

RegexMatch Matching::interpret(std::int64_t &units) const {
    memory.pausing.is_paused = false;
    return run(*this, units);
}

RegexMatch Matching::resume(std::int64_t &units) const {
    Matching checked = *this;
    checked.request.flags |= PCRE2_NO_UTF_CHECK;
    return run(checked, units);
}

void MatchMemory::trim() {
    constexpr std::size_t kMostKeptBytes = 256 << 10;
    if (memory.data != nullptr && pcre2_get_match_data_heapframes_size(memory.data) > kMostKeptBytes)
        pcre2_match_data_free(std::exchange(memory.data, nullptr));
}

PausedMatch::PausedMatch(const Matching &matching) : matching_(matching) {
    if (matching.subject.size() > sizeof short_subject_) {
        std::swap(memory, memory_);
    } else {
        matching_.subject = {short_subject_, std::ranges::copy(matching.subject, short_subject_).out};
    }
}

PausedMatch::~PausedMatch() {
    pcre2_match_data_free(memory_.data);
    pcre2_match_context_free(memory_.limits);
}

RegexMatch PausedMatch::resume(std::int64_t &units) {
    std::swap(memory, memory_);
    const RegexMatch match = memory.pausing.is_paused ? matching_.resume(units) : matching_.interpret(units);
    if (match.is_paused()) std::swap(memory, memory_);
    return match;
}

}  // namespace clause
