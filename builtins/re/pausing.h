// Lets PCRE2's interpreter pause, which its own interface does not. This is C as well as C++.
//
// The interpreter keeps all that it knows in a stack of frames, which belongs to the match data, in one block
// of settings, and in a few variables. So it can return wherever it begins a frame, and go on from there when
// it is called again with the same arguments. Steps are counted as without pauses, so limits are exact.
// cmake/pcre2_hooks.cmake inserts the macros of pcre2_hooks.h that do it.
#pragma once

// NOLINTBEGIN(modernize-*, *-macro-to-enum)
#include <stdbool.h>
#include <stddef.h>

/// The status of a match that has paused. It is none of PCRE2's.
#define CLAUSE_MATCH_PAUSED (-500)

/// The callout data of a match. Until it has ended, its subject must not move.
struct Pausing {
    /// It pauses once these are used up. A unit is about the work of matching one byte.
    ptrdiff_t units;
    /// Whether the next call goes on, rather than begins.
    bool is_paused;
    /// Machine code cannot pause. It reads this byte at each starting position, and once another thread has
    /// set it, ends as at the limit of steps.
    const void *stop;

    /// Null if it paused between two starting positions.
    void *frame;
    const unsigned char *start;
    const unsigned char *required_character;
    void *settings[48];
};
// NOLINTEND(modernize-*, *-macro-to-enum)
