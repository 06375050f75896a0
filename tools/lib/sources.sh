# select_files FILE...: fills `files` with the given files and what lies in the given folders, or with the
# whole project when there are none. Changes to the project's root, to which the paths are relative.
select_files() {
    local path paths=()
    for path; do
        [[ -e $path ]] || fail "$path does not exist"
        paths+=("$(realpath "$path")")
    done
    cd "$CLAUSE_ROOT"
    local listing
    listing=$(git -c core.quotePath=false ls-files --cached --others --exclude-standard -- "${paths[@]}")
    files=()
    while read -r path; do
        # Git still lists a file that was deleted from the work tree.
        if [[ -f $path ]]; then files+=("$path"); fi
    done <<<"$listing"
}

# files_matching REGEX: prints those of `files` that match.
files_matching() { printf '%s\n' "${files[@]}" | grep -E "$1" || true; }
