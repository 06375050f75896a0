# awk -v target=TARGET -f report.awk EXPECTED_FAILURES CASES RESULTS...
# Holds the results of run.sh against the expected failures. A case with no result has failed.

function concerns_target(targets) {
    return targets == "all" || index("," targets ",", "," target ",") || (targets == "wasm" && target != "native")
}

function share(passed, total) {
    return sprintf("%4d of %4d (%6.2f%%)", passed, total, total ? 100 * passed / total : 100)
}

function tally(app, ok, aside) {
    total[app]++
    passed[app] += ok
    counted[app] += !aside
    counted_passed[app] += ok && !aside
}

function summarize(app) {
    printf "%-14s %s   %s\n", app, share(passed[app], total[app]), share(counted_passed[app], counted[app])
}

!NF || $1 ~ /^#/ { next }

{ name = $1 " " $2 " " $3 }

FILENAME == ARGV[1] {
    if ($5 !~ /^(host|differs|fault)$/ || NF < 6) {
        print FILENAME ":" FNR ": expected APP SUITE CASE TARGETS CATEGORY REASON"
        wrong++
    }
    if (concerns_target($4)) category[name] = $5
    next
}

FILENAME == ARGV[2] {
    names[++name_count] = name
    if (!($1 in is_app)) is_app[apps[++app_count] = $1]
    app_of[name] = $1
    next
}

{ status[name] = $4 }

END {
    for (i = 1; i <= name_count; i++) {
        name = names[i]
        ok = status[name] == "ok"
        expected = name in category
        if (ok && expected) print "Passed, though listed as a failure: " name
        if (!ok && !expected) {
            print "FAILED: " name " (" (status[name] ? status[name] : "no result") ")"
            wrong++
        }
        aside = !ok && expected && category[name] == "host"
        tally(app_of[name], ok, aside)
        tally("total", ok, aside)
    }
    printf "%-14s %-22s   %s\n", target, "All cases", "Without those left aside"
    for (i = 1; i <= app_count; i++) summarize(apps[i])
    summarize("total")
    exit wrong > 0
}
