# shellcheck shell=bash
# The licences of everything that is compiled into Sconce. Source it from the repository's root.

# The name, version, licence, folder and authors of each crate from a registry that the program links.
linked_crates() {
    local linked
    linked=$(cargo tree --locked --package sconce --edges normal,no-proc-macro --prefix none --format '{p}')
    cargo metadata --locked --format-version 1 --filter-platform "$(rustc --print host-tuple)" |
        jq --raw-output --arg linked $'\n'"$linked" '
            .packages[] | select(.source) | select("\n\(.name) v\(.version)" as $line | $linked | contains($line))
            | [.name, .version, .license // "see its text", (.manifest_path | rtrimstr("/Cargo.toml")),
               (.authors | map(sub(" *<.*"; "")) | join(", "))] | @tsv'
}

# Lists the crates, and then each distinct text that they hold, with those of bundled C++ and fonts.
third_party_licences() {
    local crates name version licence folder authors file sum numbers number texts=()
    local -A known
    crates=$(linked_crates)
    echo "Sconce holds code from these Rust crates, whose sources are published under these names. The numbers"
    echo "are those of the texts that follow the list. A crate with none ships no text, and is under the"
    echo "standard one: LICENSE-APACHE, or LICENSE-MIT with its own authors as the holders of the copyright."
    echo
    while IFS=$'\t' read -r name version licence folder authors; do
        numbers=
        while IFS= read -r file; do
            sum=$(tr -d '[:space:]' <"$file" | sha256sum)
            [ -n "${known[$sum]:-}" ] || { texts+=("$file") && known[$sum]=${#texts[@]}; }
            numbers+=" [${known[$sum]}]"
        done < <(find "$folder" -type f ! -name '*.rs' \( -iname '*licen[cs]e*' -o -iname 'copying*' \
            -o -iname 'copyright*' -o -iname 'notice*' -o -path '*/fonts/*.txt' -o -name meshoptimizer.h \) | sort)
        echo "$name $version${authors:+, by $authors}: $licence$numbers"
    done <<<"$crates"
    for number in "${!texts[@]}"; do
        printf '\n======== [%d] ========\n\n' $((number + 1))
        case ${texts[number]} in
            # Its notice is the comment that ends it.
            *.h) sed -n '/Copyright (c)/,$p' "${texts[number]}" ;;
            *) cat "${texts[number]}" ;;
        esac
    done
}
