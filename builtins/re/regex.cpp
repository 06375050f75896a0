#include "builtins/re/regex.hpp"

#include <xxhash.h>

#include <algorithm>
#include <utility>

#include "builtins/binary/characters.hpp"
#include "builtins/re/compile_errors.hpp"
#include "core/interpreter/machine.hpp"
#include "core/memory/heap.hpp"

namespace clause {
namespace {

constexpr std::size_t kCacheSize = 512;
constexpr std::size_t kLongestCachedSource = 1024;
/// PCRE2 compiles by recursion, and a WebAssembly engine has little stack.
constexpr std::uint32_t kDeepestNesting = kIsWasm ? 500 : 10'000;
/// The most steps from one starting position that count as few.
constexpr std::uint32_t kFewSteps = 1 << 17;

Mutex cache_mutex;
/// Each entry holds a reference.
Regex *cache[kCacheSize];

std::string_view text_of(Regex::Text bytes) {
    return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

std::size_t code_size(const pcre2_code *code) {
    std::size_t size = 0;
    pcre2_pattern_info(code, PCRE2_INFO_SIZE, &size);
    return size;
}

/// What a thread keeps from match to match, PCRE2's backtracking stack above all.
struct Scratch {
    pcre2_match_context *limits;
    pcre2_match_data *data;
    std::uint32_t groups;

    /// False if there is no memory.
    bool prepare(std::uint32_t needed_groups) {
        if (limits == nullptr) limits = pcre2_match_context_create(nullptr);
        if (data == nullptr || groups < needed_groups) {
            pcre2_match_data_free(data);
            groups = std::max(needed_groups, 16U);
            data = pcre2_match_data_create(groups, nullptr);
        }
        return limits != nullptr && data != nullptr;
    }
};

CLAUSE_THREAD_LOCAL constinit Scratch scratch{};

}  // namespace

Regex::Regex(pcre2_code *code, Text source, RegexSyntax syntax)
    : ResourceOf(code_size(code)),
      code_(code),
      syntax_(syntax),
      all_flags_(property(PCRE2_INFO_ALLOPTIONS)),
      groups_(property(PCRE2_INFO_CAPTURECOUNT) + 1),
      has_verbs_(text_of(source).contains("(*")) {
    if (source.size() <= kLongestCachedSource) source_.assign(source.begin(), source.end());
}

Regex::~Regex() {
    pcre2_code_free(translated_.load());
    pcre2_code_free(code_);
}

Result Regex::compile(Heap &heap, Text source, RegexSyntax syntax) {
    const bool is_cached = source.size() <= kLongestCachedSource;
    Regex *&entry = cache[XXH32(source.data(), source.size(), syntax.flags) % kCacheSize];
    if (is_cached) {
        const Lock lock(cache_mutex);
        if (entry != nullptr && entry->syntax_ == syntax && std::ranges::equal(entry->source_, source)) {
            entry->retain();
            return heap.adopt_resource(*entry);
        }
    }

    pcre2_compile_context *settings = pcre2_compile_context_create(nullptr);
    if (settings == nullptr) return system_limit();
    pcre2_set_parens_nest_limit(settings, kDeepestNesting);
    if (syntax.newline != 0) pcre2_set_newline(settings, syntax.newline);
    if (syntax.line_break != 0) pcre2_set_bsr(settings, syntax.line_break);
    int error = 0;
    PCRE2_SIZE position = 0;
    pcre2_code *code = pcre2_compile(source.data(), source.size(), syntax.flags, &error, &position, settings);
    pcre2_compile_context_free(settings);
    charge_reductions(source.size());
    if (code == nullptr)
        return describe_compile_error(heap, text_of(source), syntax.is_unicode(), error, position);

    auto *regex = new Regex(code, source, syntax);
    if (is_cached) {
        regex->retain();
        const Lock lock(cache_mutex);
        if (Regex *evicted = std::exchange(entry, regex); evicted != nullptr) evicted->release();
    }
    return heap.adopt_resource(*regex);
}

std::uint32_t Regex::property(std::uint32_t which) const {
    std::uint32_t value = 0;
    pcre2_pattern_info(code_, which, &value);
    return value;
}

bool Regex::takes_crlf_as_newline() const {
    const std::uint32_t newline = property(PCRE2_INFO_NEWLINE);
    return newline == PCRE2_NEWLINE_CRLF || newline == PCRE2_NEWLINE_ANYCRLF || newline == PCRE2_NEWLINE_ANY;
}

Regex::GroupName Regex::name_at(std::size_t index) const {
    PCRE2_SPTR table = nullptr;
    pcre2_pattern_info(code_, PCRE2_INFO_NAMETABLE, static_cast<void *>(&table));
    const PCRE2_SPTR entry = table + index * property(PCRE2_INFO_NAMEENTRYSIZE);
    return {reinterpret_cast<const char *>(entry + 2), unsigned(entry[0] << 8 | entry[1])};
}

/// Null until interpreting has cost about what translating does, and for good if PCRE2 cannot translate.
const pcre2_code *Regex::machine_code(std::size_t work) {
    constexpr std::uint64_t kWorkOfTranslating = 1 << 14;
    if (work_.load() >= kWorkOfTranslating) return translated_.load();
    const std::uint64_t total = work_.add(work);
    if (total < kWorkOfTranslating || total - work >= kWorkOfTranslating) return nullptr;
    pcre2_code *copy = pcre2_code_copy(code_);
    if (pcre2_jit_compile(copy, PCRE2_JIT_COMPLETE) != 0) {
        pcre2_code_free(copy);
        return nullptr;
    }
    translated_.store(copy);
    return copy;
}

RegexMatch Regex::run(const pcre2_code *code, Text subject, const MatchRequest &request,
                      std::uint32_t steps) const {
    if (!scratch.prepare(groups_)) return {PCRE2_ERROR_NOMEMORY, nullptr};
    pcre2_set_match_limit(scratch.limits, steps);
    pcre2_set_depth_limit(scratch.limits, request.depth_limit);
    return {pcre2_match(code, subject.data(), subject.size(), request.offset, request.flags, scratch.data,
                        scratch.limits),
            pcre2_get_ovector_pointer(scratch.data)};
}

/// Machine code gets few steps, so that it is the interpreter that decides whether a limit was reached.
RegexMatch Regex::match_within(Text subject, const MatchRequest &request, std::uint32_t steps) {
    constexpr std::size_t kWorkOfStarting = 32;
    if (!kIsWasm && !request.watches_limits && !has_verbs_ && (request.flags & PCRE2_ANCHORED) == 0) {
        if (const pcre2_code *code = machine_code(kWorkOfStarting + subject.size() - request.offset)) {
            const RegexMatch match = run(code, subject, request, std::min(steps, kFewSteps));
            if (match.status >= PCRE2_ERROR_NOMATCH) return match;
        }
    }
    return run(code_, subject, request, steps);
}

RegexMatch Regex::match(Text subject, const MatchRequest &request) {
    return match_within(subject, request, request.match_limit);
}

// PCRE2 cannot be interrupted, so it is given a lower limit. As that holds for each starting position, the
// steps are shared out among them. A long subject is first tried on a window of it, where a partial match
// tells whether the outcome depends on what lies beyond.
std::optional<RegexMatch> Regex::match_if_short(Text subject, const MatchRequest &request) {
    constexpr std::size_t kWindow = 4 << 10;
    constexpr std::uint32_t kStepsInAll = 1 << 22;
    const bool is_anchored = ((all_flags_ | request.flags) & PCRE2_ANCHORED) != 0;
    const std::size_t rest = subject.size() - request.offset;
    const bool is_long = rest > kShortSubject;
    const std::uint32_t positions = is_anchored ? 1 : (is_long ? kWindow : rest) + 1;
    const std::uint32_t steps = std::min({request.match_limit, kFewSteps, kStepsInAll / positions});
    if (is_long) {
        MatchRequest trial = request;
        trial.flags |= PCRE2_PARTIAL_HARD;
        const std::size_t end = request.offset + kWindow;
        const Text window = subject.first(reads_utf8() ? next_character_start(text_of(subject), end) : end);
        const int status = run(code_, window, trial, steps).status;
        if (status < 0 && !(status == PCRE2_ERROR_NOMATCH && is_anchored)) return std::nullopt;
    }
    const RegexMatch match = match_within(subject, request, steps);
    if (match.status == PCRE2_ERROR_MATCHLIMIT && steps < request.match_limit) return std::nullopt;
    return match;
}

void Regex::trim_scratch() {
    constexpr std::size_t kMostKeptBytes = 256 << 10;
    if (scratch.data != nullptr && pcre2_get_match_data_heapframes_size(scratch.data) > kMostKeptBytes)
        pcre2_match_data_free(std::exchange(scratch.data, nullptr));
}

}  // namespace clause
