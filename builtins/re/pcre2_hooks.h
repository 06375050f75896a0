// What cmake/pcre2_hooks.cmake inserts into PCRE2; see pausing.h. The macros use the variables of where they
// land.
#pragma once

#include "builtins/re/pausing.h"

#define CLAUSE_UNITS_PER_FRAME 4
/// PCRE2 looks through this many bytes at a time for a place where a match can start.
#define CLAUSE_SCAN_BYTES (32 << 10)

// In the function that matches from one starting position.

#define CLAUSE_DECLARE_PAUSING struct Pausing *const pausing = mb->callout_data;

/// Beginning a frame twice does no harm. A new way into one of the loops would slow them down in wasm.
#define CLAUSE_RESUME_FRAME                       \
    if (pausing->is_paused) {                     \
        pausing->is_paused = false;               \
        F = pausing->frame;                       \
        start_ecode = Fecode;                     \
        group_frame_type = Fgroup_frame_type;     \
        pausing->units += CLAUSE_UNITS_PER_FRAME; \
        goto NEW_FRAME;                           \
    }

#define CLAUSE_BEGIN_FRAME                                \
    if ((pausing->units -= CLAUSE_UNITS_PER_FRAME) < 0) { \
        pausing->frame = F;                               \
        return CLAUSE_MATCH_PAUSED;                       \
    }

#define CLAUSE_COUNT_BYTES_FROM(from) pausing->units -= Feptr < (from) ? (from) - Feptr : Feptr - (from);

/// One frame can pass over any number of bytes. They count when the match steps back over them.
#define CLAUSE_LEAVE_ASSERTION CLAUSE_COUNT_BYTES_FROM(P->eptr)
#define CLAUSE_LEAVE_FRAME \
    CLAUSE_COUNT_BYTES_FROM(Frdepth == 0 ? Fstart_match : ((heapframe *)((char *)F - Fback_frame))->eptr)

// In the loop over the starting positions.

#define CLAUSE_RESTORE_SETTINGS                                 \
    _Static_assert(sizeof *mb <= sizeof pausing->settings, ""); \
    memcpy(mb, pausing->settings, sizeof *mb);                  \
    mb->cb = &cb;                                               \
    mb->callout_data = pausing;

/// A scan from where an attempt began ends at once, and so leads back to that attempt.
#define CLAUSE_RESUME_SEARCH                      \
    CLAUSE_DECLARE_PAUSING                        \
    const bool scans = !anchored && !firstline;   \
    PCRE2_SPTR scan_end = start_match;            \
    if (pausing->is_paused) {                     \
        start_match = pausing->start;             \
        req_cu_ptr = pausing->required_character; \
        if (pausing->frame == NULL) {             \
            CLAUSE_RESTORE_SETTINGS               \
            pausing->is_paused = false;           \
        }                                         \
    }

/// What PCRE2 remembers of a scan holds only for one end.
#define CLAUSE_BEGIN_SCAN                                                                              \
    if (scans) {                                                                                       \
        if (start_match >= scan_end) {                                                                 \
            scan_end = end_subject - start_match > CLAUSE_SCAN_BYTES ? start_match + CLAUSE_SCAN_BYTES \
                                                                     : end_subject;                    \
            while (utf && scan_end < end_subject && NOT_FIRSTCU(*scan_end)) ++scan_end;                \
            memchr_found_first_cu = memchr_found_first_cu2 = NULL;                                     \
        }                                                                                              \
        end_subject = scan_end;                                                                        \
    }

#define CLAUSE_END_SCAN                                               \
    if (scans && start_match >= scan_end && scan_end < end_subject) { \
        if ((pausing->units -= CLAUSE_SCAN_BYTES) >= 0) continue;     \
        pausing->frame = NULL;                                        \
        goto PAUSED_SEARCH;                                           \
    }

#define CLAUSE_BEGIN_ATTEMPT    \
    if (pausing->is_paused) {   \
        CLAUSE_RESTORE_SETTINGS \
    }

#define CLAUSE_END_ATTEMPT                         \
    if (rc == CLAUSE_MATCH_PAUSED) {               \
    PAUSED_SEARCH:                                 \
        pausing->is_paused = true;                 \
        pausing->start = start_match;              \
        pausing->required_character = req_cu_ptr;  \
        memcpy(pausing->settings, mb, sizeof *mb); \
        return CLAUSE_MATCH_PAUSED;                \
    }

// In the translator, at the start of an attempt.

#define CLAUSE_EMIT_STOP                                                                    \
    OP1(SLJIT_MOV, TMP2, 0, ARGUMENTS, 0);                                                  \
    OP1(SLJIT_MOV, TMP2, 0, SLJIT_MEM1(TMP2), SLJIT_OFFSETOF(jit_arguments, callout_data)); \
    OP1(SLJIT_MOV, TMP2, 0, SLJIT_MEM1(TMP2), SLJIT_OFFSETOF(struct Pausing, stop));        \
    OP1(SLJIT_MOV_U8, TMP2, 0, SLJIT_MEM1(TMP2), 0);                                        \
    add_jump(compiler, &common->calllimit, CMP(SLJIT_NOT_EQUAL, TMP2, 0, SLJIT_IMM, 0));
