# Short names for common commands. Nothing here is needed to build or test.

set positional-arguments

linkwalk := "cargo run --quiet --release --"

# List the recipes
default:
    @just --list

# Walk a walk file, maps or folders of maps; with none, the built-in maps
walk *args:
    {{ linkwalk }} walk "$@"

# Find where bots fail on a map: every link and whole routes, under today's bot
audit *args:
    {{ linkwalk }} audit "$@"

# Write a map's mesh with the edits that walking proves
mend *args:
    {{ linkwalk }} mend "$@"

# Make one mapper's failure list, over every kind of link
lists map *flags:
    {{ linkwalk }} walk walks/lists.toml "$@"

# Show what a rule mends and breaks, on the built-in maps or on the given ones
rule name *maps:
    name=$1; shift; {{ linkwalk }} walk "walks/$name.toml" "$@"
    {{ linkwalk }} compare "out/$1:stock" "out/$1:$1"

# Walk the maps that changed since a git ref, on both sides, and compare
premerge ref *args:
    {{ linkwalk }} premerge "$@"

# Walk everything and compare with the accepted run
nightly *args:
    {{ linkwalk }} nightly "$@"

# Run the tests that need nothing but this repository
test:
    cargo test

# Run every check
ci:
    bash .ci/run

# Time the sweep beside parry3d's, and whole walks, routes and mends
bench:
    cargo bench
