#include "builtins/re/matching.hpp"

#include <algorithm>
#include <utility>

namespace clause {
namespace {

constexpr std::size_t kLongestMovingSubject = HeapBits::kMaxBits / 8;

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

RegexMatch run(const Matching &matching, const std::uint8_t *subject, std::int64_t &units) {
    if (!prepare(matching.groups)) return {PCRE2_ERROR_NOMEMORY, nullptr};
    const MatchRequest &request = matching.request;
    pcre2_set_match_limit(memory.limits, request.match_limit);
    pcre2_set_depth_limit(memory.limits, request.depth_limit);
    pcre2_set_callout(memory.limits, nullptr, &memory.pausing);
    memory.pausing.units = std::ptrdiff_t(units);
    const int status = pcre2_match(matching.code, subject, matching.subject.size(), request.offset,
                                   request.flags, memory.data, memory.limits);
    units = memory.pausing.units;
    return {status, pcre2_get_ovector_pointer(memory.data)};
}

}  // namespace

RegexMatch Matching::run_machine_code(const Atomic<bool> &stop) const {
    memory.pausing.stop = &stop;
    memory.pausing.is_paused = false;
    std::int64_t units = 0;
    return run(*this, subject.data(), units);
}

RegexMatch Matching::interpret(std::int64_t &units) const {
    memory.pausing.is_paused = false;
    if (subject.size() > kLongestMovingSubject) return run(*this, subject.data(), units);
    if (memory.short_subject == nullptr) memory.short_subject = new std::uint8_t[kLongestMovingSubject];
    std::ranges::copy(subject, memory.short_subject);
    return run(*this, memory.short_subject, units);
}

RegexMatch Matching::resume(std::int64_t &units) const {
    Matching checked = *this;
    checked.request.flags |= PCRE2_NO_UTF_CHECK;
    return run(checked, subject.size() > kLongestMovingSubject ? subject.data() : memory.short_subject,
               units);
}

void MatchMemory::trim() {
    constexpr std::size_t kMostKeptBytes = 256 << 10;
    if (memory.data != nullptr && pcre2_get_match_data_heapframes_size(memory.data) > kMostKeptBytes)
        pcre2_match_data_free(std::exchange(memory.data, nullptr));
}

PausedMatch::PausedMatch(const Matching &matching) : matching_(matching) { std::swap(memory, memory_); }

PausedMatch::~PausedMatch() {
    pcre2_match_data_free(memory_.data);
    pcre2_match_context_free(memory_.limits);
    delete[] memory_.short_subject;
}

RegexMatch PausedMatch::resume(std::int64_t &units) {
    std::swap(memory, memory_);
    const RegexMatch match = matching_.resume(units);
    if (match.is_paused()) std::swap(memory, memory_);
    return match;
}

}  // namespace clause
